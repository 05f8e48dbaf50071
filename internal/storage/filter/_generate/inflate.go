package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These repeat the layout of the type tables in inflate/tables.go.
const (
	tokenCount      = 1 << 12
	distanceMask    = 1<<9 - 1
	tokensOffset    = tokenCount
	distancesOffset = tokensOffset + 4*tokenCount
	literalFlag     = 0x40
	windowSize      = 32 << 10
)

// An inflater holds the registers of the loop that decodes a block's symbols.
//
// Numeric data alternates between literals and short matches with no pattern, so
// a branch between them is often mispredicted. The loop has none: every token is
// a copy of 16 bytes, from the output or from the table's own entry. What limits
// it is one chain: mask the bits, load the token's width, and shift.
type inflater struct {
	tables, indexBits reg.GPVirtual
	in, out           reg.GPVirtual
	// Only the low six bits of count mean anything.
	bits, count reg.GPVirtual
	// index is the next token's, and step its byte of width and flags.
	index, step reg.GPVirtual
}

func inflate() {
	matches := newMatchCopier()
	begin("decodeTokens", "func(tables *byte, indexBits int, dst *byte, out, outLimit uintptr, src *byte, position uint64, inLimit uintptr) (newOut uintptr, newPosition uint64)")
	f := inflater{
		tables: param("tables"), indexBits: param("indexBits"), in: param("src"), out: param("out"),
		bits: build.GP64(), count: build.GP64(), index: build.GP64(), step: build.GP64(),
	}
	f.start()
	f.tokenLoop("early", true)
	f.tokenLoop("late", false)

	build.Label("slow")
	f.slowMatch(matches)

	build.Label("exit")
	build.SUBQ(slot("dst"), f.out)
	build.Store(f.out, build.ReturnIndex(0))
	build.SUBQ(slot("src"), f.in)
	build.SHLQ(operand.U8(3), f.in)
	build.ANDL(operand.U8(63), f.count.As32())
	build.SUBQ(f.count, f.in)
	build.Store(f.in, build.ReturnIndex(1))
	build.RET()
}

// start turns offsets into addresses, and fills the bits from the position.
func (f *inflater) start() {
	dst, position, skip := param("dst"), param("position"), build.GP64()
	build.ADDQ(dst, f.out)
	build.ADDQ(dst, slot("outLimit"))
	build.ADDQ(f.in, slot("inLimit"))
	build.MOVQ(position, skip)
	build.ANDL(operand.U8(7), skip.As32())
	build.SHRQ(operand.U8(3), position)
	build.SHRXQ(skip, indexed(f.in, position, 1, 0), f.bits)
	build.LEAQ(indexed(f.in, position, 1, 7), f.in)
	build.MOVL(operand.U32(56), f.count.As32())
	build.SUBL(skip.As32(), f.count.As32())

	build.Label("resume")
	build.BZHIQ(f.indexBits, f.bits, f.index)
	written := build.GP64()
	build.MOVQ(f.out, written)
	build.SUBQ(slot("dst"), written)
	build.CMPQ(written, operand.U32(windowSize))
	build.JAE(operand.LabelRef("late"))
}

// refill makes all 64 bits the input's, and counts at least 56 of them. Two
// tokens take at most 50, which leaves enough for an index before the next refill.
func (f *inflater) refill() {
	t := build.GP64()
	build.SHLXQ(f.count, at(f.in, 0), t)
	build.ORQ(t, f.bits)
	build.MOVL(f.count.As32(), t.As32())
	build.NOTL(t.As32())
	build.ANDL(operand.U8(56), t.As32())
	build.SHRL(operand.U8(3), t.As32())
	build.ADDQ(t, f.in)
	build.ORL(operand.U8(56), f.count.As32())
}

// tokenLoop tests distances only if it is early: once the output is as long as
// the window, none can be too great.
func (f *inflater) tokenLoop(name string, early bool) {
	next := loop(name)
	build.CMPQ(f.in, slot("inLimit"))
	build.JA(operand.LabelRef("exit"))
	build.CMPQ(f.out, slot("outLimit"))
	build.JA(operand.LabelRef("exit"))
	f.refill()
	f.token(early)
	f.token(early)
	build.JMP(next)
}

func (f *inflater) token(early bool) {
	entry, distance, from, t, v := build.GP64(), build.GP64(), build.GP64(), build.GP64(), build.XMM()
	build.MOVBLZX(indexed(f.tables, f.index, 1, 0), f.step.As32())
	build.TESTB(f.step.As8(), f.step.As8())
	build.JS(operand.LabelRef("slow"))
	build.LEAQ(indexed(f.tables, f.index, 4, tokensOffset), entry)
	build.BZHIQ(f.step, f.bits, distance)
	build.SHRXQ(f.step, f.bits, f.bits)
	build.BZHIQ(f.indexBits, f.bits, f.index)

	build.MOVBLZX(at(entry, 3), t.As32())
	build.SHRXQ(t, distance, distance)
	build.MOVWLZX(at(entry, 0), t.As32())
	build.MOVQ(f.out, from)
	build.SUBQ(t, from)
	build.SUBQ(distance, from)
	build.TESTB(operand.U8(literalFlag), f.step.As8())
	if early {
		build.MOVQ(from, t)
		build.CMOVQNE(f.out, t)
	}
	build.CMOVQNE(entry, from)
	if early {
		build.CMPQ(t, slot("dst"))
		build.JL(operand.LabelRef("exit"))
	}
	build.SUBL(f.step.As32(), f.count.As32())
	build.VMOVDQU(at(from, 0), v)
	build.VMOVDQU(v, at(f.out, 0))
	build.MOVBLZX(at(entry, 2), t.As32())
	build.ADDQ(t, f.out)
}

// slowMatch decodes a length and a distance one after the other. It leaves to Go
// the end of the block, long codes and all errors, having counted none of their bits.
func (f *inflater) slowMatch(matches matchCopier) {
	exit := operand.LabelRef("exit")
	build.TESTB(operand.U8(literalFlag), f.step.As8())
	build.JNZ(exit)
	f.refill()
	length, distance, entry, t := build.GP64(), build.GP64(), build.GP64(), build.GP64()
	build.ANDL(operand.U8(63), f.step.As32())
	build.MOVL(indexed(f.tables, f.index, 4, tokensOffset), entry.As32())
	f.number(entry, f.step, length)

	build.MOVL(f.bits.As32(), t.As32())
	build.ANDL(operand.U32(distanceMask), t.As32())
	build.MOVL(indexed(f.tables, t, 4, distancesOffset), entry.As32())
	build.TESTL(entry.As32(), entry.As32())
	build.JZ(exit)
	build.RORXL(operand.U8(16), entry.As32(), t.As32())
	build.ADDL(t.As32(), f.step.As32())
	f.number(entry, t, distance)

	build.MOVQ(f.out, t)
	build.SUBQ(slot("dst"), t)
	build.CMPQ(distance, t)
	build.JA(exit)
	build.SUBL(f.step.As32(), f.count.As32())
	matches.copy(f.out, distance, length, "resume")
}

// number takes the bits of a code and its extra bits, whose count is the low byte
// of width, and adds the extra bits to the entry's base.
func (f *inflater) number(entry, width, result reg.GPVirtual) {
	codeBits := build.GP64()
	build.BZHIQ(width, f.bits, result)
	build.SHRXQ(width, f.bits, f.bits)
	build.RORXL(operand.U8(24), entry.As32(), codeBits.As32())
	build.SHRXQ(codeBits, result, result)
	build.MOVWLZX(entry.As16(), entry.As32())
	build.ADDQ(entry, result)
}
