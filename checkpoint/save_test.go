package checkpoint

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

// withChunk gives small files many chunks.
func withChunk(bytes int64) Option { return func(c *config) { c.minChunk = bytes } }

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "run.nc") }

func readFile(t testing.TB, path string) []byte {
	b, err := os.ReadFile(path)
	require.NoError(t, err)
	return b
}

func listDir(t testing.TB, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// onRanks returns the error of each of n ranks.
func onRanks(n int, rank func(ctx context.Context, c comm.Comm) error) []error {
	errs := make([]error, n)
	_ = comm.Run(context.Background(), n, func(ctx context.Context, c comm.Comm) error {
		errs[c.Rank()] = rank(ctx, c)
		return nil
	})
	return errs
}

// ramp returns n values from first on.
func ramp(first, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(first + i)
	}
	return values
}

type particle struct {
	Alive    bool
	Position [3]float64
	ID       int
	_        int16
	spin     struct {
		Phase complex64
		Axes  [2][2]int8
	}
	Bonds [2]struct{ To uint16 }
}

func particles(first, n int) []particle {
	values := make([]particle, n)
	for i := range values {
		k, p := first+i, &values[i]
		p.Alive, p.Position, p.ID = k%3 == 0, [3]float64{float64(k), 0.5, -float64(k)}, -k
		p.spin.Phase, p.spin.Axes = complex(float32(k), -1), [2][2]int8{{1, 2}, {3, int8(k)}}
		p.Bonds[0].To, p.Bonds[1].To = uint16(k), math.MaxUint16
	}
	return values
}

func roundTrip[T any](t *testing.T, values ...T) {
	t.Helper()
	path := tempPath(t)
	require.NoError(t, Save(t.Context(), path, []Item{Slice("all", &values), Scalar("first", &values[0])}))
	var all []T
	var first T
	require.NoError(t, Load(t.Context(), path, []Item{Scalar("first", &first), Slice("all", &all)}))
	assert.Equal(t, rawbytes.Of(values), rawbytes.Of(all), "%T", first)
	assert.Equal(t, rawbytes.Of(values[:1]), rawbytes.Of([]T{first}), "%T", first)
}

func TestEveryTypeComesBackWithTheSameBits(t *testing.T) {
	type kelvin float32
	roundTrip(t, true, false, true)
	roundTrip[int8](t, math.MinInt8, -127, 1)
	roundTrip[uint8](t, 255, 0)
	roundTrip[int16](t, -32767)
	roundTrip[uint16](t, 65535, 1, 2)
	roundTrip[int32](t, -2147483647, math.MinInt32)
	roundTrip[uint32](t, math.MaxUint32)
	roundTrip[int64](t, math.MinInt64, math.MaxInt64)
	roundTrip[uint64](t, math.MaxUint64)
	roundTrip(t, math.MinInt, -1, math.MaxInt)
	roundTrip[uint](t, math.MaxUint, 1)
	roundTrip(t, math.Float32frombits(0x7fc01234), 9.96921e36)
	roundTrip(t, math.Float64frombits(0xfff8000000001234), math.Copysign(0, -1), 5e-324, math.Inf(1))
	roundTrip[kelvin](t, 273.15)
	roundTrip[complex64](t, 1+2i, -3i)
	roundTrip(t, 1+2i, complex(math.NaN(), -1))
	roundTrip(t, [2][3]int{{1, 2, -3}, {4, 5, 6}})
	roundTrip(t, [2]particle(particles(7, 2)))
	roundTrip(t, particles(1, 3)...)
	roundTrip(t, struct {
		None [0]float64
		One  [1]int
	}{One: [1]int{-5}})
}

func TestValuesLargerThanATileAndEmptyOnes(t *testing.T) {
	path := tempPath(t)
	many, long, none := particles(0, 20_011), ramp(0, 100_003), []complex64{}
	require.NoError(t, Save(t.Context(), path, []Item{
		Slice("none", &none), Slice("many", &many), Slice("flat", &none, WithShape(3, 0, 2)), Slice("long", &long),
	}))
	var gotMany []particle
	var gotLong []float64
	require.NoError(t, Load(t.Context(), path, []Item{
		Slice("none", &none), Slice("many", &gotMany), Slice("flat", &none, WithShape(3, 0, 2)), Slice("long", &gotLong),
	}))
	assert.True(t, assert.ObjectsAreEqual(many, gotMany))
	assert.True(t, assert.ObjectsAreEqual(long, gotLong))
}

func TestInvalidItemsWriteNothing(t *testing.T) {
	u, text, nothing := ramp(0, 6), []string{"a"}, struct{}{}
	ints, err := datatype.Contiguous(6, datatype.Int64)
	require.NoError(t, err)
	tooLong, err := datatype.Contiguous(7, datatype.Float64)
	require.NoError(t, err)
	for want, items := range map[string][]Item{
		`two variables are named "u"`:    {Slice("u", &u), Slice("u", &u)},
		`two attributes are named "u"`:   {Attr("u", &u), Attr("u", &u)},
		"not a valid NetCDF name":        {Slice("a/b", &u)},
		"is reserved":                    {Slice("dtio_crc32c", &u)},
		`"dtio_type" starts with`:        {Slice("u", &u, WithAttr("dtio_type", "bool"))},
		`"dtio_empty" starts with`:       {Slice("u", &u, WithDims("dtio_empty"))},
		"points at nothing":              {Slice[int]("u", nil)},
		"it is nil":                      {Attr[int]("n", nil)},
		"is of kind string":              {Slice("text", &text)},
		"not []string":                   {Attr("text", &text)},
		"hold no values":                 {Scalar("nothing", &nothing)},
		"part of the shape [2 2] has 4":  {Slice("u", &u, WithShape(2, 2))},
		"negative or too large":          {Slice("u", &u, WithShape(1<<40, 1<<40))},
		"no whole number of rows":        {Slice("u", &u, WithShape(-1, 4))},
		"needs its whole shape":          {Slice("u", &u, WithBox([]int64{0}, []int64{6}))},
		"lies outside the shape":         {Slice("u", &u, WithShape(6), WithBox([]int64{1}, []int64{6}))},
		"and 2 names for them":           {Slice("u", &u, WithDims("y", "x"))},
		"the length 2 here and 6":        {Slice("u", &u, WithDims("x")), Slice("v", &u, WithShape(2, 3), WithDims("x", "y"))},
		"not built from the type of its": {Slice("u", &u, WithMemory(ints))},
		`variable "long"`:                {Slice("long", &u, WithMemory(tooLong))},
		"not a valid NetCDF":             {{}},
	} {
		path := tempPath(t)
		err := Save(t.Context(), path, items)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, path)
		assert.ErrorIs(t, err, ErrInvalid)
		assert.Empty(t, listDir(t, filepath.Dir(path)))
	}
}
