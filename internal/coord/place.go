package coord

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/value"
)

const (
	radiansPerDegree = math.Pi / 180
	// kmPerDegree is that of a great circle on a sphere of the Earth's mean radius.
	kmPerDegree = 6371.0088 * radiansPerDegree
)

// Separation returns the degrees along a great circle between two places. The
// formula is Vincenty's for a sphere, which is accurate at every distance.
func Separation(lon1, lat1, lon2, lat2 float64) float64 {
	sin1, cos1 := math.Sincos(lat1 * radiansPerDegree)
	sin2, cos2 := math.Sincos(lat2 * radiansPerDegree)
	sinApart, cosApart := math.Sincos(math.Remainder(lon2-lon1, turn) * radiansPerDegree)
	across := math.Hypot(cos2*sinApart, cos1*sin2-sin1*cos2*cosApart)
	return math.Atan2(across, sin1*sin2+cos1*cos2*cosApart) / radiansPerDegree
}

// A place is a longitude and a latitude, in degrees.
type place struct{ lon, lat float64 }

func (p place) to(q place) float64 { return Separation(p.lon, p.lat, q.lon, q.lat) }

// isOnEarth is false for NaNs, and for fill values that no attribute declares.
func (p place) isOnEarth() bool { return math.Abs(p.lat) <= 90 && math.Abs(p.lon) <= 2*turn }

// Places are the longitudes and latitudes of the cells of a curvilinear grid, or
// of a list of stations, with the one of each that a user asks for.
type Places struct {
	Lon, Lat Condition
	Shape    []int64
	// Scan hands both coordinates to visit in order, a batch at a time.
	Scan func(ctx context.Context, visit func(first int64, lon, lat *value.Values)) error
}

func (ps Places) String() string { return ps.Lat.String() + "," + ps.Lon.String() }

func (ps Places) each(ctx context.Context, visit func(cell int64, p place)) error {
	var lons, lats []float64
	return ps.Scan(ctx, func(first int64, lon, lat *value.Values) {
		lons, lats = lon.Float64s(ps.Lon.Type, lons), lat.Float64s(ps.Lat.Type, lats)
		for i := range lons {
			if p := (place{lons[i], lats[i]}); p.isOnEarth() {
				visit(first+int64(i), p)
			}
		}
	})
}

// A match is the cell that is nearest to a place.
type match struct {
	place
	cell     int64
	distance float64
	equals   int64 // cells at the very same place, itself among them
}

// NearestPlace takes the cell that is nearest by great circle, and the first of
// several that are equally near. It keeps whole a dimension along which that cell
// does not move, such as a time that a model repeats its grid for. A place beyond
// the edge of a grid is an error, but a list of stations has no edge.
func NearestPlace(ctx context.Context, ps Places) ([]Pick, error) {
	lon, lonErr := strconv.ParseFloat(ps.Lon.Text, 64)
	lat, latErr := strconv.ParseFloat(ps.Lat.Text, 64)
	want := place{lon, lat}
	if lonErr != nil || latErr != nil || !want.isOnEarth() {
		return nil, errkind.Errorf(errkind.ErrSelection, "%v is not a place: give degrees, and a latitude from -90 to 90", ps)
	}
	best, err := ps.nearest(ctx, want)
	switch {
	case err != nil:
		return nil, err
	case best.equals == 0:
		return nil, errkind.Errorf(errkind.ErrEmpty, "%v selects nothing: no cell has a place", ps)
	}
	found := fmt.Sprintf("%v,%v, %.1f km away",
		Term{ps.Lat.Name, fmt.Sprint(float32(best.lat))}, Term{ps.Lon.Name, fmt.Sprint(float32(best.lon))}, best.distance*kmPerDegree)
	picks := []Pick{single(best.cell)}
	if len(ps.Shape) > 1 {
		picks, err = ps.cellOfGrid(ctx, best, found)
		if err != nil {
			return nil, err
		}
		best.equals = 1
	}
	if float32(best.lat) == float32(lat) && float32(best.lon) == float32(lon) {
		found = ""
	}
	if note := noteOnValue(found, best.equals); note != "" {
		picks[0].Note = fmt.Sprintf("%v: %s", ps, note)
	}
	return picks, nil
}

func (ps Places) nearest(ctx context.Context, want place) (match, error) {
	best := match{distance: math.Inf(1)}
	err := ps.each(ctx, func(cell int64, p place) {
		switch {
		case p == best.place && best.equals > 0:
			best.equals++
		case math.Abs(p.lat-want.lat) < best.distance: // no way there is shorter than that along a meridian
			if distance := want.to(p); distance < best.distance {
				best = match{p, cell, distance, 1}
			}
		}
	})
	return best, err
}

// cellOfGrid returns the position of a match along each dimension that it moves along.
func (ps Places) cellOfGrid(ctx context.Context, best match, found string) ([]Pick, error) {
	strides := grid.DenseStrides(ps.Shape, 1)
	position := func(dim int) int64 { return best.cell / strides[dim] % ps.Shape[dim] }
	// Along the line through the match in each dimension: how many cells are at
	// its place, and how far the next cells are.
	same, reach := make([]int64, len(ps.Shape)), 0.0
	err := ps.each(ctx, func(cell int64, p place) {
		for dim, stride := range strides {
			steps := (cell - best.cell) / stride
			if (cell-best.cell)%stride != 0 || position(dim)+steps < 0 || position(dim)+steps >= ps.Shape[dim] {
				continue
			}
			if p == best.place {
				same[dim]++
			} else if steps == 1 || steps == -1 {
				reach = max(reach, best.to(p))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	picks := make([]Pick, len(ps.Shape))
	for dim, n := range ps.Shape {
		picks[dim] = single(position(dim))
		if isOfPlane := dim >= len(ps.Shape)-2; same[dim] == n && (n > 1 || !isOfPlane) {
			picks[dim] = Pick{Runs: []grid.Run{grid.Range(0, n)}}
		}
	}
	moving := slices.DeleteFunc(slices.Clone(picks), func(p Pick) bool { return !p.Single })
	switch {
	case len(moving) > 2:
		return nil, errkind.Errorf(errkind.ErrSelection, "%v is no one cell, since the grid moves along a third dimension: choose one index of that first", ps)
	case reach > 0 && best.distance > reach:
		return nil, errkind.Errorf(errkind.ErrEmpty, "%v is outside the grid: the nearest cell is at %s", ps, found)
	}
	return picks, nil
}
