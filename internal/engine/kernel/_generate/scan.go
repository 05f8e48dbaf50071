package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

var compareWords = map[int]func(...operand.Op){2: build.VPCMPEQW, 4: build.VPCMPEQD, 8: build.VPCMPEQQ}

// scan writes the kernel that looks for a word in n times 128 bytes.
func scan(width int) {
	begin(fmt.Sprint("scan", width), "func(p unsafe.Pointer, n int, pattern uint64) bool")
	p, n, pattern, found := param("p"), param("n"), build.YMM(), build.YMM()
	broadcast := map[int]func(...operand.Op){2: build.VPBROADCASTW, 4: build.VPBROADCASTD, 8: build.VPBROADCASTQ}[width]
	compare := compareWords[width]
	build.VMOVQ(param("pattern"), pattern.AsX())
	broadcast(pattern.AsX(), pattern)
	build.VPXOR(found, found, found)
	again := loop("again")
	for k := range 2 {
		a, b := build.YMM(), build.YMM()
		compare(at(p, 64*k), pattern, a)
		compare(at(p, 64*k+32), pattern, b)
		build.VPOR(a, b, a)
		build.VPOR(a, found, found)
	}
	build.ADDQ(operand.U32(128), p)
	build.DECQ(n)
	build.JNZ(again)
	result := build.GP8()
	build.VPTEST(found, found)
	build.SETNE(result)
	build.Store(result, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}
