package model

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// along returns an array of positions on a coordinate.
func along(coordinate *Variable) *Array {
	v := stored("v", counting(int(coordinate.Dims[0].Len)), coordinate.Dims[0])
	return arrayOf(withAttrs(v, "coordinates", coordinate.Name), coordinate)
}

func hours(values ...int32) *Variable {
	epoch := time.Date(1999, 12, 31, 0, 0, 0, 0, time.UTC).UnixMicro()
	return coded(stored("time", values), value.Coding{Clock: &value.Clock{Kind: value.Time, Unit: time.Microsecond, Epoch: epoch, Step: 3600e6}})
}

func stations(lon ...float32) *Variable {
	return stored("lon", lon, Dim{Name: "station", Len: int64(len(lon))})
}

func TestSel(t *testing.T) {
	var (
		rising   = stored("lat", []float32{-0.3, -0.1, 0.1, 0.3})
		falling  = stored("lat", []float64{60, 30, 0.1 + float64(float32(0.2)), -30})
		globe    = stored("lon", []float32{0, 60, 120, 180, 240, 300})
		closed   = withAttrs(stored("x", []int16{-180, -90, 0, 90, 180}), "units", "degrees_east")
		westward = stored("lon", []float32{300, 240, 180, 120, 60, 0})
		region   = stored("lon", []float32{-85, -80, -75})
		joined   = stored("lon", []float32{340, 350, 0, 10})
		times    = hours(-1, 12, 18, 24, 30, 24*40)
		ids      = stored("id", []int64{1<<60 + 1, 1<<60 + 2, 1<<60 + 3})
		sources  = stored("id", []int64{4e9, 6e18, 6e18 + 128, 6e18 + 256, -6e18})
		objects  = stored("id", []uint64{1<<63 + 1, 1<<63 + 2, 1<<63 + 9})
		levels   = stored("lev", []float32{6e-6, 1e-5, 1e-4, 2e-4, 1, 1000})
		spoilt   = stored("flux", []float64{1, 2, math.Inf(1), 3, -1e30})
		gappy    = coded(stored("z", []int8{1, -1, 3}), value.Coding{Missing: []any{int64(-1)}})
		lags     = coded(stored("lag", []int64{2, 7, 2000, 3000}), value.Coding{Clock: &value.Clock{Kind: value.Duration, Unit: time.Millisecond, Step: 1}})
		names    = texts("name", "Oslo Bern ", 5, Dim{Name: "station", Len: 2})
	)
	for _, c := range []struct {
		coordinate *Variable
		text       string
		want       []int32
		note       string
	}{
		{rising, "lat=-0.1:0.3", []int32{1, 2, 3}, ""},
		{rising, "lat=0.1:-0.1", []int32{1, 2}, ""},
		{rising, "lat = :0", []int32{0, 1}, ""},
		{rising, "lat=0.3", []int32{3}, ""},
		{rising, "lat=0.39", []int32{3}, "lat=0.39: took the nearest, 0.3"},
		{falling, "lat=-90:0.3", []int32{2, 3}, ""},
		{falling, "lat=40", []int32{1}, "lat=40: took the nearest, 30"},
		{globe, "lon=-60:60", []int32{5, 0, 1}, ""},
		{globe, "lon=300:420", []int32{5, 0, 1}, ""},
		{globe, "lon=240:0", []int32{4, 5, 0}, ""},
		{globe, "lon=-180:180", []int32{3, 4, 5, 0, 1, 2}, ""},
		{globe, "lon=0:360", []int32{0, 1, 2, 3, 4, 5}, ""},
		{globe, "lon=-130:-50", []int32{4, 5}, ""},
		{globe, "lon=240:", []int32{4, 5}, ""},
		{globe, "lon=-70", []int32{5}, "lon=-70: took the nearest, 300"},
		{globe, "lon=350", []int32{0}, "lon=350: took the nearest, 0"},
		{closed, "x=90:270", []int32{3, 4, 1}, ""},
		{closed, "x=90:-90", []int32{3, 4, 1}, ""},
		{closed, "x=-180:180", []int32{0, 1, 2, 3, 4}, ""},
		{westward, "lon=-60:60", []int32{4, 5, 0}, ""},
		{westward, "lon=120:60", []int32{3, 4}, ""},
		{region, "lon=-75:-80", []int32{1, 2}, ""},
		{region, "lon=275:280", []int32{0, 1}, ""},
		{joined, "lon=-10:5", []int32{1, 2}, ""},
		{joined, "lon=14", []int32{3}, "lon=14: took the nearest, 10"},
		{stored("lon", []float32{358, 0, 2}), "lon=359.9", []int32{1}, "lon=359.9: took the nearest, 0"},
		{stored("lon", []float32{0, 358, 356}), "lon=-1.9", []int32{1}, "lon=-1.9: took the nearest, 358"},
		{stations(180, 20, -180, 175, -175), "lon=170:190", []int32{0, 2, 3, 4}, ""},
		{stations(30, 10, 20), "lon=0:100", []int32{0, 1, 2}, ""},
		{stations(0, 120, 300, 360), "lon=-60:60", []int32{2, 0, 3}, ""},
		{stations(300, 120, 0), "lon=-60:60", []int32{2, 0}, ""},
		{times, "time=1999-12-31", []int32{1}, "time=1999-12-31: took the nearest, 1999-12-31T12:00:00Z"},
		{times, "time=2000-01-01", []int32{3}, ""},
		{times, "time=2000-01-01T05:00", []int32{4}, "time=2000-01-01T05:00: took the nearest, 2000-01-01T06:00:00Z"},
		{times, "time=1999-12-31:1999-12-31", []int32{1, 2}, ""},
		{times, "time=1999-12-31T18:00:00:2000-01-01 01:00+01:00", []int32{2, 3}, ""},
		{times, "time=2000:2000-01", []int32{3, 4}, ""},
		{times, "time=2000-01-01T06:00:", []int32{4, 5}, ""},
		{hours(12), "time=1999-12-31", []int32{0}, "time=1999-12-31: took the nearest, 1999-12-31T12:00:00Z"},
		{ids, "id=1152921504606846978", []int32{1}, ""},
		{sources, "id=6000000000000000128", []int32{2}, ""},
		{sources, "id=6000000000000000200", []int32{3}, "id=6000000000000000200: took the nearest, 6000000000000000256"},
		{sources, "id=6000000000000000001:", []int32{2, 3}, ""},
		{sources, "id=0.5:5e9", []int32{0}, ""},
		{objects, "id=9223372036854775810", []int32{1}, ""},
		{objects, "id=9223372036854775812:9223372036854775810", []int32{1}, ""},
		{stored("lon", []int64{0, 120, 240}), "lon=-130:10", []int32{2, 0}, ""},
		{levels, "lev=1e-5:1e-4", []int32{1, 2}, ""},
		{levels, "lev=1.2e-4", []int32{2}, "lev=1.2e-4: took the nearest, 0.0001"},
		{spoilt, "flux=1.5:2.5", []int32{1}, ""},
		{spoilt, "flux=2.1", []int32{1}, "flux=2.1: took the nearest, 2"},
		{gappy, "z=-5:5", []int32{0, 2}, ""},
		{lags, "lag=2:3", []int32{2, 3}, ""},
		{lags, "lag=7e-3:1e30", []int32{1, 2, 3}, ""},
		{lags, "lag=0.006", []int32{1}, "lag=0.006: took the nearest, 0.007 s"},
		{names, "name=Bern", []int32{1}, ""},
	} {
		a, err := along(c.coordinate).Raw().Sel(t.Context(), c.text)
		require.NoError(t, err, c.text)
		got, err := numbers[int32](a)
		require.NoError(t, err, c.text)
		assert.Equal(t, c.want, got, c.text)
		assert.Equal(t, c.note, strings.Join(a.Notes(), ""), c.text)
	}
}

func TestOneValueDropsItsDimension(t *testing.T) {
	a := sliced(t, along(stored("lat", []float32{0, 10, 20, 30})), "::-1")
	for text, shape := range map[string][]int64{"lat=10": {}, "lat=10:10": {1}} {
		b, err := a.Sel(t.Context(), text)
		require.NoError(t, err)
		assert.Equal(t, shape, b.Shape())
		lat, err := b.Coordinate("lat")
		require.NoError(t, err)
		assert.Equal(t, []any{10.}, all(t, lat))
	}
}

func TestSelThatFailsGivesTheRange(t *testing.T) {
	lat := withAttrs(stored("lat", []float32{10, 0, -10}), "units", "degrees_north")
	grid := arrayOf(withAttrs(stored("v", counting(4), Dim{Name: "y", Len: 2}, Dim{Name: "x", Len: 2}), "coordinates", "lat"),
		stored("lat", counting(4), Dim{Name: "y", Len: 2}, Dim{Name: "x", Len: 2}))
	table := arrayOf(&Variable{Kind: value.Struct, Dims: []Dim{{Len: 2}}, Width: 8, Source: sourceOf(make([]byte, 16)),
		Fields: []*Variable{{Name: "v", Type: datatype.Int32, Dims: []Dim{{Len: 2}}}}})
	for _, c := range []struct {
		a          *Array
		text, want string
	}{
		{along(lat), "lat=16", "test.nc: lat=16 is out of range: lat runs from -10 to 10 degrees_north"},
		{along(lat), "lat=1:9", "lat=1:9 selects nothing: lat runs from -10 to 10"},
		{along(lat), "lat=5N", "neither a number nor a range"},
		{along(lat), "lat=NaN", "neither a number nor a range"},
		{along(lat), "lat=0:5:2", "neither a number nor a range"},
		{along(lat), "lat=inf", "out of range"},
		{along(lat), "lat", "neither NAME=VALUE nor"},
		{along(lat), "lat=0:5,lat=0", "selected twice"},
		{along(lat), "lats=0", `no coordinate "lats" (did you mean "lat"?)`},
		{sliced(t, along(lat), "0"), "lat=10", "nothing to select from"},
		{sliced(t, along(lat), ":0"), "lat=10", "lat has no values"},
		{along(stored("lon", []float32{0, 120, 240})), "lon=500", "out of range"},
		{along(stored("lon", []float32{10, 20})), "lon=100:-100", "selects nothing"},
		{along(stored("lon", []float32{356, 358, 0, 2})), "lon=100", "out of range: lon runs across the seam from 356 to 2"},
		{along(hours(0, 6)), "time=2001-01-01", "time runs from 1999-12-31 to 1999-12-31T06:00:00Z"},
		{along(hours(0, 6)), "time=1999-02-30", "calendar has no 1999-02-30"},
		{along(texts("name", "ab", 1, Dim{Name: "n", Len: 2})), "name=c", `none of its 2 values is "c"; they start with a, b`},
		{sliced(t, table, "0"), "v=1", "lies within one row"},
		{grid, "y=1", `dimension "y" has no coordinates`},
		{grid, "lat=1", "selects no box"},
	} {
		_, err := c.a.Sel(t.Context(), c.text)
		assert.ErrorIs(t, err, errkind.ErrSelection, c.text)
		assert.ErrorContains(t, err, c.want)
	}
}

func FuzzSel(f *testing.F) {
	for _, seed := range []string{"lon=-10:10", "lon=359", "time=1999-12-31T06:00:2000", "time=2000,lon=:"} {
		f.Add(seed)
	}
	lon, time := stored("lon", []float32{0, 90, 180, 270}), hours(0, 6, 48)
	a := arrayOf(stored("v", counting(12), time.Dims[0], lon.Dims[0]), lon, time)
	f.Fuzz(func(t *testing.T, text string) {
		if b, err := a.Sel(t.Context(), text); err != nil {
			require.ErrorIs(t, err, errkind.ErrSelection)
		} else {
			assert.NotEmpty(t, all(t, b))
		}
	})
}
