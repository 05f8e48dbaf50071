package plot

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
)

func variable(name string, dims []model.Dim, values []float64, attrs ...model.Attr) *model.Variable {
	data := rawbytes.Of(values)
	return &model.Variable{Name: name, Dims: dims, Type: datatype.Float64, Attrs: attrs, Source: model.NewSource(bytes.NewReader(data), int64(len(data)))}
}

func coordinate(name, units string, values ...float64) *model.Variable {
	return variable(name, []model.Dim{{Name: name, Len: int64(len(values))}}, values, model.Attr{Name: "units", Value: units})
}

// grid returns the table of the first of vars.
func grid(t *testing.T, format, slice string, vars ...*model.Variable) *model.Table {
	d := model.NewDataset(model.Header{Name: "test", Format: format, Vars: vars, Coordinates: true})
	table, err := d.Select(t.Context(), model.Selection{Vars: []string{vars[0].Name}, Slice: slice})
	require.NoError(t, err)
	return table
}

func square(rows, columns string) []model.Dim {
	return []model.Dim{{Name: rows, Len: 2}, {Name: columns, Len: 2}}
}

// bounds returns the box around the pixels of a colour, left of the colour bar.
func bounds(picture *image.RGBA, want color.RGBA) (box image.Rectangle) {
	for y := range picture.Rect.Dy() {
		run := 0
		for x := range picture.Rect.Dx() {
			if run++; picture.RGBAAt(x, y) != want {
				run = 0
			} else if run > 2*barWidth {
				box = box.Union(image.Rect(x+1-run, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestOrientation(t *testing.T) {
	values := []float64{0, 1, 2, math.NaN()}
	v := func(rows, columns string, attrs ...model.Attr) *model.Variable {
		return variable("v", square(rows, columns), values, attrs...)
	}
	lat, lon := coordinate("lat", "degrees_north", -10, 10), coordinate("lon", "degrees_east", 0, 20)
	for name, c := range map[string]struct {
		table *model.Table
		want  [4]int // the values at top left, top right, bottom left and bottom right
	}{
		"south first":     {grid(t, "netcdf", "", v("lat", "lon"), lat, lon), [4]int{2, 3, 0, 1}},
		"reversed slices": {grid(t, "netcdf", "::-1,::-1", v("lat", "lon"), lat, lon), [4]int{2, 3, 0, 1}},
		"north first":     {grid(t, "netcdf", "", v("lat", "lon"), coordinate("lat", "", 10, -10), lon), [4]int{0, 1, 2, 3}},
		"longitude first": {grid(t, "netcdf", "", v("lon", "lat"), lat, lon), [4]int{1, 3, 0, 2}},
		"pressure":        {grid(t, "netcdf", "", v("lat", "p"), lat, coordinate("p", "hPa", 850, 500)), [4]int{1, 3, 0, 2}},
		"matrix":          {grid(t, "npy", "", v("", "")), [4]int{0, 1, 2, 3}},
		"sky":             {grid(t, "fits", "", v("", "")), [4]int{2, 3, 0, 1}},
		"sky, flipped":    {grid(t, "fits", "", v("", "", model.Attr{Name: "CDELT2", Value: []float64{-1}})), [4]int{0, 1, 2, 3}},
		"curvilinear": {grid(t, "netcdf", "", v("j", "i", model.Attr{Name: "coordinates", Value: "lat lon"}),
			variable("lat", square("j", "i"), []float64{50, 40, 51, 41}), variable("lon", square("j", "i"), []float64{9, 9, 2, 2})), [4]int{2, 0, 3, 1}},
	} {
		picture, err := Draw(t.Context(), c.table, Options{})
		require.NoError(t, err, name)
		var at [4]image.Rectangle
		for corner, i := range c.want {
			at[corner] = bounds(picture, shade(values[i]/2))
			require.False(t, at[corner].Empty(), name)
		}
		assert.Equal(t, at[0].Max, at[3].Min, name)
		assert.Equal(t, at[0].Max, image.Pt(at[1].Min.X, at[1].Max.Y), name)
		assert.Equal(t, at[0].Max, image.Pt(at[2].Max.X, at[2].Min.Y), name)
	}
}

func TestLargeArraysAreSampled(t *testing.T) {
	values := make([]float64, 3*2000)
	for i := range values {
		values[i] = float64(i)
	}
	dims := []model.Dim{{Name: "level", Len: 1}, {Name: "y", Len: 3}, {Name: "x", Len: 2000}}
	s, err := takeSample(t.Context(), grid(t, "netcdf", "", variable("v", dims, values), coordinate("level", "m", 2.5)), 0)
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 3, 6}, s.axes[1].Values[:3])
	assert.Equal(t, []float64{1998, 2000, 2003}, s.values[666:669])
	assert.Equal(t, "level = 2.5 m,  sampled 1 in 1 × 3", s.caption)
}

func TestLongitudesRunOnAcrossTheSeam(t *testing.T) {
	for _, c := range [][2][]float64{{{350, 355, 0, 5}, {-10, -5, 0, 5}}, {{170, -180, -170}, {170, 180, 190}}, {{0, 200, 400}, {0, 200, 400}}} {
		unwrap(c[0])
		assert.Equal(t, c[1], c[0])
	}
}

func TestCellsFollowUnevenCoordinates(t *testing.T) {
	a := Axis{Values: []float64{9, 3, 1}}
	assert.Equal(t, []int{2, 1, 1, 0, 0, 0}, a.cells(a.cellRuler(), 6))
}

func TestALineHasGapsWhereValuesAreMissing(t *testing.T) {
	values := slices.Repeat([]float64{1}, 300)
	for i := 100; i < 200; i++ {
		values[i] = math.NaN()
	}
	picture, err := Draw(t.Context(), grid(t, "npy", "", variable("v", []model.Dim{{Len: 300}}, values)), Options{})
	require.NoError(t, err)
	inked := 0
	for x := range picture.Rect.Dx() {
		for y := range picture.Rect.Dy() {
			if c := picture.RGBAAt(x, y); int(c.B) > int(c.R)+40 {
				inked++
				break
			}
		}
	}
	assert.InDelta(t, maxWidth*2/3/1.04, inked, 12)
}

func TestExtremeValuesStillGiveAPicture(t *testing.T) {
	const huge, tiny = math.MaxFloat64, math.SmallestNonzeroFloat64
	for _, values := range [][]float64{
		{0, 0, 0, 0}, {huge, huge, huge, huge}, {-huge, -1, 1, huge}, {0, tiny, 2 * tiny, 3 * tiny}, {1, 1 + 2e-16, 1, 1},
		{math.NaN(), math.Inf(1), math.Inf(-1), math.NaN()},
	} {
		x := coordinate("x", "", values...)
		for _, v := range []*model.Variable{
			variable("v", x.Dims, values),
			variable("v", []model.Dim{{Name: "y", Len: 2}, x.Dims[0]}, slices.Repeat(values, 2)),
		} {
			picture, err := Draw(t.Context(), grid(t, "netcdf", "", v, x), Options{Note: func(string) {}})
			require.NoError(t, err)
			assert.True(t, picture.Rect.In(image.Rect(0, 0, 1600, 1000)), "%v: %v", values, picture.Rect)
		}
	}
}
