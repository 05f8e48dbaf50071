package kernel

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// wordsOf returns an item of fields that each take one move, and its extent. Unless
// they are apart, some lie side by side.
func wordsOf(random *rand.Rand, sizes []int, swap, apart bool) (words []Word, extent int) {
	var dst, src int64
	for _, size := range sizes {
		width := 1
		if swap {
			width = max(size>>random.IntN(2), min(size, 2))
		}
		for range size / width {
			words = append(words, Word{dst, src, width})
			dst, src = dst+int64(width), src+int64(width)
		}
		if apart || random.IntN(3) == 0 {
			dst, src = dst+random.Int64N(2), src+1
		}
	}
	return words, int(max(dst, src))
}

func TestRecord(t *testing.T) {
	if tunedRecord([maxMoves]uint8{1, 1}, false) == nil {
		assert.Nil(t, NewRecord([]Word{{0, 0, 1}, {1, 2, 1}}, 2), "without the kernels, the engine must use others")
		return
	}
	r, random, forms := newRig(t), rand.New(rand.NewPCG(4, 4)), map[string]bool{}
	const everyList = 2 * 6 * 6 * 6 * 6
	for round := range 2 * everyList {
		// Each digit of the round in base 6 is a field's size or no field. Later rounds have more fields.
		var sizes []int
		for digits := round%everyList/2 + round/everyList*random.IntN(1e7); digits > 0; digits /= 6 {
			if digits%6 > 0 {
				sizes = append(sizes, 1<<(digits%6-1))
			}
		}
		words, extent := wordsOf(random, sizes, round%2 == 1, round < everyList)
		record := NewRecord(words, 40)
		if record == nil {
			continue
		}
		for _, p := range record.passes {
			forms[fmt.Sprintf("%p", p.run)] = true
		}
		n, dstStep, srcStep := 1+random.IntN(3), extent*(1-2*random.IntN(2)), extent+random.IntN(5)
		var moves []move
		for i := range n {
			for _, w := range words {
				moves = blockMoves(moves, i*dstStep+int(w.Dst), i*srcStep+int(w.Src), w.Width, w.Width)
			}
		}
		r.check(moves, round%64, func(dst, src unsafe.Pointer) { record.Run(dst, src, n, dstStep, srcStep) }, words, n)
	}
	const fallingLists = 15 + 35 + 70 // of two, three and four out of five sizes
	assert.Equal(t, 2*fallingLists, len(forms), "every kernel has run")
}

func TestAPaddedStructMovesInOnePass(t *testing.T) {
	record := NewRecord([]Word{{0, 0, 1}, {8, 1, 8}, {16, 9, 2}, {20, 11, 4}, {24, 15, 4}}, 4)
	if tunedRecord([maxMoves]uint8{1, 1}, true) != nil {
		require.NotNil(t, record)
		assert.Equal(t, 1, record.Passes())
	}
}
