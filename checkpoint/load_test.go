package checkpoint

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
)

// savedGrid returns a checkpoint with a 6 by 8 ramp "u", a row to a chunk, and
// ten particles "p".
func savedGrid(t *testing.T) string {
	path, u, p := tempPath(t), ramp(0, 48), particles(0, 10)
	require.NoError(t, Save(t.Context(), path, []Item{Slice("u", &u, WithShape(6, 8)), Slice("p", &p)}, withChunk(64)))
	return path
}

func TestLoadABoxOrAField(t *testing.T) {
	var corner, position []float64
	var some []struct{ Alive bool }
	require.NoError(t, Load(t.Context(), savedGrid(t), []Item{
		Slice("u", &corner, WithBox([]int64{4, 5}, []int64{2, 3})),
		Slice("p.Position", &position, WithShape(-1, 3), WithBox([]int64{8, 2}, []int64{2, 1})),
		Slice("p", &some, WithBox([]int64{2}, []int64{2})),
	}))
	assert.Equal(t, []float64{37, 38, 39, 45, 46, 47}, corner)
	assert.Equal(t, []float64{-8, -9}, position)
	assert.Equal(t, []struct{ Alive bool }{{false}, {true}}, some)
}

func TestRowsAreDealtOutUnlessTheyAddUp(t *testing.T) {
	path := savedGrid(t)
	for _, c := range []struct{ before, after []int64 }{
		{[]int64{0, 0, 0}, []int64{4, 3, 3}},
		{[]int64{9, 9, 1}, []int64{4, 3, 3}},
		{[]int64{1, 0, 9}, []int64{1, 0, 9}},
		{make([]int64, 12), []int64{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0}},
	} {
		require.NoError(t, comm.Run(t.Context(), len(c.before), func(ctx context.Context, ranks comm.Comm) error {
			rank := ranks.Rank()
			p := make([]particle, c.before[rank])
			err := Load(ctx, path, []Item{Slice("p", &p, WithRows())}, WithComm(ranks))
			assert.Equal(t, particles(int(sum(c.after[:rank])), int(c.after[rank])), p)
			return err
		}))
	}
}

func TestAWrongItemSaysWhatTheFileHolds(t *testing.T) {
	path := savedGrid(t)
	var (
		u      []float64
		single []float32
		triple [][3]float64
		scalar float64
		more   []struct{ Mass float64 }
		short  = make([]float64, 47)
	)
	for _, c := range []struct {
		item Item
		kind error
		want string
	}{
		{Slice("v", &u), ErrNotFound, `no variable "v": the file holds "u" float64[6 8], "p.Alive" bool[10]`},
		{Slice("p", &more), ErrNotFound, `no variable "p.Mass": the file holds "p.Alive" bool[10], "p.Position" float64[10 3]`},
		{Slice("u", &single), ErrMismatch, `the file holds "u" float64[6 8], not float32`},
		{Slice("u", &u, WithShape(8, 6)), ErrMismatch, `float64[6 8], not float64[8 6]`},
		{Slice("u", &triple), ErrMismatch, `float64[6 8], not float64 with a shape that ends in [3]`},
		{Scalar("u", &scalar), ErrMismatch, `float64[6 8], not one float64`},
		{Slice("u", &short), ErrMismatch, `float64[6 8], and the slice for its 48 elements has 47`},
		{Slice("u", &u, WithBox([]int64{5, 0}, []int64{2, 1})), ErrMismatch, `lies outside the shape [6 8]`},
	} {
		var untouched []particle
		err := Load(t.Context(), path, []Item{Slice("p", &untouched), c.item})
		assert.ErrorContains(t, err, path+": ")
		assert.ErrorContains(t, err, c.want)
		assert.ErrorIs(t, err, c.kind)
		assert.Empty(t, untouched)
	}
}

func TestDamageFailsEveryRankButOnlyWhereItIsRead(t *testing.T) {
	path := savedGrid(t)
	f, err := Open(t.Context(), path)
	require.NoError(t, err)
	lastRow := f.layout.Regions[0].Begin + 5*64
	require.NoError(t, f.Close())
	b := readFile(t, path)
	b[lastRow+63] ^= 1
	require.NoError(t, os.WriteFile(path, b, 0o666))

	var top []float64
	require.NoError(t, Load(t.Context(), path, []Item{Slice("u", &top, WithBox([]int64{0, 0}, []int64{5, 8}))}))
	assert.Equal(t, ramp(0, 40), top)
	for _, err := range onRanks(2, func(ctx context.Context, c comm.Comm) error {
		var half []float64
		return Load(ctx, path, []Item{Slice("u", &half, WithBox([]int64{0, 4 * int64(c.Rank())}, []int64{6, 4}))}, WithComm(c))
	}) {
		var damage *DamageError
		require.ErrorAs(t, err, &damage)
		assert.Equal(t, []any{"u", lastRow, lastRow + 64}, []any{damage.Variable, damage.Start, damage.End})
	}
}

func TestAFileThatShrinksAfterOpening(t *testing.T) {
	path := savedGrid(t)
	f, err := Open(t.Context(), path)
	require.NoError(t, err)
	defer f.Close()
	require.NoError(t, os.Truncate(path, f.layout.Size+70))
	var u []float64
	assert.ErrorContains(t, f.Load(t.Context(), []Item{Slice("u", &u)}), "truncated")
}
