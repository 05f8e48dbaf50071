package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// literalsPerRound repeats the constant in unzstd/huffman.go.
const literalsPerRound = 5

// huffman writes the kernel that decodes four streams of Zstandard's literals by
// turns, since each alone would wait for its table. A stream's next bits are the
// top of a word whose lowest set bit is a marker: the zeros below it count the
// bits that are used up.
func huffman() {
	begin("decodeLiterals", "func(table *uint16, shift int, dst *byte, quarter int, src *byte, positions *[4]int, rounds int)")
	var words, ins [4]reg.GPVirtual
	positions := param("positions")
	for k := range words {
		words[k], ins[k] = build.GP64(), build.GP64()
		used := build.GP64()
		build.MOVQ(at(positions, 8*k), used)
		build.LEAQ(at(used, 7-64), ins[k])
		build.SHRQ(operand.U8(3), ins[k])
		build.ADDQ(slot("src"), ins[k])
		build.NEGL(used.As32())
		build.ANDL(operand.U8(7), used.As32())
		build.XORL(words[k].As32(), words[k].As32())
		build.BTSL(used.As32(), words[k].As32())
	}
	table, shift, out, quarter, triple := param("table"), param("shift"), param("dst"), param("quarter"), build.GP64()
	build.LEAQ(indexed(quarter, quarter, 2, 0), triple)
	outs := [...]operand.Mem{at(out, 0), indexed(out, quarter, 1, 0), indexed(out, quarter, 2, 0), indexed(out, triple, 1, 0)}

	round := loop("round")
	for k, word := range words {
		used := build.GP64()
		build.TZCNTQ(word, used)
		build.MOVL(used.As32(), word.As32())
		build.SHRL(operand.U8(3), word.As32())
		build.SUBQ(word, ins[k])
		build.ANDL(operand.U8(7), used.As32())
		build.MOVQ(at(ins[k], 0), word)
		build.ORQ(operand.U8(1), word)
		build.SHLXQ(used, word, word)
	}
	for i := range literalsPerRound {
		for k, word := range words {
			entry := build.GP64()
			build.SHRXQ(shift, word, entry)
			build.MOVWLZX(indexed(table, entry, 2, 0), entry.As32())
			build.SHLXQ(entry, word, word)
			build.SHRL(operand.U8(8), entry.As32())
			build.MOVB(entry.As8(), outs[k].Offset(i))
		}
	}
	build.ADDQ(operand.U8(literalsPerRound), out)
	build.DECQ(slot("rounds"))
	build.JNZ(round)

	positions = param("positions")
	for k, in := range ins {
		build.SUBQ(slot("src"), in)
		build.ADDQ(operand.U8(8), in)
		build.SHLQ(operand.U8(3), in)
		build.TZCNTQ(words[k], words[k])
		build.SUBQ(words[k], in)
		build.MOVQ(in, at(positions, 8*k))
	}
	build.RET()
}
