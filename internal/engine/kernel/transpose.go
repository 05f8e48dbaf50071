package kernel

import (
	"math/bits"
	"unsafe"
)

// A transposeFunc transposes down × across tiles, each 16 bytes wide in src and 32 in dst.
type transposeFunc func(dst, src unsafe.Pointer, down, across, dstRow, srcRow int, mask *[16]byte)

var reversals = func() (masks [5][16]byte) {
	for log := range masks {
		for i := range masks[log] {
			masks[log][i] = byte(i ^ (1<<log - 1))
		}
	}
	return masks
}()

// reversal returns the shuffle that reverses the words of a width.
func reversal(width int) *[16]byte { return &reversals[bits.TrailingZeros(uint(width))] }

// Transpose moves a matrix of rows × cols blocks, whose rows lie srcRow bytes
// apart, so that each column becomes a row of dst. Those lie dstRow apart.
func Transpose(dst, src unsafe.Pointer, size, width, rows, cols, dstRow, srcRow int) {
	grid := For(int64(size), width).Grid
	plain := func(row, col, rows, cols int) {
		if rows > 0 && cols > 0 {
			grid(unsafe.Add(dst, col*dstRow+row*size), unsafe.Add(src, row*srcRow+col*size), size, rows, size, srcRow, cols, dstRow, size)
		}
	}
	tiles := tunedTranspose(int64(size))
	if tiles == nil {
		plain(0, 0, rows, cols)
		return
	}
	down, across := rows*size/32, cols*size/16
	if down > 0 && across > 0 {
		tiles(dst, src, down, across, dstRow, srcRow, reversal(width))
	}
	doneRows, doneCols := down*32/size, across*16/size
	plain(doneRows, 0, rows-doneRows, doneCols)
	plain(0, doneCols, rows, cols-doneCols)
}
