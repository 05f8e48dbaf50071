package plot

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query/where"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/value"
)

func variable(name string, dims []model.Dim, values []float64, attrs ...value.Attr) *model.Variable {
	data := rawbytes.Of(values)
	return &model.Variable{Name: name, Dims: dims, Type: datatype.Float64, Attrs: attrs, Source: storage.NewSource(bytes.NewReader(data), int64(len(data)))}
}

func coordinate(name, units string, values ...float64) *model.Variable {
	return variable(name, []model.Dim{{Name: name, Len: int64(len(values))}}, values, value.Attr{Name: "units", Value: units})
}

// grid returns the table of the first of vars.
func grid(t *testing.T, format, slice string, vars ...*model.Variable) *model.Table {
	d := model.NewDataset(model.Header{Name: "test", Format: format, Vars: vars, Coordinates: true})
	table, err := d.Select(t.Context(), model.Selection{Vars: []string{vars[0].Name}, Slice: slice})
	require.NoError(t, err)
	return table
}

// selected returns a selection from a NetCDF file of some variables.
func selected(t *testing.T, s model.Selection, vars ...*model.Variable) *model.Table {
	table, err := model.NewDataset(model.Header{Name: "test", Format: "netcdf", Vars: vars, Coordinates: true}).Select(t.Context(), s)
	require.NoError(t, err)
	return table
}

// sampleFile returns a selection from a file in testdata.
func sampleFile(t *testing.T, name string, s model.Selection) *model.Table {
	return opened(t, filepath.Join(shared.Root(), "testdata", name), s)
}

func opened(t *testing.T, path string, s model.Selection) *model.Table {
	d, err := dtio.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, d.Close()) })
	table, err := (*model.Dataset)(d).Select(t.Context(), s)
	require.NoError(t, err)
	return table
}

func filtered(t *testing.T, table *model.Table, condition string) *model.Table {
	parsed, err := where.Parse(condition)
	require.NoError(t, err)
	table, err = parsed.Apply(table)
	require.NoError(t, err)
	return table
}

// figureOf returns the figure that is chosen for a table, which must be an F. A note
// that the options do not expect fails the test.
func figureOf[F figure](t *testing.T, table *model.Table, o Options) F {
	t.Helper()
	if o.Note == nil {
		o.Note = func(text string) { t.Errorf("unexpected note: %s", text) }
	}
	f, err := choose(t.Context(), table, o)
	require.NoError(t, err)
	chosen, ok := f.(F)
	require.True(t, ok, "the figure is a %T", f)
	return chosen
}

func roughly(r Range) Range { return Range{math.Round(r.Low*1e6) / 1e6, math.Round(r.High*1e6) / 1e6} }

// cellAt returns the cell that a map shows at a place.
func (r raster) cellAt(x, y float64) int {
	return int(r.cells[int(r.y.fraction(y)*float64(r.size.Y))*r.size.X+int(r.x.fraction(x)*float64(r.size.X))])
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
	v := func(rows, columns string, attrs ...value.Attr) *model.Variable {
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
		"sky, flipped":    {grid(t, "fits", "", v("", "", value.Attr{Name: "CDELT2", Value: []float64{-1}})), [4]int{0, 1, 2, 3}},
		"plain HDF5":      {grid(t, "hdf5", "", v("", "")), [4]int{0, 1, 2, 3}},
		"NetCDF-4":        {grid(t, "hdf5", "", v("y", "x")), [4]int{2, 3, 0, 1}},
		"only latitudes": {grid(t, "netcdf", "", v("j", "i", value.Attr{Name: "coordinates", Value: "lat"}),
			variable("lat", square("j", "i"), []float64{50, 40, 51, 41})), [4]int{0, 2, 1, 3}},
		"curvilinear": {grid(t, "netcdf", "", v("j", "i", value.Attr{Name: "coordinates", Value: "lat lon"}),
			variable("lat", square("j", "i"), []float64{50, 40, 50, 40}), variable("lon", square("j", "i"), []float64{9, 9, 2, 2})), [4]int{2, 0, 3, 1}},
	} {
		picture, err := Draw(t.Context(), c.table, Options{})
		require.NoError(t, err, name)
		var at [4]image.Rectangle
		for corner, i := range c.want {
			at[corner] = bounds(picture, viridis.at(values[i]/2))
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
	h := figureOf[HeatMap](t, grid(t, "netcdf", "", variable("v", dims, values), coordinate("level", "m", 2.5)), Options{})
	assert.Equal(t, Range{-1.5, 1999.5}, h.x.Range)
	assert.Equal(t, []float64{1998, 2000, 2003}, h.Values[666:669])
	assert.Equal(t, "level = 2.5 m,  sampled 1 in 1 × 3", h.Subtitle)
}

func TestASampledMapDecodesEachChunkOnce(t *testing.T) {
	for _, chunk := range [][]int64{{100, 100}, {1900, 10}} {
		counted := formattest.NewCounted([]int64{1900, 1000}, chunk)
		table := grid(t, "hdf5", "", counted.Variable("v"))
		table.Dataset().LimitMemory(1 << 20)
		for _, table := range []*model.Table{table, filtered(t, table, "v >= 0")} {
			h := figureOf[HeatMap](t, table, Options{})
			assert.Equal(t, []float64{998, 3000, 3002}, h.Values[499:502])
			chunks, most := counted.Decodes()
			assert.Equal(t, [2]int{1900 * 1000 / int(chunk[0]*chunk[1]), 1}, [2]int{chunks, most}, chunk)
		}
	}
}

func TestAnAnomalyIsWhiteAtZero(t *testing.T) {
	v := variable("v", square("y", "x"), []float64{0, 1, 4, math.NaN()}, value.Attr{Name: "long_name", Value: "Temperature Anomalies"})
	picture, err := Draw(t.Context(), grid(t, "netcdf", "", v), Options{})
	require.NoError(t, err)
	zero, warmest := bounds(picture, rgb(0xf7f7f7)), bounds(picture, rgb(0x67001f))
	require.False(t, zero.Empty())
	assert.Equal(t, zero.Min, image.Pt(warmest.Min.X, warmest.Max.Y))
}

func TestLogScales(t *testing.T) {
	var notes []string
	log := Options{Log: true, Note: func(text string) { notes = append(notes, text) }}
	table := grid(t, "netcdf", "", variable("v", square("y", "x"), []float64{1, 10, 100, 0}))
	h := figureOf[HeatMap](t, table, log)
	bar := newColourBar(h.Colours, h.Values, 400)
	assert.Equal(t, viridis.at(0.5), bar.shade(h.Values[1]))
	assert.True(t, bar.below && !bar.missing, "zero is a value, below the scale")
	assert.Equal(t, []string{"zero or less, and so below the log scale: 1 value"}, notes)

	log.Range = Range{0.1, 1000}
	assert.Equal(t, Range{-1, 3}, roughly(figureOf[Lines](t, grid(t, "netcdf", "0", table.Values()[0].Array.Variable()), log).Panels[0].Range))
	log.Range = Range{0, 10}
	_, err := Draw(t.Context(), table, log)
	assert.ErrorContains(t, err, "cannot start at 0")
	_, err = Draw(t.Context(), grid(t, "netcdf", "", variable("v", square("y", "x"), []float64{0, -1, -2, 0})), Options{Log: true})
	assert.ErrorContains(t, err, "no value is above zero")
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
			for _, o := range []Options{{}, {Histogram: true}, {Log: true}} {
				if o.Log && !slices.ContainsFunc(values, func(v float64) bool { return v > 0 && isFinite(v) }) {
					continue
				}
				o.Note = func(string) {}
				picture, err := Draw(t.Context(), grid(t, "netcdf", "", v, x), o)
				require.NoError(t, err)
				assert.True(t, picture.Rect.In(image.Rect(0, 0, 1600, 1000)), "%v: %v", values, picture.Rect)
			}
		}
	}
}
