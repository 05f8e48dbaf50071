// Package kernel holds the innermost loops of the engine.
//
// Each kernel moves blocks of one size and, in the same pass, reverses the
// bytes of every word in them. A word of width 1 makes that a plain copy.
// Every kernel has a portable form in Go, which is the reference for the
// assembly that replaces it where the CPU allows; the build tag purego leaves
// the assembly out. The files kernels_* come from _generate.
//
// Kernels take bare pointers and check nothing: the caller has checked that
// every block lies in its slice. None writes to a gap between blocks.
package kernel

import "unsafe"

//go:generate go run -C _generate . -out ../kernels_amd64.s
//go:generate go run -C _generate . -out ../kernels_avx512_amd64.s -family avx512
//go:generate go run -C _generate . -out ../kernels_records_amd64.s -family records

// A GridFunc moves rows × n blocks of size bytes. Block i of row j lies at
// i*step + j*row on each side. Both counts are at least 1.
type GridFunc func(dst, src unsafe.Pointer, size, n, dstStep, srcStep, rows, dstRow, srcRow int)

// An IndexFunc moves n blocks of size bytes, at least one. On one side they lie
// at the displacements that displs points to, and on the other side by side.
// Both pointers are to the first block, whatever its displacement.
type IndexFunc func(dst, src unsafe.Pointer, size, n int, displs *int32)

// A Set is the kernels for blocks of one size and word width.
type Set struct {
	Grid    GridFunc
	Gather  IndexFunc // src has the displacements
	Scatter IndexFunc // dst has them
}

// For returns the best kernels for blocks of size bytes, which is a positive
// multiple of width. The width is 1, 2, 4, 8 or 16.
func For(size int64, width int) *Set {
	if s := tuned(size, width); s != nil {
		return s
	}
	return portable(size, width)
}

// Uncached returns a kernel for blocks of MinUncached bytes or more whose stores
// go past the cache, where the CPU has such stores. It is the faster one for a
// copy that would not stay in the cache anyway.
func Uncached(width int) GridFunc {
	if k := tunedUncached(width); k != nil {
		return k
	}
	return For(MinUncached, width).Grid
}

// MinUncached is the least block size for [Uncached].
const MinUncached = 1024

// Fetching returns a kernel that, where the CPU and the size allow, fetches each
// block's destination some blocks early. It is the faster one for rows that lie
// apart in main memory, each too short for the processor to see a stream in it.
func Fetching(size int64, width int) GridFunc {
	if k := tunedFetching(size, width); k != nil {
		return k
	}
	return For(size, width).Grid
}

// Move copies src to the start of dst and reverses each word. The two do not
// overlap.
func Move(dst, src []byte, width int) {
	if len(src) > 0 {
		_ = dst[len(src)-1]
		MoveAt(pointer(dst), pointer(src), len(src), width)
	}
}

// MoveUncached copies src to the start of dst with the kernel of [Uncached].
func MoveUncached(dst, src []byte) {
	if len(src) < MinUncached {
		Move(dst, src, 1)
		return
	}
	_ = dst[len(src)-1]
	Uncached(1)(pointer(dst), pointer(src), len(src), 1, 0, 0, 1, 0, 0)
}

// MoveAt is Move for one block of size bytes, at least one word.
func MoveAt(dst, src unsafe.Pointer, size, width int) {
	if width == 1 {
		copy(bytesAt(dst, size), bytesAt(src, size))
		return
	}
	For(int64(size), width).Grid(dst, src, size, 1, 0, 0, 1, 0, 0)
}

func pointer(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }
