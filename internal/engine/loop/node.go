// Package loop holds the nodes of a dataloop, the rewrites that keep them
// small, and the searches in them. Package dataloop is its public face.
//
// The package does not check for overflow: datatype has refused every layout
// whose size or bounds would not fit before it is compiled.
package loop

import (
	"sort"
	"sync/atomic"

	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/intlist"
)

// An Op tells the four nodes apart.
type Op uint8

// The nodes.
const (
	OpRun    Op = iota // Count adjacent units
	OpRepeat           // Count copies of Child, Stride apart
	OpIndex            // Count blocks of copies of Child, at Displs
	OpSeq              // Count unlike Members
)

// An Ordering says how the elements of a node follow each other in memory.
// Later values are stricter.
type Ordering uint8

// The orderings.
const (
	Unordered Ordering = iota
	Nondecreasing
	Ascending
)

// A Node is an immutable layout that is not empty. Its first element lies at
// displacement 0, so that equal layouts at different places share a node.
type Node struct {
	Op      Op
	Unit    basic.Unit // of a run
	Count   int64
	Stride  int64 // between copies of Child: all of a repeat, those of one block of an index
	Child   *Node
	Displs  intlist.List // where each block of an index starts
	Ends    intlist.List // copies up to the end of each block; empty if each holds one
	Members []Group

	Kind     basic.Kind // of every unit, or Mixed
	HasBytes bool       // some unit is of kind Byte
	Size     int64      // bytes in the stream
	Elements int64      // units
	Blocks   int64      // contiguous pieces
	Lo, Hi   int64      // the least displacement, and one past the greatest
	Ordering Ordering

	lastStart, lastEnd int64        // of the last unit
	joins              intlist.List // the groups that start where the one before ends
	digests            atomic.Pointer[[]digest]
}

// A Group is some copies of one child at equal steps. Every node but a run is
// a list of groups: a repeat is one, an index has one for each block, and a
// seq one for each member.
type Group struct {
	Disp, Count, Stride int64
	Child               *Node
	Start               int64 // stream bytes before the group
	elements            int64 // units before the group
	blocks              int64 // pieces before the group, not merged with those of other groups
}

// Placed is a node moved to a displacement. Without a node it is the empty layout.
type Placed struct {
	Offset int64
	*Node
}

// Shift returns p moved by some bytes.
func (p Placed) Shift(by int64) Placed { return Placed{p.Offset + by, p.Node} }

// Ragged reports whether the blocks of an index differ in length.
func (n *Node) Ragged() bool { return n.Ends.Len() > 0 }

// Groups returns the number of groups in a node other than a run.
func (n *Node) Groups() int {
	if n.Op == OpRepeat {
		return 1
	}
	return int(n.Count)
}

// Group returns group i.
func (n *Node) Group(i int) Group {
	switch n.Op {
	case OpRepeat:
		return Group{Count: n.Count, Stride: n.Stride, Child: n.Child}
	case OpSeq:
		return n.Members[i]
	}
	before, count := n.Copies(i)
	c := n.Child
	blocks := before * c.Blocks
	if n.Stride == c.lastEnd {
		blocks -= before - int64(i)
	}
	return Group{n.Displs.At(i), count, n.Stride, c, before * c.Size, before * c.Elements, blocks}
}

// Copies returns how many copies of its child an index has before block i, and in it.
func (n *Node) Copies(i int) (before, count int64) {
	if !n.Ragged() {
		return int64(i), 1
	}
	if i > 0 {
		before = n.Ends.At(i - 1)
	}
	return before, n.Ends.At(i) - before
}

// Find returns the number of the group that holds a byte of the stream.
func (n *Node) Find(pos int64) int {
	if n.Op == OpSeq {
		return sort.Search(len(n.Members), func(i int) bool { return n.Members[i].Start > pos }) - 1
	}
	return n.findCopy(pos / n.Child.Size)
}

// findElement returns the number of the group that holds a unit.
func (n *Node) findElement(e int64) int {
	if n.Op == OpSeq {
		return sort.Search(len(n.Members), func(i int) bool { return n.Members[i].elements > e }) - 1
	}
	return n.findCopy(e / n.Child.Elements)
}

func (n *Node) findCopy(k int64) int {
	switch {
	case n.Op == OpRepeat:
		return 0
	case n.Ragged():
		return n.Ends.UpTo(k)
	}
	return int(k)
}

// add takes group i, which follows all earlier ones, into the node's summary.
func (n *Node) add(i int, disp, count, stride int64, c *Node) {
	if i == 0 {
		n.Kind, n.Ordering = c.Kind, Ascending
	} else {
		n.Ordering = min(n.Ordering, n.orderingBefore(disp))
		if disp == n.lastEnd {
			n.joins.Append(int64(i))
			n.Blocks--
		}
	}
	if n.Kind != c.Kind {
		n.Kind = basic.Mixed
	}
	n.HasBytes = n.HasBytes || c.HasBytes
	n.Ordering = min(n.Ordering, c.Ordering)
	if count > 1 {
		n.Ordering = min(n.Ordering, c.orderingBefore(stride))
	}
	last := disp + (count-1)*stride
	n.Size += count * c.Size
	n.Elements += count * c.Elements
	n.Blocks += c.Blocks + (count-1)*c.blocksPerCopy(stride)
	n.Lo, n.Hi = min(n.Lo, min(disp, last)+c.Lo), max(n.Hi, max(disp, last)+c.Hi)
	n.lastStart, n.lastEnd = last+c.lastStart, last+c.lastEnd
}

// orderingBefore returns how the node's last unit and one at next are ordered.
func (n *Node) orderingBefore(next int64) Ordering {
	switch {
	case next >= n.lastEnd:
		return Ascending
	case next >= n.lastStart:
		return Nondecreasing
	}
	return Unordered
}

// blocksPerCopy returns the pieces that each further copy of the node adds.
func (n *Node) blocksPerCopy(stride int64) int64 {
	if stride == n.lastEnd {
		return n.Blocks - 1
	}
	return n.Blocks
}
