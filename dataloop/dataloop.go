// Package dataloop shows the compiled form of a datatype.
//
// A type compiles, on first use, into a tree of four nodes:
//
//   - run: adjacent elements of one kind;
//   - repeat: copies of a child at equal steps;
//   - index: blocks of copies of a child at listed displacements;
//   - seq: unlike children.
//
// Rewrites keep the tree small as it is built. Empty blocks are dropped and a
// count of one is unwrapped. A repeat whose stride is its run's size is a run,
// and nested repeats whose strides chain are one. Adjacent blocks merge, an
// index with equal steps is a repeat, and a seq of like children is an index.
// So two descriptions of one layout usually give the same loop, and run at the
// same speed.
//
// A loop is never flattened into a list of blocks: its size follows the type's
// description, not its data. Get one from the Loop method of a datatype.Type,
// to see why a layout is slow or whether it is in order.
package dataloop

import "github.com/dtio/dtio/internal/engine/loop"

// A Loop is the compiled layout of one item of a type. It is immutable and
// safe for concurrent use.
type Loop loop.Loop

// An Ordering says how a layout's elements follow each other in memory. Each
// value is stricter than the one before, so they can be compared with >=.
type Ordering int

// The orderings.
const (
	Unordered     Ordering = iota // some element starts before the one ahead of it
	Nondecreasing                 // none does, but elements overlap
	Ascending                     // each starts at or after the end of the one ahead of it
)

// Ordering returns how the elements are ordered. An empty layout is Ascending.
func (l *Loop) Ordering() Ordering {
	if l.item().Node == nil {
		return Ascending
	}
	return Ordering(l.item().Ordering)
}

// Blocks returns the number of contiguous pieces, adjacent ones merged.
func (l *Loop) Blocks() int64 {
	if l.item().Node == nil {
		return 0
	}
	return l.item().Blocks
}

func (l *Loop) item() loop.Placed { return (*loop.Loop)(l).Item() }
