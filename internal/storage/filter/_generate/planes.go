package main

import (
	"fmt"
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// riffle interleaves the bytes of the first half of the vectors with those of the
// second, within each lane. Number a byte by its vector and then its place in the
// lane: every round rotates the bits of that number left by one.
func riffle(vectors []reg.VecVirtual, rounds int) []reg.VecVirtual {
	for range rounds {
		var next []reg.VecVirtual
		half := len(vectors) / 2
		for i := range half {
			low, high := build.YMM(), build.YMM()
			build.VPUNPCKLBW(vectors[half+i], vectors[i], low)
			build.VPUNPCKHBW(vectors[half+i], vectors[i], high)
			next = append(next, low, high)
		}
		vectors = next
	}
	return vectors
}

// planeLoop makes a kernel that moves count elements, a positive multiple of 32.
func planeLoop(name string, size int, body func(elements reg.Register, planes []operand.Mem)) {
	const sliceSize = 24
	begin(fmt.Sprint(name, size), "func(elements *byte, planes *[]byte, count int)")
	elements, list, count, i := param("elements"), param("planes"), param("count"), build.GP64()
	var planes []operand.Mem
	for j := range size {
		plane := build.GP64()
		build.MOVQ(at(list, sliceSize*j), plane)
		planes = append(planes, indexed(plane, i, 1, 0))
	}
	build.XORL(i.As32(), i.As32())
	next := loop("next")
	body(elements, planes)
	build.ADDQ(operand.U32(32*size), elements)
	build.ADDQ(operand.U8(32), i)
	build.CMPQ(i, count)
	build.JB(next)
	build.VZEROUPPER()
	build.RET()
}

func join(size int) {
	planeLoop("join", size, func(elements reg.Register, planes []operand.Mem) {
		var vectors []reg.VecVirtual
		for _, plane := range planes {
			v := build.YMM()
			build.VMOVDQU(plane, v)
			vectors = append(vectors, v)
		}
		vectors = riffle(vectors, bits.TrailingZeros(uint(size)))
		// The low lanes now hold the first 16 elements, and the high lanes the others.
		for lane, selector := range []operand.U8{0x20, 0x31} {
			for j := 0; j < size; j += 2 {
				v := build.YMM()
				build.VPERM2I128(selector, vectors[j+1], vectors[j], v)
				build.VMOVDQU(v, at(elements, 16*(lane*size+j)))
			}
		}
	})
}

func split(size int) {
	planeLoop("split", size, func(elements reg.Register, planes []operand.Mem) {
		var vectors []reg.VecVirtual
		for j := range size {
			v := build.YMM()
			build.VBROADCASTI128(at(elements, 16*j), v)
			build.VINSERTI128(operand.U8(1), at(elements, 16*(size+j)), v, v)
			vectors = append(vectors, v)
		}
		for j, v := range riffle(vectors, 4) {
			build.VMOVDQU(v, planes[j])
		}
	})
}
