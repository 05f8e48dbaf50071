package checkpoint

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
)

// damagedSeries has a step for each name, with a flaw in the last value of the
// variable of that name. "u" grows from step to step.
func damagedSeries(t *testing.T, names ...string) (dir string) {
	s := mustSeries(t, t.TempDir(), WithKeep(9))
	for step, name := range names {
		u, v := ramp(step, 3000*(step+1)), ramp(step, 3000)
		require.NoError(t, s.Save(t.Context(), int64(step), []Item{Slice("u", &u), Slice("v", &v)}))
		if name != "" {
			_, end := regionOf(t, s.Path(int64(step)), name)
			flipByte(t, s.Path(int64(step)), end-1)
		}
	}
	return s.dir
}

func TestASeriesWithNoSoundFileChangesNoItem(t *testing.T) {
	for _, name := range []string{"u", "v"} {
		var u []float64
		v := slices.Repeat([]float64{-1}, 3000)
		found, err := mustSeries(t, damagedSeries(t, name, name)).Load(t.Context(), []Item{Slice("v", &v), Slice("u", &u)})
		assert.ErrorIs(t, err, ErrNoCheckpoint)
		assert.Len(t, found.PassedOver, 2)
		assert.Nil(t, u)
		assert.Equal(t, []float64{-1}, slices.Compact(v), name)
	}
}

func TestASeriesPassesOverDamageThatNoItemReads(t *testing.T) {
	dir := damagedSeries(t, "", "v")
	for name, item := range map[string]func(values *[]float64, rank int64) Item{
		"another variable": func(values *[]float64, _ int64) Item { return Slice("u", values) },
		"rows":             func(values *[]float64, _ int64) Item { return Slice("v", values, WithRows()) },
		"all boxes": func(values *[]float64, rank int64) Item {
			return Slice("v", values, WithBox([]int64{1500 * rank}, []int64{1500}))
		},
		"early boxes": func(values *[]float64, rank int64) Item {
			return Slice("v", values, WithBox([]int64{rank}, []int64{1}))
		},
	} {
		for _, opt := range []Option{nil, WithOnePass()} {
			require.NoError(t, comm.Run(t.Context(), 2, func(ctx context.Context, c comm.Comm) error {
				var values, want []float64
				found, err := mustSeries(t, dir, WithComm(c), opt).Load(ctx, []Item{item(&values, int64(c.Rank()))})
				assert.Len(t, found.PassedOver, 1, name)
				assert.NoError(t, Load(ctx, found.Path, []Item{item(&want, int64(c.Rank()))}, WithComm(c)))
				assert.Equal(t, want, values, name)
				return err
			}))
		}
	}
}

func TestWhichVariablesASeriesReadsOnce(t *testing.T) {
	f, err := Open(t.Context(), savedThree(t))
	require.NoError(t, err)
	defer f.Close()
	var empty []float64
	full := make([]float64, 3000)
	for _, c := range []struct {
		item    Item
		onePass bool
		want    string // for u, the two fields of pairs, and w
	}{
		{Slice("u", &empty), false, "[true false false false]"},
		{Slice("w", &full), false, "[false false false false]"},
		{Slice("w", &full), true, "[false false false true]"},
		{Optional(Slice("w", &full), nil), true, "[false false false false]"},
		{Slice("u", &empty, WithBox([]int64{0}, []int64{2999})), true, "[false false false false]"},
	} {
		wants, err := f.findAll(t.Context(), []Item{c.item})
		require.NoError(t, err)
		once, err := f.verifiedByLoading(t.Context(), wants, c.onePass)
		require.NoError(t, err)
		assert.Equal(t, c.want, fmt.Sprint(once))
	}
}
