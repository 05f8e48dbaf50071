package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const transposeSignature = "func(dst, src unsafe.Pointer, down, across, dstRow, srcRow, ahead int, mask *[16]byte)"

// transpose writes the kernel that transposes blocks of one size in registers,
// in tiles that are 16 bytes wide in src and 32 in dst. Four tiles fill two cache
// lines of each row of dst, and fetch those that lie ahead bytes further on.
func transpose(size int) {
	begin(fmt.Sprint("transpose", size), transposeSignature)
	t := transposer{size: size, side: 16 / size, to: newStrider("dstRow"), from: newStrider("srcRow")}
	build.VBROADCASTI128(at(param("mask"), 0), transposeMask)
	dstColumn, srcColumn, across := param("dst"), param("src"), param("across")
	build.Label("column")
	dst, src := clone(dstColumn), clone(srcColumn)
	unrolled("tile", param("down"), func(times int) {
		if times > 1 {
			later := param("ahead")
			build.ADDQ(dst, later)
			rows(t.to, later, t.side, func(_ int, row operand.Mem) {
				build.PREFETCHT1(row)
				build.PREFETCHT1(row.Offset(64))
			})
		}
		for k := range times {
			t.tile(dst, 32*k, src)
		}
		build.ADDQ(operand.U32(32*times), dst)
	})
	build.ADDQ(operand.U8(16), srcColumn)
	t.to.advance(dstColumn, t.side)
	build.DECQ(across)
	build.JNZ(operand.LabelRef("column"))
	build.VZEROUPPER()
	build.RET()
}

// The vectors are named, since avo's allocator would reach for those that only AVX-512 has.
var transposeMask, transposeSpare = reg.Y15, reg.Y14

type transposer struct {
	size, side int // of a block in bytes, and of a lane in blocks
	to, from   strider
}

// tile moves one to an offset from dst, and advances src past it.
func (t transposer) tile(dst reg.Register, offset int, src reg.Register) {
	v, spare := []reg.VecPhysical{reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7}[:t.side], transposeSpare
	rows(t.from, src, 2*t.side, func(k int, row operand.Mem) {
		if k < t.side {
			build.VMOVDQU(row, v[k].AsX())
		} else {
			build.VINSERTI128(operand.U8(1), row, v[k-t.side], v[k-t.side])
		}
	})
	t.from.advance(src, min(2*t.side, 4))
	for step := 1; step < t.side; step *= 2 {
		v, spare = interleave(v, spare, t.size)
	}
	if t.side > 4 {
		dst = clone(dst)
	}
	rows(t.to, dst, t.side, func(k int, row operand.Mem) {
		build.VPSHUFB(transposeMask, v[k], v[k])
		build.VMOVDQU(v[k], row.Offset(offset))
	})
}

// transposeWide writes the kernel for blocks of 16 bytes whose tiles are a cache
// line wide on both sides. It fetches nothing ahead.
func transposeWide() {
	begin("transposeWide16", transposeSignature)
	mask, to, from := build.ZMM(), newStrider("dstRow"), newStrider("srcRow")
	build.VBROADCASTI32X4(at(param("mask"), 0), mask)
	dstColumn, srcColumn, across := param("dst"), param("src"), param("across")
	build.Label("column")
	dst, src, down := clone(dstColumn), clone(srcColumn), param("down")
	tile := loop("tile")
	var v [4]reg.Register
	for k := range v {
		v[k] = build.ZMM()
		build.VMOVDQU64(from.block(src, k), v[k])
	}
	for range 2 { // Each round parts the even lanes from the odd ones.
		var next [len(v)]reg.Register
		for k := range next {
			next[k] = build.ZMM()
			build.VSHUFI64X2([...]operand.U8{0x88, 0xdd}[k/2], v[k%2*2+1], v[k%2*2], next[k])
		}
		v = next
	}
	for k, row := range v {
		build.VPSHUFB(mask, row, row)
		build.VMOVDQU64(row, to.block(dst, k))
	}
	from.advance(src, 4)
	build.ADDQ(operand.U8(64), dst)
	build.DECQ(down)
	build.JNZ(tile)
	build.ADDQ(operand.U8(64), srcColumn)
	to.advance(dstColumn, 4)
	build.DECQ(across)
	build.JNZ(operand.LabelRef("column"))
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
