//go:build amd64 && !purego

package kernel

import (
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The early processors with AVX-512 lack VBMI, and slow their clock a little for
// wide vectors. They use those only for permutes, which gain far more than that.
var (
	hasAVX2   = cpu.X86.HasAVX2
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512BW
	hasVBMI   = hasAVX512 && cpu.X86.HasAVX512VBMI
)

// A class is the kernels for the sizes above those of the class before it.
type class struct {
	width int
	limit int64
	set   Set
}

// longBlock is the least size of the last class of each width.
const longBlock = 129

// wideBlock is the least size at which vectors of 64 bytes are faster, on Zen 5.
const wideBlock = 512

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
	if hasVBMI && size >= wideBlock {
		return &wideLong[bits.TrailingZeros(uint(width))]
	}
	return bySize[bits.TrailingZeros(uint(width))][min(size, longBlock)]
}

func tunedUncached(width int) GridFunc {
	if !hasAVX2 {
		return nil
	}
	return [17]GridFunc{1: gridCopyUncached, 2: gridSwap2xUncached, 4: gridSwap4xUncached, 8: gridSwap8xUncached}[width]
}

func tunedFetching(size int64, width int) GridFunc {
	if !hasAVX2 || size < longBlock {
		return nil
	}
	return [17]GridFunc{1: gridCopyFetching, 2: gridSwap2xFetching, 4: gridSwap4xFetching, 8: gridSwap8xFetching}[width]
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

// permuteUnit returns the bytes of the least unit that a permute moves between
// lanes, or 0 if there are no permutes.
func permuteUnit() int {
	switch {
	case hasVBMI:
		return 1
	case hasAVX512:
		return dwordSize
	}
	return 0
}

func tunedPermute(windows int, unpack bool) permuteFunc {
	switch {
	case hasVBMI && unpack:
		return [...]permuteFunc{scatterBytes1, scatterBytes2, scatterBytes3, scatterBytes4}[windows-1]
	case hasVBMI:
		return [...]permuteFunc{gatherBytes1, gatherBytes2, gatherBytes3, gatherBytes4}[windows-1]
	case unpack:
		return [...]permuteFunc{scatterDwords1, scatterDwords2, scatterDwords3, scatterDwords4}[windows-1]
	}
	return [...]permuteFunc{gatherDwords1, gatherDwords2, gatherDwords3, gatherDwords4}[windows-1]
}

func tunedRecord(sizes [maxMoves]uint8, swap bool) recordFunc {
	switch {
	case !hasAVX2:
		return nil
	case swap:
		return recordKernels[sizes][1]
	}
	return recordKernels[sizes][0]
}

func tunedTranspose(size int64, dstRow int) transposer {
	// Rows that lie whole pages apart share a set of the cache, and are then faster one at a time.
	const page = 4096
	switch {
	case !hasAVX2 || size > 16:
		return transposer{}
	case hasVBMI && size == 16 && dstRow%page != 0:
		return transposer{run: transposeWide16, dst: wideSize, src: wideSize}
	}
	t := transposer{run: [17]transposeFunc{2: transpose2, 4: transpose4, 8: transpose8, 16: transpose16}[size], dst: 32, src: 16}
	if hasAVX512 && !hasVBMI {
		// This is for the Xeons of Skylake's design, whose stores wait in turn for a
		// slow last cache. On Zen 5 it would cost up to a fifth.
		t.rowsAhead = 8
	}
	return t
}

func tunedScan(b []byte, width int, pattern uint64) (scanned int, found bool) {
	const step = 128
	if !hasAVX2 || len(b) < step {
		return 0, false
	}
	scan := [...]func(unsafe.Pointer, int, uint64) bool{2: scan2, 4: scan4, 8: scan8}[width]
	return len(b) / step * step, scan(pointer(b), len(b)/step, pattern)
}
