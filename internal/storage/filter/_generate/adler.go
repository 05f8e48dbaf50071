package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// adler sums n bytes, a positive multiple of 64: plainly, and with weights that
// fall from n to 1.
func adler() {
	falling := table("falling", 64, func(i int) int { return 64 - i })
	begin("adlerSums", "func(data *byte, n int) (plain, weighted uint32)")
	data, n := param("data"), param("n")
	zero, ones, plain, weighted, earlier := build.YMM(), build.YMM(), build.YMM(), build.YMM(), build.YMM()
	for _, v := range []reg.VecVirtual{zero, plain, weighted, earlier} {
		build.VPXOR(v, v, v)
	}
	build.VPCMPEQW(ones, ones, ones)
	build.VPSRLW(operand.U8(15), ones, ones)
	weights := []reg.VecVirtual{build.YMM(), build.YMM()}
	for half, w := range weights {
		build.VMOVDQU(falling.Offset(32*half), w)
	}

	next := loop("next")
	build.VPADDD(plain, earlier, earlier) // Each step adds 64 to the weight of all before it.
	for half, w := range weights {
		v, products := build.YMM(), build.YMM()
		build.VMOVDQU(at(data, 32*half), v)
		build.VPMADDUBSW(w, v, products)
		build.VPMADDWD(ones, products, products)
		build.VPADDD(products, weighted, weighted)
		build.VPSADBW(zero, v, v)
		build.VPADDD(v, plain, plain)
	}
	build.ADDQ(operand.U8(64), data)
	build.SUBQ(operand.U8(64), n)
	build.JNZ(next)

	build.VPSLLD(operand.U8(6), earlier, earlier)
	build.VPADDD(earlier, weighted, weighted)
	for i, v := range []reg.VecVirtual{plain, weighted} {
		high, sum := build.XMM(), build.GP32()
		build.VEXTRACTI128(operand.U8(1), v, high)
		build.VPADDD(v.AsX(), high, high)
		build.VPHADDD(high, high, high)
		build.VPHADDD(high, high, high)
		build.VMOVD(high, sum)
		build.Store(sum, build.ReturnIndex(i))
	}
	build.VZEROUPPER()
	build.RET()
}
