package datatype

import (
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/engine/intlist"
)

// A Constructor names the function that made a type: MPI's combiner.
type Constructor int

// The constructors.
const (
	Named Constructor = iota // a basic type or a pair
	ByContiguous
	ByVector
	ByHVector
	ByIndexed
	ByHIndexed
	ByIndexedBlock
	ByHIndexedBlock
	ByStruct
	ByResized
	ByDup
	BySubarray
	ByDarray
	ByRecord
)

var constructorNames = []string{
	"named", "contiguous", "vector", "hvector", "indexed", "hindexed", "indexed_block", "hindexed_block",
	"struct", "resized", "dup", "subarray", "darray", "record",
}

// String returns the constructor's name in the notation.
func (c Constructor) String() string {
	if c < 0 || int(c) >= len(constructorNames) {
		return fmt.Sprintf("Constructor(%d)", int(c))
	}
	return constructorNames[c]
}

// Contents is how a type was made: MPI's envelope and contents.
type Contents struct {
	Constructor Constructor
	// Ints holds the integer arguments in the notation's order, one list after
	// the other, with orders and distributions as their constants' values.
	// A record has none: see [Type.Members].
	Ints []int64
	// Types holds the arguments that are types.
	Types []*Type
}

// An argument is an int64, *intlist.List, blockLengths, []Distribution, Order,
// *Type, []*Type or *record.
type argument any

// Contents returns the constructor of t and copies of its arguments.
func (t *Type) Contents() Contents {
	c := Contents{Constructor: t.made, Types: slices.Clone(t.children)}
	for _, arg := range t.shape.arguments() {
		switch arg := arg.(type) {
		case int64:
			c.Ints = append(c.Ints, arg)
		case *intlist.List:
			c.Ints = arg.AppendTo(c.Ints)
		case blockLengths:
			c.Ints = append(c.Ints, arg...)
		case Order:
			c.Ints = append(c.Ints, int64(arg))
		case []Distribution:
			for _, d := range arg {
				c.Ints = append(c.Ints, int64(d))
			}
		}
	}
	return c
}
