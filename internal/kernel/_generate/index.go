package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// index writes a kernel.IndexFunc of a class: "gather" or "scatter".
func (b block) index(direction string) {
	begin(direction+b.name(), "func(dst, src unsafe.Pointer, size, n int, displs *int32)")
	b.setUp()
	dense, listed := param("dst"), param("src")
	order := func(inDense, inList operand.Mem) (dst, src operand.Mem) { return inDense, inList }
	if direction == "scatter" {
		dense, listed = listed, dense
		order = func(inDense, inList operand.Mem) (dst, src operand.Mem) { return inList, inDense }
	}
	n, displs := param("n"), param("displs")
	next := func(k int) reg.Register {
		disp := build.GP64()
		build.MOVLQSX(at(displs, 4*k), disp)
		return disp
	}
	build.SUBQ(next(0), listed)
	switch {
	case b.head == 0:
		build.Label("block")
		p := next(0)
		build.ADDQ(listed, p)
		dst, src := order(at(dense, 0), at(p, 0))
		b.moveLong(dst.Base, src.Base)
		build.ADDQ(slot("size"), dense)
		build.ADDQ(operand.U8(4), displs)
		build.DECQ(n)
		build.JNZ(operand.LabelRef("block"))
	case b.tail == 0:
		unrolled(n, func(times int) {
			for k := range times {
				dst, src := order(at(dense, k*b.head), indexed(listed, next(k), 1))
				b.move(b.head, dst, src)
			}
			build.ADDQ(operand.U32(times*b.head), dense)
			build.ADDQ(operand.U8(4*times), displs)
		})
	default:
		sizes, denseTail, listedTail := newStrider("size"), b.tailOf(dense), b.tailOf(listed)
		unrolled(n, func(times int) {
			for k := range times {
				disp := next(k)
				dst, src := order(sizes.block(dense, k), indexed(listed, disp, 1))
				b.move(b.head, dst, src)
				dst, src = order(sizes.block(denseTail, k), indexed(listedTail, disp, 1))
				b.move(b.tail, dst, src)
			}
			sizes.advance(dense, times)
			sizes.advance(denseTail, times)
			build.ADDQ(operand.U8(4*times), displs)
		})
	}
	b.finish()
}
