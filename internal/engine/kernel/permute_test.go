package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// wholeDwords returns an item of reversed 4-byte words.
func wholeDwords(random *rand.Rand) (offsets []int, stride int) {
	dwords := 1 + random.IntN(40)
	for _, dword := range random.Perm(dwords)[:1+random.IntN(min(dwords, 8))] {
		for i := range dwordSize {
			offsets = append(offsets, (dword+1)*dwordSize-1-i)
		}
	}
	return offsets, dwords * dwordSize
}

func TestPermute(t *testing.T) { eachProcessor(t, testPermute) }

func testPermute(t *testing.T) {
	if permuteUnit() == 0 {
		assert.Nil(t, NewPermute([]int{0}, 2, 1, false), "without the kernels, the engine must use others")
		return
	}
	r, random, forms := newRig(t), rand.New(rand.NewPCG(3, 3)), map[string]bool{}
	for round := range 4000 {
		stride, unpack := 1+random.IntN(1+random.IntN(wideSize*maxWindows)), round%2 == 1
		offsets := random.Perm(stride)[:1+random.IntN(1+random.IntN(min(stride, wideSize)))]
		if random.IntN(2) == 0 {
			slices.Sort(offsets)
		}
		if round%8 < 2 { // Without VBMI, a gather takes little else.
			offsets, stride = wholeDwords(random)
		}
		for i, first := 0, offsets[0]; i < len(offsets); i++ {
			offsets[i] -= first
		}
		p := NewPermute(offsets, stride, 100, unpack)
		if p == nil {
			continue
		}
		forms[fmt.Sprintf("%p", p.run)] = true
		n, rows := p.period+random.IntN(2*p.period+2), 1+random.IntN(3)
		layoutRow, packedRow := (n*stride+random.IntN(9))*(1-2*random.IntN(2)), n*len(offsets)+random.IntN(3)
		var moves []move
		for row := range rows {
			for i := range n * len(offsets) {
				m := move{row*packedRow + i, row*layoutRow + i/len(offsets)*stride + offsets[i%len(offsets)]}
				if unpack {
					m = move{m.src, m.dst}
				}
				moves = append(moves, m)
			}
		}
		r.check(moves, random.IntN(64), func(packed, layout unsafe.Pointer) {
			if unpack {
				packed, layout = layout, packed
			}
			require.False(t, p.Run(layout, packed, p.period-1, rows, layoutRow, packedRow))
			require.True(t, p.Run(layout, packed, n, rows, layoutRow, packedRow))
		}, offsets, stride, n, unpack)
	}
	assert.Len(t, forms, 2*maxWindows, "every kernel has run")
}

func TestPermuteYieldsToPlainMoves(t *testing.T) {
	for _, unpack := range []bool{false, true} {
		assert.Nil(t, NewPermute([]int{0, 1, 2, 3}, 64, 1, unpack), "a window for each move gains nothing")
		assert.Nil(t, NewPermute([]int{0, 2, 4, 6}, 200, 100, unpack), "the gaps hold whole cache lines")
	}
}
