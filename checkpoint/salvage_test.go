package checkpoint

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
)

// regionOf returns where a variable, or the table of checksums, lies in a file.
func regionOf(t *testing.T, path, name string) (begin, end int64) {
	f, err := Open(t.Context(), path)
	require.NoError(t, err)
	defer f.Close()
	index, ok := f.indices[name]
	if !ok {
		return f.layout.Table().Begin, f.size
	}
	r := f.layout.Regions[index]
	return r.Begin, r.Begin + r.Size
}

func flipByte(t *testing.T, path string, at int64) {
	b := readFile(t, path)
	b[at] ^= 1
	require.NoError(t, os.WriteFile(path, b, 0o666))
}

type pair struct{ A, B float64 }

func savedThree(t *testing.T) string {
	path, step := tempPath(t), 7
	u, pairs, w := ramp(0, 3000), []pair{{1, 2}, {3, 4}, {5, 6}}, ramp(5, 3000)
	require.NoError(t, Save(t.Context(), path, []Item{Attr("step", &step), Slice("u", &u), Slice("pairs", &pairs), Slice("w", &w)}))
	return path
}

func TestSalvageLoadsTheSoundItemsOnly(t *testing.T) {
	path := savedThree(t)
	_, endOfU := regionOf(t, path, "u")
	startOfB, _ := regionOf(t, path, "pairs.B")
	flipByte(t, path, endOfU-1)
	flipByte(t, path, startOfB)
	require.NoError(t, comm.Run(t.Context(), 3, func(ctx context.Context, c comm.Comm) error {
		u, step, loaded := make([]float64, 1000), 0, true
		var w []float64
		var pairs []pair
		items := []Item{Attr("step", &step), Slice("u", &u, WithRows()), Optional(Slice("pairs", &pairs), &loaded), Slice("w", &w, WithRows())}
		lost, err := Salvage(ctx, path, items, WithComm(c))
		if assert.Len(t, lost, 2) {
			assert.Equal(t, endOfU, lost["u"].End)
			assert.ErrorContains(t, lost["pairs"], `variable "pairs.B" is damaged`)
		}
		assert.Equal(t, make([]float64, 1000), u)
		assert.Nil(t, pairs)
		assert.False(t, loaded)
		assert.Equal(t, 7, step)
		assert.Equal(t, ramp(5+1000*c.Rank(), 1000), w)
		return err
	}))
}

func TestSalvageTrustsWhatIsLeftOfTheTable(t *testing.T) {
	for name, c := range map[string]struct {
		damage func(path string, table, end int64)
		lost   []string
		err    string
	}{
		"nothing":      {func(string, int64, int64) {}, nil, ""},
		"an entry":     {func(path string, table, _ int64) { flipByte(t, path, table+4) }, []string{"u"}, ""},
		"its own sum":  {func(path string, _, end int64) { flipByte(t, path, end-1) }, nil, ""},
		"more bytes":   {func(path string, _, end int64) { require.NoError(t, os.Truncate(path, end+9)) }, nil, ""},
		"its end":      {func(path string, _, end int64) { require.NoError(t, os.Truncate(path, end-7)) }, []string{"w"}, ""},
		"all of it":    {func(path string, table, _ int64) { require.NoError(t, os.Truncate(path, table)) }, nil, "truncated"},
		"header's sum": {func(path string, table, _ int64) { flipByte(t, path, table) }, nil, "the header is damaged"},
	} {
		path := savedThree(t)
		table, end := regionOf(t, path, "the table")
		c.damage(path, table, end)
		var u, w []float64
		lost, err := Salvage(t.Context(), path, []Item{Slice("u", &u), Slice("w", &w)})
		if c.err != "" {
			assert.ErrorContains(t, err, c.err, name)
			continue
		}
		require.NoError(t, err, name)
		want := map[string][]float64{"u": ramp(0, 3000), "w": ramp(5, 3000)}
		for _, item := range c.lost {
			assert.Contains(t, lost, item, name)
			want[item] = nil
		}
		assert.Len(t, lost, len(c.lost), name)
		assert.Equal(t, want, map[string][]float64{"u": u, "w": w}, name)
	}
}

func TestAnOptionalItemMayBeAbsentButNotDifferent(t *testing.T) {
	path := savedThree(t)
	require.NoError(t, comm.Run(t.Context(), 2, func(ctx context.Context, c comm.Comm) error {
		var u []float64
		tracer, model, step := []float64{9}, "new", 0
		loaded := [4]bool{false, true, true, false}
		err := Load(ctx, path, []Item{
			Optional(Slice("u", &u, WithRows()), &loaded[0]), Optional(Slice("pair", &tracer, WithRows()), &loaded[1]),
			Optional(Attr("model", &model), &loaded[2]), Optional(Attr("step", &step), &loaded[3]), Optional(Slice("x", &tracer), nil),
		}, WithComm(c))
		assert.Equal(t, [4]bool{true, false, false, true}, loaded)
		assert.Equal(t, []any{ramp(1500*c.Rank(), 1500), []float64{9}, "new", 7}, []any{u, tracer, model, step})
		return err
	}))
	var (
		integers []int32
		triples  []struct{ A, B, C float64 }
		flat     []float64
	)
	assert.ErrorIs(t, Load(t.Context(), path, []Item{Optional(Slice("u", &integers), nil)}), ErrMismatch)
	assert.ErrorContains(t, Load(t.Context(), path, []Item{Optional(Slice("pairs", &triples), nil)}), `no variable "pairs.C"`)
	assert.ErrorIs(t, Load(t.Context(), path, []Item{Optional(Slice("pairs", &flat), nil)}), ErrNotFound)
}
