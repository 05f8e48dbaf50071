package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose writes the kernel that transposes blocks of one size in registers,
// in tiles that are 16 bytes wide in src and 32 in dst.
func transpose(size int) {
	begin(fmt.Sprint("transpose", size), "func(dst, src unsafe.Pointer, down, across, dstRow, srcRow int, mask *[16]byte)")
	side := 16 / size
	mask := build.YMM()
	build.VBROADCASTI128(at(param("mask"), 0), mask)
	dstColumn, srcColumn, across := param("dst"), param("src"), param("across")
	to, from := newStrider("dstRow"), newStrider("srcRow")
	column := loop("column")
	dst, src, down := clone(dstColumn), clone(srcColumn), param("down")
	build.Label("tile")
	v := make([]reg.VecVirtual, side)
	rows(from, src, side, func(k int, row operand.Mem) {
		v[k] = build.YMM()
		build.VMOVDQU(row, v[k].AsX())
	})
	rows(from, src, side, func(k int, row operand.Mem) { build.VINSERTI128(operand.U8(1), row, v[k], v[k]) })
	for step := 1; step < side; step *= 2 {
		v = interleave(v, size)
	}
	rows(to, clone(dst), side, func(k int, row operand.Mem) {
		build.VPSHUFB(mask, v[k], v[k])
		build.VMOVDQU(v[k], row)
	})
	build.ADDQ(operand.U8(32), dst)
	build.DECQ(down)
	build.JNZ(operand.LabelRef("tile"))
	build.ADDQ(operand.U8(16), srcColumn)
	to.advance(dstColumn, side)
	build.DECQ(across)
	build.JNZ(column)
	build.VZEROUPPER()
	build.RET()
}

// rows visits n rows from p on, and moves p past them.
func rows(s strider, p reg.Register, n int, visit func(k int, row operand.Mem)) {
	for k := range n {
		if visit(k, s.block(p, k%4)); k%4 == 3 || k == n-1 {
			s.advance(p, k%4+1)
		}
	}
}

// interleave is a perfect shuffle of the blocks in each lane. Done log n times
// to n registers, it transposes them.
func interleave(v []reg.VecVirtual, size int) []reg.VecVirtual {
	low := map[int]func(...operand.Op){2: build.VPUNPCKLWD, 4: build.VPUNPCKLDQ, 8: build.VPUNPCKLQDQ}[size]
	high := map[int]func(...operand.Op){2: build.VPUNPCKHWD, 4: build.VPUNPCKHDQ, 8: build.VPUNPCKHQDQ}[size]
	var out []reg.VecVirtual
	for k, a := range v[:len(v)/2] {
		b, hi := v[k+len(v)/2], build.YMM()
		high(b, a, hi)
		low(b, a, a)
		out = append(out, a, hi)
	}
	return out
}
