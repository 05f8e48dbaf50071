package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These repeat the layout of the type sequencer in unzstd/sequences.go.
const (
	stateTableSize = 4 << 9
	literalCodesAt = 3 * stateTableSize
	matchCodesAt   = literalCodesAt + 4*64
	recallsAt      = matchCodesAt + 4*64
	recentAt       = recallsAt + 32*10
	statesAt       = recentAt + 16
	pendingAt      = statesAt + 12
	leftAt         = pendingAt + 8
	outAt          = leftAt + 4
	usedAt         = outAt + 8
	positionAt     = usedAt + 8

	literalLength, offset, matchLength = 0, 1, 2
	longFlag                           = 0x40

	// windowBits is the most that one load surely has of the stream.
	windowBits = 56
	// mostExtraBits is those of an offset and two lengths.
	mostExtraBits = 31 + 16 + 16
)

// A sequencer holds the registers of the loop that decodes and copies Zstandard's
// sequences. Its quick path takes those of up to 15 literals and a match of up to
// 16 bytes, with one load of bits and two of bytes, and no branch on the kind of offset.
type sequencer struct {
	base, out, literal reg.GPVirtual
	// position is windowBits below the next bit, counted from address 0.
	position reg.GPVirtual
	// Each of states is an index between sequences, and its table's entry within one.
	states [3]reg.GPVirtual
	recent reg.VecVirtual
	// These are first the symbols of a sequence, and then its numbers.
	literals, distance, match reg.GPVirtual
}

func sequences() {
	matches := newMatchCopier()
	begin("decodeSequences", "func(sequencer *uint32, dst *byte, outLimit int, literals, block *byte)")
	s := sequencer{
		base: param("sequencer"), out: param("dst"), literal: param("literals"), position: param("block"),
		states: [3]reg.GPVirtual{build.GP64(), build.GP64(), build.GP64()}, recent: build.XMM(),
		literals: build.GP64(), distance: build.GP64(), match: build.GP64(),
	}
	s.start()
	next := loop("next")
	build.CMPQ(s.position, slot("block"))
	build.JL(operand.LabelRef("exit"))
	build.CMPQ(s.out, slot("outLimit"))
	build.JA(operand.LabelRef("exit"))
	s.decodeQuickly()
	s.recall()
	s.copyQuickly()
	build.Label("copied")
	build.DECL(at(s.base, leftAt))
	build.JNZ(next)
	build.JMP(operand.LabelRef("exit"))

	build.Label("long")
	s.decodeAny()
	s.recall()
	build.Label("any")
	s.copyAny(matches)

	build.Label("pending")
	build.MOVL(s.literals.As32(), at(s.base, pendingAt))
	build.MOVL(s.match.As32(), at(s.base, pendingAt+4))
	build.DECL(at(s.base, leftAt))
	build.Label("exit")
	s.finish()
}

// start turns counts into addresses, and the block's address into the least
// position from which a whole sequence can be read.
func (s *sequencer) start() {
	build.ADDQ(s.out, slot("outLimit"))
	build.ADDQ(at(s.base, outAt), s.out)
	build.ADDQ(at(s.base, usedAt), s.literal)
	build.SHLQ(operand.U8(3), s.position)
	build.MOVQ(s.position, slot("block"))
	build.ADDQ(operand.U8(mostExtraBits), slot("block"))
	build.ADDQ(at(s.base, positionAt), s.position)
	build.SUBQ(operand.U8(windowBits), s.position)
	for number, state := range s.states {
		build.MOVL(at(s.base, statesAt+4*number), state.As32())
	}
	build.VMOVDQU(at(s.base, recentAt), s.recent)
	build.DECL(at(s.base, leftAt)) // The last sequence has no next states, and is left to Go.
}

func (s *sequencer) finish() {
	build.INCL(at(s.base, leftAt))
	build.VMOVDQU(s.recent, at(s.base, recentAt))
	for number, state := range s.states {
		build.MOVL(state.As32(), at(s.base, statesAt+4*number))
	}
	build.SUBQ(slot("block"), s.position)
	build.ADDQ(operand.U8(mostExtraBits+windowBits), s.position)
	build.MOVQ(s.position, at(s.base, positionAt))
	build.SUBQ(slot("literals"), s.literal)
	build.MOVQ(s.literal, at(s.base, usedAt))
	build.SUBQ(slot("dst"), s.out)
	build.MOVQ(s.out, at(s.base, outAt))
	build.RET()
}

// window returns a word whose lowest bits are the next ones, as many as the low
// six bits of width say. It does not use them up.
func (s *sequencer) window(width reg.GPVirtual) reg.GPVirtual {
	word, shift := build.GP64(), build.GP64()
	build.MOVQ(s.position, word)
	build.SHRQ(operand.U8(3), word)
	build.MOVL(s.position.As32(), shift.As32())
	build.ORL(operand.U8(windowBits), shift.As32())
	build.SUBL(width.As32(), shift.As32())
	build.SHRXQ(shift, at(word, 0), word)
	return word
}

// decodeQuickly goes to "long" unless the lengths are short and one window has all the bits.
func (s *sequencer) decodeQuickly() {
	for number, symbol := range [...]reg.GPVirtual{literalLength: s.literals, offset: s.distance, matchLength: s.match} {
		entry := indexed(s.base, s.states[number], 4, number*stateTableSize)
		build.MOVBLZX(entry.Offset(1), symbol.As32())
		build.MOVL(entry, s.states[number].As32())
	}
	sum, width := build.GP64(), build.GP64()
	build.LEAL(indexed(s.states[literalLength], s.states[matchLength], 1, 0), sum.As32())
	build.LEAL(indexed(s.states[offset], s.distance, 1, 0), width.As32())
	build.ADDL(width.As32(), sum.As32())
	build.CMPB(sum.As8(), operand.U8(windowBits))
	build.JA(operand.LabelRef("long"))
	word := s.window(sum)
	build.MOVBLZX(sum.As8(), sum.As32())
	build.SUBQ(sum, s.position)
	s.advance(word)
	s.offsetValue(word)
	build.ADDL(operand.U8(3), s.match.As32())
}

// advance takes the next states from the low bits of word.
func (s *sequencer) advance(word reg.GPVirtual) {
	for _, number := range [...]int{offset, matchLength, literalLength} {
		state, more := s.states[number], build.GP64()
		build.BZHIQ(state, word, more)
		build.SHRXQ(state, word, word)
		build.SHRL(operand.U8(16), state.As32())
		build.ADDL(more.As32(), state.As32())
	}
}

// offsetValue turns the offset's symbol into its value, with the low bits of word.
func (s *sequencer) offsetValue(word reg.GPVirtual) {
	build.BZHIQ(s.distance, word, word)
	build.BTSQ(s.distance, word)
	build.MOVL(word.As32(), s.distance.As32())
}

// take is window for a width that has no other bits, and uses the bits up.
func (s *sequencer) take(width reg.GPVirtual) reg.GPVirtual {
	word := s.window(width)
	build.SUBQ(width, s.position)
	return word
}

func (s *sequencer) decodeAny() {
	s.offsetValue(s.take(s.distance))
	s.length(s.match, matchCodesAt)
	s.length(s.literals, literalCodesAt)
	width := build.GP64()
	build.MOVL(s.states[offset].As32(), width.As32())
	for _, number := range [...]int{literalLength, matchLength} {
		build.ANDL(operand.I8(^longFlag), s.states[number].As32())
		build.ADDL(s.states[number].As32(), width.As32())
	}
	build.MOVBLZX(width.As8(), width.As32())
	s.advance(s.take(width))
}

// length turns a symbol into its length.
func (s *sequencer) length(symbol reg.GPVirtual, codesAt int) {
	width := build.GP64()
	build.MOVL(indexed(s.base, symbol, 4, codesAt), symbol.As32())
	build.MOVBLZX(symbol.As8(), width.As32())
	word := s.take(width)
	build.BZHIQ(width, word, word)
	build.SHRL(operand.U8(8), symbol.As32())
	build.ADDL(word.As32(), symbol.As32())
}

// recall turns the offset's value into a distance, by the row of recalls that
// unzstd.recallIndex gives.
func (s *sequencer) recall() {
	row := build.GP64()
	build.MOVL(operand.U32(4), row.As32())
	build.CMPL(s.distance.As32(), row.As32())
	build.CMOVLCS(s.distance.As32(), row.As32())
	build.CMPL(s.literals.As32(), operand.U8(1))
	build.ADCL(row.As32(), row.As32())
	build.SHLL(operand.U8(5), row.As32())
	build.VPINSRD(operand.U8(3), s.distance.As32(), s.recent, s.recent)
	build.VPSHUFB(indexed(s.base, row, 1, recallsAt), s.recent, s.recent)
	build.VPADDD(indexed(s.base, row, 1, recallsAt+16), s.recent, s.recent)
	build.VMOVD(s.recent, s.distance.As32())
}

// source returns the address that the match comes from, or goes to a label if
// that is before the frame.
func (s *sequencer) source(otherwise operand.LabelRef) reg.GPVirtual {
	from := build.GP64()
	build.LEAQ(indexed(s.out, s.literals, 1, 0), from)
	build.SUBQ(s.distance, from)
	build.CMPQ(from, slot("dst"))
	build.JL(otherwise)
	return from
}

// copyQuickly goes to "any" if the match overlaps itself or is wrong.
func (s *sequencer) copyQuickly() {
	from, v := s.source("any"), build.XMM()
	build.CMPL(s.distance.As32(), s.match.As32())
	build.JB(operand.LabelRef("any"))
	build.VMOVDQU(at(s.literal, 0), v)
	build.VMOVDQU(v, at(s.out, 0))
	build.ADDQ(s.literals, s.literal)
	build.ADDQ(s.literals, s.out)
	build.VMOVDQU(at(from, 0), v)
	build.VMOVDQU(v, at(s.out, 0))
	build.ADDQ(s.match, s.out)
}

// copyAny goes to "pending" if the sequence is wrong or ends near the limit. It
// does not count the literals: their buffer is as long as any block's result.
func (s *sequencer) copyAny(matches matchCopier) {
	pending, end, v := operand.LabelRef("pending"), build.GP64(), build.XMM()
	s.source(pending)
	build.TESTL(s.distance.As32(), s.distance.As32())
	build.JZ(pending)
	build.LEAQ(indexed(s.out, s.literals, 1, 0), end)
	build.ADDQ(s.match, end)
	build.CMPQ(end, slot("outLimit"))
	build.JA(pending)

	i := build.GP64()
	build.XORL(i.As32(), i.As32())
	build.Label("literals")
	build.VMOVDQU(indexed(s.literal, i, 1, 0), v)
	build.VMOVDQU(v, indexed(s.out, i, 1, 0))
	build.ADDQ(operand.U8(16), i)
	build.CMPQ(i, s.literals)
	build.JB(operand.LabelRef("literals"))
	build.ADDQ(s.literals, s.literal)
	build.ADDQ(s.literals, s.out)
	matches.copy(s.out, s.distance, s.match, "copied")
}
