package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A block is a class of block sizes that the same moves serve: head bytes from
// the block's start and tail bytes up to its end, which may overlap each other
// but never a gap. Without a head, it is moved by a loop.
type block struct {
	width           int
	head, tail      int
	limit           int // the greatest size
	uncached        bool
	fetching        bool // long, and fetches the destination of a later block
	wide            bool // long, and moved with AVX-512
	replacing       bool // one value by another; the swap then comes as an argument
	mask, old, flip reg.VecVirtual
}

// blocks lists the classes for one width, by size.
func blocks(width int) (all []block) {
	for head := width; head <= 64; head *= 2 {
		if head < 64 {
			all = append(all, block{width: width, head: head, limit: head})
		}
		for tail := max(width, head/4); tail <= head; tail *= 2 {
			if limit := head + tail; head >= 32 || tail < head {
				all = append(all, block{width: width, head: head, tail: tail, limit: limit})
			} else if tail/2 > width {
				all = append(all, block{width: width, head: head, tail: tail, limit: limit - width})
			}
		}
	}
	return append(all, block{width: width, limit: math.MaxInt64})
}

func (b block) name() string {
	name := "Copy"
	if b.width > 1 {
		name = fmt.Sprintf("Swap%dx", b.width)
	}
	if b.replacing {
		name = fmt.Sprintf("Replace%dx", b.width)
	}
	switch {
	case b.uncached:
		return name + "Uncached"
	case b.fetching:
		return name + "Fetching"
	case b.wide:
		return name + "Wide"
	case b.head == 0:
		return name + "Long"
	case b.tail == 0:
		return fmt.Sprint(name, b.head)
	}
	return fmt.Sprint(name, b.head, "and", b.tail)
}

func (b block) vectors() bool {
	return b.head == 0 || b.shuffles(b.head) || b.pairs()
}

// shuffles reports whether n bytes go through a vector.
func (b block) shuffles(n int) bool { return n >= 16 || b.width > 1 && n > b.width }

// pairs reports whether two blocks can share a load or a store where a side has no gaps.
func (b block) pairs() bool { return b.head == 8 && b.tail == 0 }

func (b *block) setUp() {
	if b.replacing { // the offsets are those of kernel.Replacer
		r := param("replacer")
		b.mask, b.old, b.flip = build.YMM(), build.YMM(), build.YMM()
		build.VBROADCASTI128(at(r, 0), b.mask)
		build.VPBROADCASTQ(at(r, 16), b.old)
		build.VPBROADCASTQ(at(r, 24), b.flip)
	} else if b.width > 1 && b.vectors() {
		b.mask = swapMask(b.width, b.wide)
	}
}

func (b block) finish() {
	if b.uncached {
		build.SFENCE()
	}
	if b.head == 0 || b.head >= 32 || b.mask != nil {
		build.VZEROUPPER()
	}
	build.RET()
}

// move moves n bytes, a power of two.
func (b block) move(n int, dst, src operand.Mem) {
	switch {
	case b.wide:
		build.VMOVDQU64(b.loadWide(src), dst)
	case n > 32:
		b.move(n/2, dst, src)
		b.move(n/2, dst.Offset(n/2), src.Offset(n/2))
	case b.shuffles(n):
		load := map[int]func(a, b operand.Op){4: build.VMOVD, 8: build.VMOVQ, 16: build.VMOVDQU, 32: build.VMOVDQU}[n]
		load(b.loadVector(n, src, load), dst)
	default:
		b.moveScalar(n, dst, src)
	}
}

func (b block) loadVector(n int, src operand.Mem, load func(a, b operand.Op)) reg.Register {
	y := build.YMM()
	v := y.AsX()
	if n == 32 {
		v = y
	}
	load(src, v)
	if b.width > 1 && n == 32 {
		build.VPSHUFB(b.mask, v, v)
	} else if b.width > 1 {
		build.VPSHUFB(b.mask.AsX(), v, v)
	}
	if b.replacing {
		found := build.YMM()
		compareWords[b.width](b.old, v, found)
		build.VPAND(b.flip, found, found)
		build.VPXOR(found, v, v)
	}
	return v
}

// joinPair moves two blocks of 8 bytes with one store.
func (b block) joinPair(dst, first, second operand.Mem) {
	build.VMOVDQU(b.loadVector(16, first, func(src, v operand.Op) {
		build.VMOVQ(src, v)
		build.VMOVHPS(second, v, v)
	}), dst)
}

// splitPair moves two blocks of 8 bytes with one load.
func (b block) splitPair(first, second, src operand.Mem) {
	v := b.loadVector(16, src, build.VMOVDQU)
	build.VMOVQ(v, first)
	build.VMOVHPS(v, second)
}

func (b block) loadWide(src operand.Mem) reg.Register {
	v := build.ZMM()
	build.VMOVDQU64(src, v)
	if b.width > 1 {
		build.VPSHUFB(b.mask, v, v)
	}
	return v
}

func (b block) moveScalar(n int, dst, src operand.Mem) {
	v := build.GP64()
	switch n {
	case 1:
		build.MOVBLZX(src, v.As32())
		build.MOVB(v.As8(), dst)
	case 2:
		build.MOVWLZX(src, v.As32())
		if b.width == 2 {
			build.ROLW(operand.U8(8), v.As16())
		}
		build.MOVW(v.As16(), dst)
	case 4:
		build.MOVL(src, v.As32())
		if b.width == 4 {
			build.BSWAPL(v.As32())
		}
		build.MOVL(v.As32(), dst)
	case 8:
		build.MOVQ(src, v)
		if b.width > 1 {
			build.BSWAPQ(v)
		}
		build.MOVQ(v, dst)
	}
}

// moveLong moves a block of more than 128 bytes, most of it in whole cache lines of dst.
func (b block) moveLong(dst, src reg.Register) {
	last, i := param("size"), clone(dst)
	build.SUBQ(operand.U32(128), last)
	b.move(64, at(dst, 0), at(src, 0))
	later := b.later(dst)
	b.fetch(at(later, 0), 0)
	if b.uncached {
		b.bypassCache(dst, src, i, last)
	} else {
		build.ANDQ(operand.U8(64-b.width), i)
		build.NEGQ(i)
		build.ADDQ(operand.U8(64), i)
	}
	build.JMP(operand.LabelRef("test"))
	body := loop("long")
	b.fetch(indexed(later, i, 1), 0, 64)
	b.moveLines(indexed(dst, i, 1), indexed(src, i, 1), build.VMOVDQU)
	build.ADDQ(operand.U32(128), i)
	build.Label("test")
	build.CMPQ(i, last)
	build.JLT(body)
	b.fetch(indexed(later, last, 1), 0, 64, 127)
	build.SUBQ(operand.U8(64), i)
	build.CMPQ(i, last)
	build.JGE(operand.LabelRef("end"))
	b.move(64, indexed(dst, last, 1), indexed(src, last, 1))
	build.Label("end")
	b.move(64, indexed(dst, last, 1).Offset(64), indexed(src, last, 1).Offset(64))
}

// later returns the place of the block that is eight steps after the one at dst.
func (b block) later(dst reg.Register) reg.Register {
	if !b.fetching {
		return dst
	}
	later := param("dstStep")
	build.LEAQ(indexed(dst, later, 8), later)
	return later
}

func (b block) fetch(place operand.Mem, offsets ...int) {
	for _, offset := range offsets {
		if b.fetching {
			build.PREFETCHT0(place.Offset(offset))
		}
	}
}

// bypassCache writes whole cache lines with non-temporal stores, and leaves in i
// where it stopped. It does nothing if the words straddle the lines.
func (b block) bypassCache(dst, src, i, last reg.Register) {
	build.XORQ(i, i)
	build.TESTQ(operand.U32(b.width-1), dst)
	build.JNZ(operand.LabelRef("test"))
	build.SUBQ(dst, i)
	build.ANDQ(operand.U8(63), i)
	build.JMP(operand.LabelRef("more"))
	body := loop("lines")
	b.moveLines(indexed(dst, i, 1), indexed(src, i, 1), build.VMOVNTDQ)
	build.ADDQ(operand.U32(128), i)
	build.Label("more")
	build.CMPQ(i, last)
	build.JLT(body)
}

// moveLines moves 128 bytes. The store is that of vectors that are not wide.
func (b block) moveLines(dst, src operand.Mem, store func(a, b operand.Op)) {
	if b.wide {
		first, second := b.loadWide(src), b.loadWide(src.Offset(64))
		build.VMOVDQU64(first, dst)
		build.VMOVDQU64(second, dst.Offset(64))
		return
	}
	var v [4]reg.Register
	for k := range v {
		v[k] = b.loadVector(32, src.Offset(32*k), build.VMOVDQU)
	}
	for k := range v {
		store(v[k], dst.Offset(32*k))
	}
}

// tailOf returns a pointer to the tail of the block at p.
func (b block) tailOf(p reg.Register) reg.Register {
	tail := build.GP64()
	build.LEAQ(at(p, -b.tail), tail)
	build.ADDQ(slot("size"), tail)
	return tail
}

// unrolled runs body(4) while n allows and body(1) for the rest. It uses n up.
// Its labels start with name.
func unrolled(name string, n reg.Register, body func(times int)) {
	build.SUBQ(operand.U8(4), n)
	build.JLT(operand.LabelRef(name + "Rest"))
	four := loop(name + "Four")
	body(4)
	build.SUBQ(operand.U8(4), n)
	build.JGE(four)
	build.Label(name + "Rest")
	build.ADDQ(operand.U8(4), n)
	build.JZ(operand.LabelRef(name + "Done"))
	build.Label(name + "One")
	body(1)
	build.DECQ(n)
	build.JNZ(operand.LabelRef(name + "One"))
	build.Label(name + "Done")
}
