package model

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// byCF has a variable decoded by its attributes.
func byCF(v *Variable, pairs ...string) *Variable {
	v.Coding = cf.Variable{Name: v.Name, Type: v.Type}.Coding
	return withAttrs(v, pairs...)
}

// positionsOf returns the positions that a selection takes, and its notes on that.
func positionsOf(t *testing.T, a *Array, text string) ([]int32, string) {
	t.Helper()
	b, err := a.Sel(t.Context(), text)
	require.NoError(t, err, text)
	got, err := numbers[int32](b)
	require.NoError(t, err, text)
	return got, strings.Join(b.Notes(), "|")
}

func TestDatesOnAxesOfNumbers(t *testing.T) {
	const days = "days since 1850-01-01"
	var (
		// The last is 2000-03-01T00:00, and the one before it a minute earlier.
		doubles = byCF(stored("time", []float64{54058.5, 54059, 54060 - 1.0/1440, 54060}), "units", days, "calendar", "360_day")
		singles = byCF(stored("time", []float32{54808, 54808 + 1.0/3, 54809}), "units", days, "calendar", "noleap")
		whole   = byCF(stored("time", []int16{0, 1, 2}), "units", "days since 1900-02-28", "calendar", "julian")
		nanos   = byCF(stored("time", []int64{366*864e11 - 1, 366 * 864e11, 366*864e11 + 1}), "units", "ns since 2001-01-01", "calendar", "all_leap")
		months  = byCF(stored("time", []float32{0.5, 1.5, 12.5}), "units", "months since 1960-01-01", "calendar", "360")
	)
	for _, c := range []struct {
		coordinate *Variable
		text       string
		want       []int32
		note       string
	}{
		{doubles, "time=2000-02-30:2000-02-30", []int32{1, 2}, ""},
		{doubles, "time=2000-03:2000-02-30T12:00", []int32{2, 3}, ""},
		{doubles, "time=2000-02-30", []int32{1}, ""},
		{doubles, "time=2000-02-29", []int32{0}, "time=2000-02-29: took the nearest, 2000-02-29T12:00:00"},
		{doubles, "time=54059:", []int32{1, 2, 3}, ""},
		{singles, "time=2000-02-28T08:00:00", []int32{1}, ""},
		{singles, "time=:2000-02", []int32{0, 1}, ""},
		{whole, "time=1900-02-29", []int32{1}, ""},
		{whole, "time=1900-02-28T18:00", []int32{1}, "time=1900-02-28T18:00: took the nearest, 1900-02-29"},
		{whole, "time=1900-02-28T01:00:1900-03-01T01:00", []int32{1, 2}, ""},
		{nanos, "time=2001-12:2001-12", []int32{0}, ""},
		{nanos, "time=2002-01-01T00:00:00.000000001", []int32{2}, ""},
		{months, "time=1960-01:1960-12", []int32{0, 1}, ""},
	} {
		got, note := positionsOf(t, along(c.coordinate), c.text)
		assert.Equal(t, c.want, got, c.text)
		assert.Equal(t, c.note, note, c.text)
	}
}

func TestTimesAsText(t *testing.T) {
	early := byCF(stored("time", []float64{0, 1, math.NaN()}), "units", "days since 1582-10-04")
	a := arrayOf(early).WithTimes(value.TimesText)
	assert.Equal(t, []any{"1582-10-04T00:00:00", "1582-10-15T00:00:00", nil}, all(t, a))
	got, _ := positionsOf(t, along(early).WithTimes(value.TimesText), "time=:1582-10-04")
	assert.Equal(t, []int32{0}, got, "a date means what the output shows")

	dates := coded(stored("day", []int64{-1}), value.Coding{Clock: &value.Clock{Kind: value.Date, Step: 1}})
	assert.Equal(t, []any{"1969-12-31"}, all(t, arrayOf(dates).WithTimes(value.TimesText)))
	fine := coded(stored("t", []int64{1<<60 + 1}), value.Coding{Clock: &value.Clock{Kind: value.Time, Unit: time.Nanosecond, Step: 1}})
	assert.Equal(t, []any{"2006-07-14T23:58:24.606846977"}, all(t, arrayOf(fine).WithTimes(value.TimesText)))

	far := byCF(stored("time", []float64{1e30}), "units", "days since 2000-01-01", "calendar", "noleap")
	assert.ErrorIs(t, arrayOf(far).WithTimes(value.TimesText).Read(t.Context(), new(value.Values), 0, 1), errkind.ErrValue)
}

func TestAnEmptySelectionHasItsOwnKind(t *testing.T) {
	lat, names := along(stored("lat", []float32{0, 10})), along(texts("name", "ab", 1, Dim{Name: "n", Len: 2}))
	for a, texts := range map[*Array][]string{lat: {"lat=1:2", "lat=50"}, names: {"name=c"}} {
		for _, text := range texts {
			_, err := a.Sel(t.Context(), text)
			assert.ErrorIs(t, err, errkind.ErrEmpty, text)
		}
	}
	_, err := lat.Sel(t.Context(), "lat=north")
	assert.NotErrorIs(t, err, errkind.ErrEmpty)
}

func TestEqualValuesAreCounted(t *testing.T) {
	n := Dim{Name: "n", Len: 4}
	for text, coordinate := range map[string]*Variable{
		"x=b": texts("x", "abab", 1, n), "x=2": stored("x", []int64{1, 2, 3, 2}, n), "x=0": stored("x", []float32{1, 0, 3, 0}, n),
	} {
		got, note := positionsOf(t, along(coordinate), text)
		assert.Equal(t, []int32{1}, got)
		assert.Equal(t, text+": took the first of 2 matches; --where takes them all", note)
	}
}

func TestAxesAreFoundByTheirMarks(t *testing.T) {
	y := withAttrs(stored("COADSY", []float32{0, 10}), "units", "degrees_north")
	got, _ := positionsOf(t, along(y), "lat=10")
	assert.Equal(t, []int32{1}, got)

	rotated := withAttrs(stored("rlat", []float32{0, 10}), "standard_name", "grid_latitude", "units", "degrees")
	staggered := withAttrs(stored("slat", []float32{5, 15}), "units", "degrees_north")
	v := stored("v", counting(4), y.Dims[0], staggered.Dims[0])
	for want, a := range map[string]*Array{
		`no coordinate "lat"`:               along(rotated),
		"could mean any of COADSY, slat":    arrayOf(v, y, staggered),
		`no coordinate "lat"; the coordina`: arrayOf(stored("v", counting(2), y.Dims[0]), y, stored("lat", []float32{1, 2, 3})),
	} {
		_, err := a.Sel(t.Context(), "lat=10")
		assert.ErrorContains(t, err, want)
	}
}

func TestPlacesOnACurvilinearGrid(t *testing.T) {
	tm, y, x := Dim{Name: "t", Len: 2}, Dim{Name: "y", Len: 2}, Dim{Name: "x", Len: 3}
	lats, lons := []float32{80, 80, 81, 85, 85, 86}, []float32{350, 0, 10, 340, 0, 20}
	// No attribute names these, and the longitudes are stored transposed.
	fixed := arrayOf(stored("v", counting(12), tm, y, x), stored("lat", lats, y, x), stored("lon", []float32{350, 340, 0, 0, 10, 20}, x, y))
	repeated := arrayOf(stored("v", counting(12), tm, y, x), stored("lat", slices.Repeat(lats, 2), tm, y, x), stored("lon", slices.Repeat(lons, 2), tm, y, x))
	for text, want := range map[string][]int32{
		"lat=80,lon=-9":         {0, 6},
		"lon=30,lat=82":         {2, 8},
		"lat=89,lon=100":        {5, 11},
		"lat=80.5:85,lon=-5:15": {1, 2, 4, 5, 7, 8, 10, 11},
		"lon=345:5,lat=:82":     {0, 1, 6, 7},
	} {
		for _, a := range []*Array{fixed, repeated} {
			got, _ := positionsOf(t, a, text)
			assert.Equal(t, want, got, text)
		}
	}
	for _, text := range []string{"lat=60,lon=0", "lat=86:,lon=340:350"} {
		_, err := fixed.Sel(t.Context(), text)
		assert.ErrorIs(t, err, errkind.ErrEmpty, text)
	}
	moving := arrayOf(stored("v", counting(12), tm, y, x),
		stored("lat", append(lats, 70, 70, 71, 75, 75, 76), tm, y, x), stored("lon", slices.Repeat(lons, 2), tm, y, x))
	_, err := moving.Sel(t.Context(), "lat=80,lon=0")
	assert.ErrorContains(t, err, "the grid moves")
}

func TestTheNearestStation(t *testing.T) {
	n := Dim{Name: "station", Len: 3}
	a := arrayOf(stored("v", counting(3), n), stored("lat", []float32{50, 52, -999}, n), stored("lon", []float32{100, 359, 0}, n))
	got, note := positionsOf(t, a, "lat=50,lon=-1")
	assert.Equal(t, []int32{1}, got)
	assert.Equal(t, "lat=50,lon=-1: took the nearest, lat=52,lon=359, 222.4 km away", note)
}

func TestARangeTakesRowsHoweverScattered(t *testing.T) {
	const rows, width = 20_000, 3
	random, row := rand.New(rand.NewPCG(1, 2)), Dim{Name: "row", Len: rows}
	keys := make([]float32, rows)
	for i := range keys {
		keys[i] = random.Float32()
		if i/500%7 == 3 { // some long runs among the short ones
			keys[i] = 0
		}
	}
	for name, v := range map[string]*Variable{
		"C order": stored("v", counting(rows*width), row, Dim{Name: "band", Len: width}),
		"last":    stored("v", counting(rows*width), Dim{Name: "band", Len: width}, row),
	} {
		for _, slice := range []string{"row=:", "row=::-1", "row=::3,band=::-1"} {
			a := sliced(t, arrayOf(withAttrs(v, "coordinates", "key"), stored("key", keys, row)), slice)
			every, err := numbers[int32](a)
			require.NoError(t, err)
			want := slices.DeleteFunc(every, func(i int32) bool {
				if name == "last" {
					return keys[i%rows] > 0.5
				}
				return keys[i/width] > 0.5
			})
			got, _ := positionsOf(t, a, "key=:0.5")
			require.True(t, slices.Equal(want, got), "%s %s", name, slice)
		}
	}
}

func TestANamedCoordinateIsMatchedByLength(t *testing.T) {
	ds := NewDataset(Header{Name: "in.npz", Vars: []*Variable{
		stored("flux", counting(6), Dim{Len: 2}, Dim{Len: 3}), stored("wave", []float32{4, 5, 6}, Dim{Len: 3}),
		stored("square", counting(9), Dim{Len: 3}, Dim{Len: 3}),
	}})
	table, err := ds.Select(t.Context(), Selection{Vars: []string{"flux", "wave"}, Coords: []string{"wave"}, Sel: "wave=5:"})
	require.NoError(t, err)
	assert.Equal(t, []any{1., 2., 4., 5.}, all(t, table.Values()[0].Array))
	assert.Equal(t, []any{5., 6.}, all(t, table.Axis(1).Array))

	_, err = ds.Select(t.Context(), Selection{Vars: []string{"square"}, Coords: []string{"wave"}})
	assert.ErrorContains(t, err, "could lie along any of (dim_0=3, dim_1=3)")
	table, err = ds.Select(t.Context(), Selection{Vars: []string{"square"}, Coords: []string{"wave=dim_1"}, Sel: "wave=6"})
	require.NoError(t, err)
	assert.Equal(t, []any{2., 5., 8.}, all(t, table.Values()[0].Array))
}

func TestVectorColumnsArePairedElementByElement(t *testing.T) {
	records := stored("spectra", counting(10), Dim{Name: "row", Len: 2})
	records.Kind, records.Width = value.Struct, 20
	field := func(name string, offset int64, dims ...Dim) *Variable {
		return &Variable{Name: name, Type: datatype.Int32, Rep: datatype.External32, Offset: offset, Dims: dims}
	}
	records.Fields = []*Variable{field("order", 0), field("wave", 4, Dim{Len: 2}), field("flux", 12, Dim{Len: 2})}
	table, err := datasetOf(records).Select(t.Context(), Selection{Coords: []string{"order", "wave"}, Sel: "order=5,wave=7:"})
	require.NoError(t, err)
	got := map[string][]any{}
	for _, c := range table.Columns() {
		got[c.Name] = all(t, c.Array)
	}
	assert.Equal(t, map[string][]any{"row": {1.}, "dim_1": {1.}, "order": {5.}, "wave": {7.}, "flux": {9.}}, got)
}

func TestANameWinsOverAPattern(t *testing.T) {
	n := Dim{Name: "n", Len: 1}
	ds := datasetOf(stored("f[0]", counting(1), n), stored("f0", counting(1), n), stored("a/b", counting(1), n))
	for name, want := range map[string][]string{"f[0]": {"f[0]"}, "f[01]": {"f0"}, "*": {"f[0]", "f0", "a/b"}} {
		table, err := ds.Select(t.Context(), Selection{Vars: []string{name}})
		require.NoError(t, err)
		var got []string
		for _, c := range table.Values() {
			got = append(got, c.Name)
		}
		assert.Equal(t, want, got)
	}
}

func TestARangeThatHidesEveryValueIsNoted(t *testing.T) {
	for slice, noted := range map[string]bool{":": false, ":1": false, ":2": true} {
		v := byCF(stored("v", []int16{-9, 50, 5}))
		v.Attrs = value.Attrs{{Name: "_FillValue", Value: []int16{-9}}, {Name: "valid_min", Value: []int16{0}}, {Name: "valid_max", Value: []int16{9}}}
		a := sliced(t, arrayOf(v), slice)
		all(t, a)
		assert.Equal(t, noted, strings.Contains(strings.Join(a.Dataset().ReadNotes(), ""), "--ignore-attr valid_min,valid_max"), slice)
		assert.Equal(t, a.Dataset().ReadNotes(), slices.Clip(a.Notes()))
	}
}
