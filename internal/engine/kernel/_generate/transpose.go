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
	// avo's allocator would reach for registers that only AVX-512 has.
	mask, spare := reg.Y15, reg.Y14
	build.VBROADCASTI128(at(param("mask"), 0), mask)
	dstColumn, srcColumn, across := param("dst"), param("src"), param("across")
	to, from := newStrider("dstRow"), newStrider("srcRow")
	column := loop("column")
	dst, src, down := clone(dstColumn), clone(srcColumn), param("down")
	build.Label("tile")
	v := []reg.VecPhysical{reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7}[:side]
	rows(from, src, 2*side, func(k int, row operand.Mem) {
		if k < side {
			build.VMOVDQU(row, v[k].AsX())
		} else {
			build.VINSERTI128(operand.U8(1), row, v[k-side], v[k-side])
		}
	})
	from.advance(src, min(2*side, 4))
	for step := 1; step < side; step *= 2 {
		v, spare = interleave(v, spare, size)
	}
	first := dst
	if side > 4 {
		first = clone(dst)
	}
	rows(to, first, side, func(k int, row operand.Mem) {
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

// rows visits n rows from p on, and moves p to the last four of them.
func rows(s strider, p reg.Register, n int, visit func(k int, row operand.Mem)) {
	for k := range n {
		if k > 0 && k%4 == 0 {
			s.advance(p, 4)
		}
		visit(k, s.block(p, k%4))
	}
}

// interleave is a perfect shuffle of the blocks in each lane. Done log n times
// to n registers, it transposes them.
func interleave(v []reg.VecPhysical, spare reg.VecPhysical, size int) (out []reg.VecPhysical, free reg.VecPhysical) {
	low := map[int]func(...operand.Op){2: build.VPUNPCKLWD, 4: build.VPUNPCKLDQ, 8: build.VPUNPCKLQDQ}[size]
	high := map[int]func(...operand.Op){2: build.VPUNPCKHWD, 4: build.VPUNPCKHDQ, 8: build.VPUNPCKHQDQ}[size]
	for k, a := range v[:len(v)/2] {
		b := v[k+len(v)/2]
		high(b, a, spare)
		low(b, a, a)
		out, spare = append(out, a, spare), b
	}
	return out, spare
}
