//go:build amd64 && !purego

package kernel

import (
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The AVX-512 kernels need VBMI's permutes of bytes. Asking for those also leaves
// out the early processors that slow their clock for wide vectors.
var (
	hasAVX2   = cpu.X86.HasAVX2
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI
)

// A class is the kernels for the sizes above those of the class before it.
type class struct {
	width int
	limit int64
	set   Set
}

// longBlock is the least size of the last class of each width.
const longBlock = 129

// bySize finds the class by the logarithm of the width, and the size.
var bySize = func() (table [4][longBlock + 1]*Set) {
	for i := len(classes) - 1; i >= 0; i-- {
		c := &classes[i]
		for size := range min(c.limit, longBlock) + 1 {
			table[bits.TrailingZeros(uint(c.width))][size] = &c.set
		}
	}
	return table
}()

func tuned(size int64, width int) *Set {
	if !hasAVX2 || width > 8 {
		return nil
	}
	return bySize[bits.TrailingZeros(uint(width))][min(size, longBlock)]
}

func tunedUncached(width int) GridFunc {
	if !hasAVX2 {
		return nil
	}
	return [17]GridFunc{1: gridCopyUncached, 2: gridSwap2xUncached, 4: gridSwap4xUncached, 8: gridSwap8xUncached}[width]
}

func tunedReplace(size, width int, uncached bool) replaceFunc {
	switch {
	case !hasAVX2 || size < longBlock:
		return nil
	case uncached:
		return [...]replaceFunc{4: gridReplace4xUncached, 8: gridReplace8xUncached}[width]
	}
	return [...]replaceFunc{4: gridReplace4xLong, 8: gridReplace8xLong}[width]
}

func tunedShuffle(windows int, merged bool) shuffleFunc {
	switch {
	case !hasAVX2:
		return nil
	case merged:
		return [...]shuffleFunc{merge1, merge2, merge3, merge4}[windows-1]
	}
	return [...]shuffleFunc{merge1, spill2, spill3, spill4}[windows-1]
}

func tunedPermute(windows int, unpack bool) permuteFunc {
	switch {
	case !hasAVX512:
		return nil
	case unpack:
		return [...]permuteFunc{scatterPermute1, scatterPermute2, scatterPermute3, scatterPermute4}[windows-1]
	}
	return [...]permuteFunc{gatherPermute1, gatherPermute2, gatherPermute3, gatherPermute4}[windows-1]
}

func tunedTranspose(size int64) transposeFunc {
	if !hasAVX2 || size > 16 {
		return nil
	}
	return [17]transposeFunc{2: transpose2, 4: transpose4, 8: transpose8, 16: transpose16}[size]
}

func tunedScan(b []byte, width int, pattern uint64) (scanned int, found bool) {
	const step = 128
	if !hasAVX2 || len(b) < step {
		return 0, false
	}
	scan := [...]func(unsafe.Pointer, int, uint64) bool{2: scan2, 4: scan4, 8: scan8}[width]
	return len(b) / step * step, scan(pointer(b), len(b)/step, pattern)
}
