package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A matchCopier copies matches of any length and distance.
type matchCopier struct{ patterns operand.Mem }

// newMatchCopier makes a table with two vectors for each distance below 16: the
// shuffle that repeats so many bytes, and how far its whole repeats reach.
func newMatchCopier() matchCopier {
	return matchCopier{table("patterns", 16*32, func(i int) int {
		distance, place := max(i/32, 1), i%32
		switch {
		case place < 16:
			return place % distance
		case place == 16:
			return 16 - 16%distance
		}
		return 0
	})}
}

// copy advances out past a match, and goes to done. It may read and write 15
// bytes past the match, and changes distance and length.
func (m matchCopier) copy(out, distance, length reg.GPVirtual, done operand.LabelRef) {
	from, v := build.GP64(), build.XMM()
	end := length
	build.ADDQ(out, end)
	build.MOVQ(out, from)
	build.SUBQ(distance, from)
	build.CMPQ(distance, operand.U8(16))
	build.JB(operand.LabelRef("near"))

	build.Label("far")
	build.VMOVDQU(at(from, 0), v)
	build.VMOVDQU(v, at(out, 0))
	build.ADDQ(operand.U8(16), from)
	build.ADDQ(operand.U8(16), out)
	build.CMPQ(out, end)
	build.JB(operand.LabelRef("far"))
	build.MOVQ(end, out)
	build.JMP(done)

	build.Label("near")
	build.VMOVDQU(at(from, 0), v)
	build.LEAQ(m.patterns, from)
	build.SHLQ(operand.U8(5), distance)
	build.VPSHUFB(indexed(from, distance, 1, 0), v, v)
	build.MOVQ(indexed(from, distance, 1, 16), distance)
	build.Label("repeat")
	build.VMOVDQU(v, at(out, 0))
	build.ADDQ(distance, out)
	build.CMPQ(out, end)
	build.JB(operand.LabelRef("repeat"))
	build.MOVQ(end, out)
	build.JMP(done)
}
