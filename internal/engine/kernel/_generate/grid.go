package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A strider addresses up to four blocks at equal steps from a pointer.
type strider struct{ step, triple reg.Register }

func newStrider(name string) strider {
	s := strider{param(name), build.GP64()}
	build.LEAQ(indexed(s.step, s.step, 2), s.triple)
	return s
}

func (s strider) block(p reg.Register, k int) operand.Mem {
	return [...]operand.Mem{at(p, 0), indexed(p, s.step, 1), indexed(p, s.step, 2), indexed(p, s.triple, 1)}[k]
}

func (s strider) advance(p reg.Register, blocks int) {
	build.LEAQ(indexed(p, s.step, uint8(blocks)), p)
}

// grid writes the kernel.GridFunc of a class.
func (b block) grid() {
	params := "dst, src unsafe.Pointer, size, n, dstStep, srcStep, rows, dstRow, srcRow int"
	if b.replacing {
		params += ", replacer unsafe.Pointer"
	}
	begin("grid"+b.name(), "func("+params+")")
	b.setUp()
	to, from := newStrider("dstStep"), newStrider("srcStep")
	rowDst, rowSrc := param("dst"), param("src")
	build.Label("row")
	dst, src, n := clone(rowDst), clone(rowSrc), param("n")
	if b.head == 0 {
		build.Label("block")
		b.moveLong(dst, src)
		to.advance(dst, 1)
		from.advance(src, 1)
		build.DECQ(n)
		build.JNZ(operand.LabelRef("block"))
	} else {
		b.row(dst, src, n, to, from)
	}
	build.ADDQ(slot("dstRow"), rowDst)
	build.ADDQ(slot("srcRow"), rowSrc)
	build.DECQ(slot("rows"))
	build.JNZ(operand.LabelRef("row"))
	b.finish()
}

func (b block) row(dst, src, n reg.Register, to, from strider) {
	type piece struct {
		size     int
		dst, src reg.Register
	}
	pieces := []piece{{b.head, dst, src}}
	if b.tail > 0 {
		pieces = append(pieces, piece{b.tail, b.tailOf(dst), b.tailOf(src)})
	}
	advance := func(times int) {
		for _, p := range pieces {
			to.advance(p.dst, times)
			from.advance(p.src, times)
		}
	}
	if b.pairs() {
		b.pairedRow("packing", n, to.step, func(k int) {
			b.joinPair(at(dst, k*b.head), from.block(src, k), from.block(src, k+1))
		}, advance)
		b.pairedRow("unpacking", n, from.step, func(k int) {
			b.splitPair(to.block(dst, k), to.block(dst, k+1), at(src, k*b.head))
		}, advance)
	}
	unrolled("block", n, func(times int) {
		for k := range times {
			for _, p := range pieces {
				b.move(p.size, to.block(p.dst, k), from.block(p.src, k))
			}
		}
		advance(times)
	})
}

// pairedRow moves two pairs of blocks at a time, if one side's step leaves no gaps.
// It leaves the rest in n.
func (b block) pairedRow(name string, n, step reg.Register, movePair func(first int), advance func(times int)) {
	build.CMPQ(step, operand.U8(b.head))
	build.JNE(operand.LabelRef(name + "Done"))
	build.JMP(operand.LabelRef(name + "More"))
	pairs := loop(name)
	movePair(0)
	movePair(2)
	advance(4)
	build.Label(name + "More")
	build.SUBQ(operand.U8(4), n)
	build.JGE(pairs)
	build.ADDQ(operand.U8(4), n)
	build.Label(name + "Done")
}
