package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A riceKernel has the registers for decoding one block of a Rice stream.
type riceKernel struct {
	size                                 int // of a pixel
	dst, src, position, last, split      reg.GPVirtual
	window, used, afterOne, toLow, zeros reg.GPVirtual
	value                                reg.GPVirtual
}

// rice decodes eight pixels at a time. It stops before eight whose codes are too
// long for its loads, or too near the stream's end.
func rice(size int) {
	begin(fmt.Sprintf("decodeEights%d", 8*size),
		"func(dst *byte, n int, src *byte, lastLoad int, position uint64, split uint64, last uint64) (left int, next uint64, final uint64)")
	k := riceKernel{
		size: size, dst: param("dst"), src: param("src"), position: param("position"), last: param("last"), split: param("split"),
		window: build.GP64(), used: build.GP64(), afterOne: build.GP64(), toLow: build.GP64(), zeros: build.GP64(), value: build.GP64(),
	}
	n := param("n")
	build.LEAQ(at(k.split, 1), k.afterOne)
	build.MOVQ(k.split, k.toLow)
	build.NOTQ(k.toLow) // as a count of bits, 63 - split

	eight := loop("eight")
	build.Store(n, build.Return("left"))
	build.Store(k.position, build.Return("next"))
	build.Store(k.last, build.Return("final"))
	build.SUBQ(operand.U8(8), n)
	build.JLT(operand.LabelRef("done"))
	k.load()
	// One load nearly always holds eight codes up to a split of 4, and four up to 10.
	for pair, longest := range []int{10, 4, 10} {
		k.pair(2 * pair)
		enough := fmt.Sprintf("enough%d", pair)
		build.CMPQ(k.split, operand.U8(longest))
		build.JLS(operand.LabelRef(enough))
		k.advance()
		k.load()
		build.Label(enough)
	}
	k.pair(6)
	k.advance()
	build.ADDQ(operand.U8(8*size), k.dst)
	build.JMP(eight)
	build.Label("done")
	build.RET()
}

// load puts at least the next 57 bits at the top of the window.
func (k *riceKernel) load() {
	build.MOVQ(k.position, k.value)
	build.SHRQ(operand.U8(3), k.value)
	build.CMPQ(k.value, slot("lastLoad"))
	build.JGT(operand.LabelRef("done"))
	build.MOVQ(indexed(k.src, k.value, 1, 0), k.window)
	build.BSWAPQ(k.window)
	build.MOVL(k.position.As32(), k.value.As32())
	build.ANDL(operand.U8(7), k.value.As32())
	build.SHLXQ(k.value, k.window, k.window)
	build.XORL(k.used.As32(), k.used.As32())
}

// advance passes the bits that were used, if the window had them.
func (k *riceKernel) advance() {
	build.CMPQ(k.used, operand.U8(57))
	build.JHI(operand.LabelRef("done"))
	build.ADDQ(k.used, k.position)
}

func (k *riceKernel) pair(first int) {
	for i := first; i < first+2; i++ {
		build.LZCNTQ(k.window, k.zeros)
		build.SHLXQ(k.zeros, k.window, k.value)
		build.SHLXQ(k.afterOne, k.window, k.window)
		build.SHLXQ(k.zeros, k.window, k.window)
		build.ADDQ(k.zeros, k.used)
		// The plain bits come with the one that ends the run, which counts as one zero.
		build.SHRXQ(k.toLow, k.value, k.value)
		build.DECQ(k.zeros)
		build.SHLXQ(k.split, k.zeros, k.zeros)
		build.ADDQ(k.zeros, k.value)
		// The lowest bit is the sign.
		build.SHRQ(operand.U8(1), k.value)
		build.SBBQ(k.zeros, k.zeros)
		build.XORQ(k.zeros, k.value)
		build.ADDQ(k.value, k.last)
		switch place := at(k.dst, i*k.size); k.size {
		case 1:
			build.MOVB(k.last.As8(), place)
		case 2:
			build.MOVW(k.last.As16(), place)
		default:
			build.MOVL(k.last.As32(), place)
		}
	}
	build.LEAQ(indexed(k.used, k.afterOne, 2, 0), k.used)
}
