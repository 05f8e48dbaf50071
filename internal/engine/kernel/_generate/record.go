package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// These follow the kernel package's type move: a shuffle, and the two offsets.
const (
	maxMoves             = 4
	moveSize             = 32
	moveDstAt, moveSrcAt = 16, 24
)

// records writes a kernel for each falling list of two to maxMoves sizes that
// starts with the given ones, and returns their rows of the table.
func records(sizes []int) string {
	var rows strings.Builder
	if len(sizes) >= 2 {
		var key [maxMoves]int
		copy(key[:], sizes)
		fmt.Fprintf(&rows, "\t{%d, %d, %d, %d}: {%s, %s},\n", key[0], key[1], key[2], key[3], record(sizes, false), record(sizes, true))
	}
	for size := 1; size <= 16 && len(sizes) < maxMoves; size *= 2 {
		if len(sizes) == 0 || size <= sizes[len(sizes)-1] {
			rows.WriteString(records(append(slices.Clone(sizes), size)))
		}
	}
	return rows.String()
}

// record writes the kernel that makes moves of the given sizes for one item after
// another, and returns its name. One that swaps shuffles each move of 4 bytes or
// more, and reverses each of 2.
func record(sizes []int, swap bool) string {
	name := map[bool]string{false: "recordCopy", true: "recordSwap"}[swap]
	for i, size := range sizes {
		name += fmt.Sprint("_"[:min(i, 1)], size)
	}
	begin(name, "func(dst, src unsafe.Pointer, n, dstStep, srcStep int, moves unsafe.Pointer)")
	table, dst, src := param("moves"), param("dst"), param("src")
	var moves []func()
	for i, size := range sizes {
		to, from := build.GP64(), build.GP64()
		build.MOVQ(at(table, moveSize*i+moveDstAt), to)
		build.MOVQ(at(table, moveSize*i+moveSrcAt), from)
		b := block{width: 1}
		if swap && size > 1 {
			b.width = 2 // which moves through the mask whatever is longer
		}
		if swap && size > 2 {
			b.mask = build.YMM()
			build.VMOVDQU(at(table, moveSize*i), b.mask.AsX())
		}
		moves = append(moves, func() { b.move(size, indexed(dst, to, 1), indexed(src, from, 1)) })
	}
	n, steps := param("n"), [...]reg.Register{param("dstStep"), param("srcStep")}
	item := loop("item")
	for _, move := range moves {
		move()
	}
	build.ADDQ(steps[0], dst)
	build.ADDQ(steps[1], src)
	build.DECQ(n)
	build.JNZ(item)
	build.RET()
	return name
}
