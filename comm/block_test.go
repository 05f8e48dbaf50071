package comm

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func blocksOf(t *testing.T, n int, shape ...int64) (blocks []Block) {
	for _, m := range newGroup(n).members {
		block, err := BlockOf(m, shape...)
		require.NoError(t, err)
		blocks = append(blocks, block)
	}
	return blocks
}

func TestBlocksCoverTheGridOnceAndTouchTheirNeighbours(t *testing.T) {
	shape := []int64{13, 31}
	for n := 1; n <= 31; n++ {
		blocks, holders := blocksOf(t, n, shape...), make([]int, 13*31)
		for _, b := range blocks {
			for cell := range b.Count[0] * b.Count[1] {
				holders[(b.Start[0]+cell/b.Count[1])*31+b.Start[1]+cell%b.Count[1]]++
			}
			for axis, length := range shape {
				assert.InDelta(t, length/int64(b.Ranks[axis]), b.Count[axis], 1)
				end := b.Start[axis] + b.Count[axis]
				_, after := b.Neighbours(axis, true)
				assert.Equal(t, end%length, blocks[after].Start[axis])
				assert.Equal(t, b.Start[1-axis], blocks[after].Start[1-axis])
				before, after := b.Neighbours(axis, false)
				assert.Equal(t, []bool{b.Start[axis] == 0, end == length}, []bool{before == NoRank, after == NoRank})
			}
		}
		assert.Equal(t, slices.Repeat([]int{1}, len(holders)), holders)
	}
}

func TestTheSplitCutsTheFewestCells(t *testing.T) {
	assert.Equal(t, []int{4, 4}, blocksOf(t, 16, 100, 100)[0].Ranks)
	assert.Equal(t, []int{1, 16}, blocksOf(t, 16, 10, 1000)[0].Ranks)
	assert.Equal(t, []int{3, 2, 2}, blocksOf(t, 12, 50, 50, 50)[0].Ranks)
	_, err := BlockOf(newGroup(7).members[0], 5, 5)
	assert.ErrorContains(t, err, "cannot be split into 7 blocks")
	_, err = BlockOf(Self(), 5, 0)
	assert.ErrorContains(t, err, "no cells")
}
