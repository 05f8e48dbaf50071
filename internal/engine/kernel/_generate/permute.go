package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These follow the kernel package's permutation type.
const (
	shufflesAt = 64 * maxWindows
	masksAt    = shufflesAt + 64*maxWindows
	windowsAt  = masksAt + 8*maxWindows
	packedAt   = windowsAt + 8*maxWindows
	lastLoadAt = packedAt + 8

	permuteSignature = "func(layout, packed unsafe.Pointer, layoutStep, packedStep, layoutLast, packedLast, rows, layoutRow, packedRow int, table unsafe.Pointer)"
)

// A permuter puts the bytes of a vector in a new order.
type permuter string

const (
	byBytes permuter = "Bytes"
	// byDwords needs no VBMI. It brings the right 4-byte words into each lane, and
	// then shuffles within the lanes.
	byDwords permuter = "Dwords"
)

func (p permuter) permute(operands ...operand.Op) {
	if p == byBytes {
		build.VPERMB(operands...)
	} else {
		build.VPERMD(operands...)
	}
}

// finisher returns the step that follows the permutes into a vector.
func (p permuter) finisher(table reg.Register, window int) func(v reg.Register) {
	if p == byBytes {
		return func(reg.Register) {}
	}
	shuffle := build.ZMM()
	build.VMOVDQU64(at(table, shufflesAt+64*window), shuffle)
	return func(v reg.Register) { build.VPSHUFB(shuffle, v, v) }
}

func loadMask(table reg.Register, offset int) reg.Register {
	k := build.K()
	build.KMOVQ(at(table, offset), k)
	return k
}

func loadIndex(table reg.Register, window int) reg.Register {
	index := build.ZMM()
	build.VMOVDQU64(at(table, 64*window), index)
	return index
}

// gathering writes the kernel that merges n windows of a layout into one
// store. Only the last window can reach past the period, so only its load has a mask.
func (p permuter) gathering(n int) {
	begin(fmt.Sprint("gather", p, n), permuteSignature)
	table := param("table")
	index, packedMask, lastMask := loadIndex(table, 0), loadMask(table, packedAt), loadMask(table, lastLoadAt)
	masks, finish := make([]reg.Register, n-1), p.finisher(table, 0)
	for k := range masks {
		masks[k] = loadMask(table, masksAt+8*k)
	}
	periods(table, n, func(windows []operand.Mem, packed operand.Mem) {
		v := build.ZMM()
		build.VMOVDQU8_Z(windows[n-1], lastMask, v)
		p.permute(v, index, v)
		for k, mask := range masks {
			p.permute(windows[k], index, mask, v)
		}
		finish(v)
		build.VMOVDQU8(v, packedMask, packed)
	})
}

// scattering writes the kernel that deals one load out to n windows of a
// layout. The masks keep the stores off the gaps.
func (p permuter) scattering(n int) {
	begin(fmt.Sprint("scatter", p, n), permuteSignature)
	table := param("table")
	packedMask := loadMask(table, packedAt)
	indices, masks, finish := make([]reg.Register, n), make([]reg.Register, n), make([]func(reg.Register), n)
	for k := range n {
		indices[k], masks[k], finish[k] = loadIndex(table, k), loadMask(table, masksAt+8*k), p.finisher(table, k)
	}
	periods(table, n, func(windows []operand.Mem, packed operand.Mem) {
		v := build.ZMM()
		build.VMOVDQU8_Z(packed, packedMask, v)
		for k, window := range windows {
			dealt := build.ZMM()
			p.permute(v, indices[k], dealt)
			finish[k](dealt)
			build.VMOVDQU8(dealt, masks[k], window)
		}
	})
}

// periods runs move for each period of each row, and returns from the kernel.
// The last period ends with the row, and so may overlap the one before it.
func periods(table reg.Register, n int, move func(windows []operand.Mem, packed operand.Mem)) {
	layout, packed, end := build.GP64(), build.GP64(), build.GP64()
	windows := make([]operand.Mem, n)
	for k := range windows {
		offset := build.GP64()
		build.MOVQ(at(table, windowsAt+8*k), offset)
		windows[k] = indexed(layout, offset, 1)
	}
	layoutStep, packedStep := param("layoutStep"), param("packedStep")
	rowLayout, rowPacked := param("layout"), param("packed")
	build.Label("row")
	build.MOVQ(rowLayout, layout)
	build.MOVQ(rowPacked, packed)
	build.MOVQ(rowPacked, end)
	build.ADDQ(slot("packedLast"), end)
	again := loop("period")
	move(windows, at(packed, 0))
	build.ADDQ(layoutStep, layout)
	build.ADDQ(packedStep, packed)
	build.CMPQ(packed, end)
	build.JCS(again)
	build.MOVQ(rowLayout, layout)
	build.ADDQ(slot("layoutLast"), layout)
	move(windows, at(end, 0))
	build.ADDQ(slot("layoutRow"), rowLayout)
	build.ADDQ(slot("packedRow"), rowPacked)
	build.DECQ(slot("rows"))
	build.JNZ(operand.LabelRef("row"))
	build.VZEROUPPER()
	build.RET()
}
