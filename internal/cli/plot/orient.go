package plot

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/coord"
	"github.com/dtio/dtio/internal/model"
)

// upright lays a sample of two dimensions out as people expect to see it: north
// up, east right, depth down and time across. It returns the values of the cells.
func (s *sample) upright(ctx context.Context, axes []sampledAxis, values []float64) (raster, []float64, error) {
	y, x := axes[0], axes[1]
	north, err := s.slope(ctx, isLatitude)
	if err != nil {
		return raster{}, nil, err
	}
	east, err := s.slope(ctx, isLongitude)
	if err != nil {
		return raster{}, nil, err
	}
	if x.uprightness() > y.uprightness() || x.isIndex() && y.isIndex() && math.Abs(north[1]) > math.Abs(north[0]) {
		x, y, values = y, x, transpose(values, len(x.Values))
		slices.Reverse(north[:])
		slices.Reverse(east[:])
	}
	switch {
	case y.world != nil:
	case !y.isIndex():
		y.Reversed = isDownward(y.coordinate)
	case north[0] != 0:
		y.Reversed = north[0]*y.direction() < 0
		x.Reversed = x.isIndex() && east[1]*x.direction() < 0
	default:
		y.Reversed = startsAtTop(s.array)
	}
	return gridRaster(x.Axis, y.Axis, haveSameUnits(x, y)), values, nil
}

func haveSameUnits(x, y sampledAxis) bool {
	switch {
	case x.world != nil || y.world != nil:
		return x.world != nil && y.world != nil && x.world.Unit == y.world.Unit
	case x.isIndex() || y.isIndex():
		return x.isIndex() && y.isIndex()
	}
	return isLongitude(x.coordinate) && isLatitude(y.coordinate) || x.coordinate.Units() == y.coordinate.Units()
}

func (x sampledAxis) isIndex() bool { return x.coordinate == nil || x.coordinate.IsIndex() }

func (x sampledAxis) direction() float64 { return x.Values[1] - x.Values[0] }

// uprightness ranks the claim of an axis to be the vertical one.
func (x sampledAxis) uprightness() int {
	if x.Scale == RightAscension {
		return -1
	}
	if x.isIndex() {
		return 0
	}
	axis, _ := x.coordinate.Attrs().Text("axis")
	_, vertical := x.coordinate.Attrs().Text("positive")
	switch {
	case vertical || axis == "Z" || isDownward(x.coordinate):
		return 2
	case axis == "Y" || x.dim.Name == "y" || isLatitude(x.coordinate):
		return 1
	case axis == "X" || x.dim.Name == "x" || isLongitude(x.coordinate):
		return -1
	}
	return 0
}

// slope returns the total change of a two-dimensional coordinate along each of
// the sample's axes, or zeros if there is no such coordinate.
func (s *sample) slope(ctx context.Context, is func(*model.Array) bool) (total [2]float64, err error) {
	i := slices.IndexFunc(s.table.Columns(), func(c *model.Column) bool {
		return c.Role == model.RoleAuxiliary && isReal(c) && is(c.Array) && c.Array.Len() == s.array.Len()
	})
	if i < 0 {
		return total, nil
	}
	values, err := readReals(ctx, s.table.Columns()[i].Array)
	width := int(s.array.Dims()[s.long[1]].Len)
	for at := 0; at+width+1 < len(values); at++ {
		down, across := values[at+width]-values[at], values[at+1]-values[at]
		if (at+1)%width != 0 && isFinite(down+across) {
			total[0], total[1] = total[0]+coord.Near(down, 0), total[1]+coord.Near(across, 0)
		}
	}
	return total, err
}

// startsAtTop reports whether row 0 belongs at the top, as in a matrix. In a
// NetCDF grid and a FITS image it is the lowest, unless the header says that
// the coordinate falls from row to row.
func startsAtTop(a *model.Array) bool {
	for _, name := range []string{"CD2_2", "CDELT2"} {
		if step, ok := a.Attrs().Float(name); ok {
			turn, rotated := a.Attrs().Float("PC2_2")
			return (step < 0) != (rotated && turn < 0)
		}
	}
	switch a.Dataset().Header().Format {
	case "netcdf", "fits":
		return false
	case "hdf5", "zarr": // which hold NetCDF grids if they name their dimensions
		return strings.HasPrefix(strings.TrimPrefix(a.Dims()[0].Name, "phony_"), "dim_")
	}
	return true
}

func isLatitude(a *model.Array) bool { return a.Measures() == cf.Latitude }

func isLongitude(a *model.Array) bool { return a.Measures() == cf.Longitude }

func isDownward(a *model.Array) bool { return cf.IsDownward(a.Units(), a.Attrs()) }

// unwrap makes longitudes that cross the seam run on.
func unwrap(degrees []float64) {
	if !monotonic(degrees) {
		coord.Unwrap(degrees)
	}
}

func transpose(values []float64, width int) []float64 {
	turned := make([]float64, 0, len(values))
	for column := range width {
		for at := column; at < len(values); at += width {
			turned = append(turned, values[at])
		}
	}
	return turned
}
