package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// scale turns 16-bit integers into floats of a size, eight at a time. Like the
// portable code it works in float64, and rounds the product before it adds.
func scale(signed bool, size int) {
	from, widen := "Uint16", build.VPMOVZXWD
	if signed {
		from, widen = "Int16", build.VPMOVSXWD
	}
	begin(fmt.Sprintf("scale%sTo%d", from, 8*size), "func(dst, src unsafe.Pointer, eights int, factor, offset float64)")
	dst, src, eights := param("dst"), param("src"), param("eights")
	factor, offset := build.YMM(), build.YMM()
	build.VBROADCASTSD(slot("factor"), factor)
	build.VBROADCASTSD(slot("offset"), offset)
	next := loop("eight")
	for half := range 2 {
		four := build.YMM()
		widen(at(src, 8*half), four.AsX())
		build.VCVTDQ2PD(four.AsX(), four)
		build.VMULPD(factor, four, four)
		build.VADDPD(offset, four, four)
		if size == 8 {
			build.VMOVUPD(four, at(dst, 32*half))
			continue
		}
		build.VCVTPD2PSY(four, four.AsX())
		build.VMOVUPS(four.AsX(), at(dst, 16*half))
	}
	build.ADDQ(operand.U8(16), src)
	build.ADDQ(operand.U8(8*size), dst)
	build.DECQ(eights)
	build.JNZ(next)
	build.VZEROUPPER()
	build.RET()
}
