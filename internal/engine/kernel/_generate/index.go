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
	if b.head == 0 {
		build.Label("block")
		p := next(0)
		build.ADDQ(listed, p)
		dst, src := order(at(dense, 0), at(p, 0))
		b.moveLong(dst.Base, src.Base)
		build.ADDQ(slot("size"), dense)
		build.ADDQ(operand.U8(4), displs)
		build.DECQ(n)
		build.JNZ(operand.LabelRef("block"))
		b.finish()
		return
	}
	var sizes strider
	var denseTail, listedTail reg.Register
	if b.tail > 0 {
		sizes, denseTail, listedTail = newStrider("size"), b.tailOf(dense), b.tailOf(listed)
	}
	move := func(n int, inDense, inList operand.Mem) {
		dst, src := order(inDense, inList)
		b.move(n, dst, src)
	}
	body := func(times int) {
		paired := 0
		for ; b.pairs() && direction == "gather" && paired+2 <= times; paired += 2 {
			b.joinPair(at(dense, paired*b.head), indexed(listed, next(paired), 1), indexed(listed, next(paired+1), 1))
		}
		for k := paired; k < times; k++ {
			if disp := next(k); b.tail == 0 {
				move(b.head, at(dense, k*b.head), indexed(listed, disp, 1))
			} else {
				move(b.head, sizes.block(dense, k), indexed(listed, disp, 1))
				move(b.tail, sizes.block(denseTail, k), indexed(listedTail, disp, 1))
			}
		}
		if b.tail == 0 {
			build.ADDQ(operand.U32(times*b.head), dense)
		} else {
			sizes.advance(dense, times)
			sizes.advance(denseTail, times)
		}
		build.ADDQ(operand.U8(4*times), displs)
	}
	prefetching(n, func() {
		build.PREFETCHT0(indexed(listed, next(lookAhead), 1))
		body(1)
	})
	unrolled("block", n, body)
	b.finish()
}

// No hardware prefetcher can follow a list, so a list too long for its blocks to
// be in L1 fetches them ahead.
const (
	longList  = 4096
	lookAhead = 96
)

// prefetching runs body for all but the last lookAhead blocks of a long list.
func prefetching(n reg.Register, body func()) {
	build.CMPQ(n, operand.U32(longList))
	build.JLT(operand.LabelRef("near"))
	again := loop("far")
	body()
	build.DECQ(n)
	build.CMPQ(n, operand.U8(lookAhead))
	build.JGT(again)
	build.Label("near")
}
