// Command generate writes the amd64 kernels of the filters, for one package at a
// time. Run it with go generate in the folder above. It is a module of its own so
// that users need not fetch avo.
//
// No kernel writes SP: the runtime could not then turn a
// fault in a mapped file into a panic.
package main

import (
	"flag"
	"log"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	flag.Parse()
	build.ConstraintExpr("amd64,!purego")
	switch name := flag.Lookup("pkg").Value.String(); name {
	case "planes":
		for _, size := range []int{2, 4, 8} {
			join(size)
			split(size)
		}
	case "inflate":
		adler()
		inflate()
	case "unzstd":
		huffman()
		sequences()
	case "rice":
		for _, size := range []int{1, 2, 4} {
			rice(size)
		}
	default:
		log.Fatalf("package %q has no kernels", name)
	}
	build.Generate()
}

func begin(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func param(name string) reg.GPVirtual {
	r := build.GP64()
	build.Load(build.Param(name), r)
	return r
}

// slot returns a parameter's place on the stack, for when registers run out.
func slot(name string) operand.Mem {
	b, err := build.Param(name).Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return b.Addr
}

func at(base reg.Register, disp int) operand.Mem { return operand.Mem{Base: base, Disp: disp} }

func indexed(base, index reg.Register, scale uint8, disp int) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: scale, Disp: disp}
}

// loop starts a loop on a boundary that suits the instruction cache.
func loop(name string) operand.LabelRef {
	build.Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{operand.U8(64)}})
	build.Label(name)
	return operand.LabelRef(name)
}

// table makes constant data of n bytes, a multiple of 8.
func table(name string, n int, element func(i int) int) operand.Mem {
	m := build.GLOBL(name, build.RODATA|build.NOPTR)
	for i := 0; i < n; i += 8 {
		var word uint64
		for j := range 8 {
			word |= uint64(element(i+j)) << (8 * j)
		}
		build.DATA(i, operand.U64(word))
	}
	return m
}
