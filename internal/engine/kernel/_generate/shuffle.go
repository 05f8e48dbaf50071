package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These follow the kernel package's windows type: 16-byte masks, then where each
// window is read, then where it is written.
const (
	maxWindows       = 4
	fromAt, toAt     = 16 * maxWindows, 24 * maxWindows
	shuffleSignature = "func(dst, src unsafe.Pointer, pairs, dstStep, srcStep int, windows unsafe.Pointer)"
)

// pointers returns base moved by each of n offsets in the windows.
func pointers(base string, windows reg.Register, offsets, n int) []reg.Register {
	all := make([]reg.Register, n)
	for k := range all {
		all[k] = param(base)
		build.ADDQ(at(windows, offsets+8*k), all[k])
	}
	return all
}

func loadMasks(windows reg.Register, n int) []reg.VecVirtual {
	all := make([]reg.VecVirtual, n)
	for k := range all {
		all[k] = build.YMM()
		build.VBROADCASTI128(at(windows, 16*k), all[k])
	}
	return all
}

// mergingShuffle writes the kernel whose windows all go into one store. Each
// lane of a vector does one of a pair of periods.
func mergingShuffle(n int) {
	begin(fmt.Sprint("merge", n), shuffleSignature)
	windows := param("windows")
	masks, from := loadMasks(windows, n), pointers("src", windows, fromAt, n)
	dst, pairs, dstStep, srcStep := param("dst"), param("pairs"), param("dstStep"), param("srcStep")
	body := func(label string, store func(reg.VecVirtual)) {
		again := loop(label)
		var all reg.VecVirtual
		for k, src := range from {
			v := build.YMM()
			build.VMOVDQU(at(src, 0), v.AsX())
			build.VINSERTI128(operand.U8(1), indexed(src, srcStep, 1), v, v)
			build.VPSHUFB(masks[k], v, v)
			if k > 0 {
				build.VPOR(all, v, v)
			}
			all = v
			build.LEAQ(indexed(src, srcStep, 2), src)
		}
		store(all)
		build.LEAQ(indexed(dst, dstStep, 2), dst)
		build.DECQ(pairs)
		build.JNZ(again)
		build.VZEROUPPER()
		build.RET()
	}
	build.CMPQ(dstStep, operand.U8(16))
	build.JNE(operand.LabelRef("short"))
	body("full", func(v reg.VecVirtual) { build.VMOVDQU(v, at(dst, 0)) })
	body("short", func(v reg.VecVirtual) {
		build.VMOVDQU(v.AsX(), at(dst, 0))
		build.VEXTRACTI128(operand.U8(1), v, indexed(dst, dstStep, 1))
	})
}

// spillingShuffle writes the kernel that stores each window by itself. What a
// store spills past its own bytes, the next one overwrites.
func spillingShuffle(n int) {
	begin(fmt.Sprint("spill", n), shuffleSignature)
	windows := param("windows")
	masks, from, to := loadMasks(windows, n), pointers("src", windows, fromAt, n), pointers("dst", windows, toAt, n)
	pairs, dstStep, srcStep := param("pairs"), param("dstStep"), param("srcStep")
	again := loop("pair")
	for period := range 2 {
		for k := range n {
			v := build.XMM()
			build.VMOVDQU(strider{step: srcStep}.block(from[k], period), v)
			build.VPSHUFB(masks[k].AsX(), v, v)
			build.VMOVDQU(v, strider{step: dstStep}.block(to[k], period))
		}
	}
	for k := range n {
		build.LEAQ(indexed(from[k], srcStep, 2), from[k])
		build.LEAQ(indexed(to[k], dstStep, 2), to[k])
	}
	build.DECQ(pairs)
	build.JNZ(again)
	build.VZEROUPPER()
	build.RET()
}
