package checkpoint

import (
	"context"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
)

func TestLongBlocksLoadAndAreVerified(t *testing.T) {
	type cell struct {
		Wave complex128
		ID   int
	}
	const height, width = 14, 45_001
	all := make([]cell, height*width)
	for i := range all {
		all[i] = cell{complex(float64(i), -1), i}
	}
	edges := []int64{0, 4099, 24_100, width}
	load := func(path string) []error {
		return onRanks(3, func(ctx context.Context, c comm.Comm) error {
			from, to := edges[c.Rank()], edges[c.Rank()+1]
			var got, want []cell
			for row := range slices.Chunk(all, width) {
				want = append(want, row[from:to]...)
			}
			err := Load(ctx, path, []Item{Slice("c", &got, WithBox([]int64{0, from}, []int64{height, to - from}))}, WithComm(c))
			assert.True(t, err != nil || slices.Equal(want, got))
			return err
		})
	}
	path := tempPath(t)
	for _, chunk := range []int64{256, 1 << 20, usualChunk} {
		require.NoError(t, Save(t.Context(), path, []Item{Slice("c", &all, WithShape(height, width))}, withChunk(chunk)))
		assert.Equal(t, make([]error, 3), load(path))
	}
	b := readFile(t, path)
	b[len(b)/2] ^= 1
	require.NoError(t, os.WriteFile(path, b, 0o666))
	for _, err := range load(path) {
		assert.ErrorContains(t, err, `variable "c.Wave" is damaged`)
	}
}
