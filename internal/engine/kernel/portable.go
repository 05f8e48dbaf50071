package kernel

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// portable returns kernels in Go. Single words have loops of their own, since a
// call for each block would cost several times the move.
func portable(size int64, width int) *Set {
	if width == 1 && size <= 32 && size&(size-1) == 0 {
		return &fixedSets[bits.TrailingZeros64(uint64(size))]
	}
	if size == int64(width) && width <= 8 {
		return &wordSets[bits.TrailingZeros(uint(width))]
	}
	return &anySets[bits.TrailingZeros(uint(width))]
}

var (
	fixedSets = [...]Set{fixed[[1]byte](), fixed[[2]byte](), fixed[[4]byte](), fixed[[8]byte](), fixed[[16]byte](), fixed[[32]byte]()}
	wordSets  = [...]Set{1: word[[2]byte](), 2: word[[4]byte](), 3: word[[8]byte]()}
	anySets   = [...]Set{anySize(1), anySize(2), anySize(4), anySize(8), anySize(16)}
)

// fixed returns the kernels that copy blocks as values of the array type B.
func fixed[B any]() Set {
	return Set{
		Grid: func(dst, src unsafe.Pointer, _, n, dstStep, srcStep, rows, dstRow, srcRow int) {
			for j := range rows {
				d, s := unsafe.Add(dst, j*dstRow), unsafe.Add(src, j*srcRow)
				for i := range n {
					*(*B)(unsafe.Add(d, i*dstStep)) = *(*B)(unsafe.Add(s, i*srcStep))
				}
			}
		},
		Gather: func(dst, src unsafe.Pointer, size, n int, displs *int32) {
			for i, disp := range unsafe.Slice(displs, n) {
				*(*B)(unsafe.Add(dst, i*size)) = *(*B)(unsafe.Add(src, int(disp)-int(*displs)))
			}
		},
		Scatter: func(dst, src unsafe.Pointer, size, n int, displs *int32) {
			for i, disp := range unsafe.Slice(displs, n) {
				*(*B)(unsafe.Add(dst, int(disp)-int(*displs))) = *(*B)(unsafe.Add(src, i*size))
			}
		},
	}
}

// word returns the kernels for blocks that are one word, of the size of B.
func word[B any]() Set {
	s := anySize(int(unsafe.Sizeof(*new(B))))
	s.Grid = func(dst, src unsafe.Pointer, _, n, dstStep, srcStep, rows, dstRow, srcRow int) {
		for j := range rows {
			d, s := unsafe.Add(dst, j*dstRow), unsafe.Add(src, j*srcRow)
			for i := range n {
				switch to, from := unsafe.Add(d, i*dstStep), unsafe.Add(s, i*srcStep); unsafe.Sizeof(*new(B)) {
				case 2:
					binary.BigEndian.PutUint16((*[2]byte)(to)[:], binary.LittleEndian.Uint16((*[2]byte)(from)[:]))
				case 4:
					binary.BigEndian.PutUint32((*[4]byte)(to)[:], binary.LittleEndian.Uint32((*[4]byte)(from)[:]))
				default:
					binary.BigEndian.PutUint64((*[8]byte)(to)[:], binary.LittleEndian.Uint64((*[8]byte)(from)[:]))
				}
			}
		}
	}
	return s
}

func anySize(width int) Set {
	return blockwise(func(dst, src unsafe.Pointer, size int) { reverse(bytesAt(dst, size), bytesAt(src, size), width) })
}

// blockwise returns kernels that call move for each block.
func blockwise(move func(dst, src unsafe.Pointer, size int)) Set {
	return Set{
		Grid: func(dst, src unsafe.Pointer, size, n, dstStep, srcStep, rows, dstRow, srcRow int) {
			for j := range rows {
				for i := range n {
					move(unsafe.Add(dst, j*dstRow+i*dstStep), unsafe.Add(src, j*srcRow+i*srcStep), size)
				}
			}
		},
		Gather: func(dst, src unsafe.Pointer, size, n int, displs *int32) {
			for i, disp := range unsafe.Slice(displs, n) {
				move(unsafe.Add(dst, i*size), unsafe.Add(src, int(disp)-int(*displs)), size)
			}
		},
		Scatter: func(dst, src unsafe.Pointer, size, n int, displs *int32) {
			for i, disp := range unsafe.Slice(displs, n) {
				move(unsafe.Add(dst, int(disp)-int(*displs)), unsafe.Add(src, i*size), size)
			}
		},
	}
}

// reverse copies src to dst, which is as long, and reverses each word.
func reverse(dst, src []byte, width int) {
	big, little := binary.BigEndian, binary.LittleEndian
	switch width {
	case 1:
		copy(dst, src)
	case 2:
		for ; len(src) >= 2 && len(dst) >= 2; dst, src = dst[2:], src[2:] {
			big.PutUint16(dst, little.Uint16(src))
		}
	case 4:
		for ; len(src) >= 4 && len(dst) >= 4; dst, src = dst[4:], src[4:] {
			big.PutUint32(dst, little.Uint32(src))
		}
	case 8:
		for ; len(src) >= 8 && len(dst) >= 8; dst, src = dst[8:], src[8:] {
			big.PutUint64(dst, little.Uint64(src))
		}
	default:
		for ; len(src) >= 16 && len(dst) >= 16; dst, src = dst[16:], src[16:] {
			big.PutUint64(dst, little.Uint64(src[8:]))
			big.PutUint64(dst[8:], little.Uint64(src))
		}
	}
}
