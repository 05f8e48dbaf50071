//go:build arm64 && !purego

package kernel

import (
	"math/bits"
	"unsafe"
)

// vectorSize is the least block that the NEON swap takes.
const vectorSize = 16

// swapNEON shuffles size bytes, 16 at a time, by a mask that reverses words.
//
//go:noescape
func swapNEON(dst, src unsafe.Pointer, size int, mask *[16]byte)

var neonSets = [...]Set{1: neon(2), 2: neon(4), 3: neon(8), 4: neon(16)}

func neon(width int) Set {
	mask := reversal(width)
	return blockwise(func(dst, src unsafe.Pointer, size int) { swapNEON(dst, src, size, mask) })
}

// tuned leaves plain copies to the runtime's memmove, which uses NEON itself.
func tuned(size int64, width int) *Set {
	if width == 1 || size < vectorSize {
		return nil
	}
	return &neonSets[bits.TrailingZeros(uint(width))]
}
