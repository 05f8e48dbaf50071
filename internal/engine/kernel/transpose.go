package kernel

import (
	"math/bits"
	"unsafe"
)

// A transposeFunc transposes down × across tiles. It may fetch the part of dst
// that lies ahead bytes after the one it writes.
type transposeFunc func(dst, src unsafe.Pointer, down, across, dstRow, srcRow, ahead int, mask *[16]byte)

// A transposer is a kernel, and the bytes that its tiles have in a row of each side.
type transposer struct {
	run      transposeFunc
	dst, src int
	// rowsAhead is how early it fetches its destination.
	rowsAhead int
}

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
	plain := func(row, col, rows, cols int) {
		if rows > 0 && cols > 0 {
			For(int64(size), width).Grid(unsafe.Add(dst, col*dstRow+row*size), unsafe.Add(src, row*srcRow+col*size), size, rows, size, srcRow, cols, dstRow, size)
		}
	}
	tiles := tunedTranspose(int64(size), dstRow)
	if tiles.run == nil {
		plain(0, 0, rows, cols)
		return
	}
	// All these sizes are powers of two, and a division takes as long as a small tile.
	log := func(n int) int { return bits.TrailingZeros(uint(n)) }
	down, across := rows*size>>log(tiles.dst), cols*size>>log(tiles.src)
	if down > 0 && across > 0 {
		tiles.run(dst, src, down, across, dstRow, srcRow, tiles.rowsAhead*dstRow, reversal(width))
	}
	doneRows, doneCols := down*tiles.dst>>log(size), across*tiles.src>>log(size)
	plain(doneRows, 0, rows-doneRows, doneCols)
	plain(0, doneCols, rows, cols-doneCols)
}
