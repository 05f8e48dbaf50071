package storage

import (
	"context"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/grid"
)

// An Array is where the elements of a variable lie. It is safe for concurrent use.
type Array interface {
	// Layout says what reading costs. It does no I/O.
	Layout() Layout
	// Read copies the elements of a region, which is not empty, to every target.
	Read(ctx context.Context, r Request) error
}

// A Layout tells readers how to ask an array for its elements.
type Layout struct {
	// Grid has the boxes that cost as much to read in part as whole. It is nil
	// if every range of elements costs only its own length.
	Grid grid.Grid
	// Passes, if not zero, says that reading a box again is cheap: up to so many
	// passes over it cost less than a temporary file.
	Passes int64
	// Cheap says that a read costs no more than a copy in memory, so that nothing
	// is gained by keeping what it gave.
	Cheap bool
	// Remote says that each read waits for a network, so reads should be large.
	Remote bool
	// Nullable says that a read may clear bytes of its targets' Valid.
	Nullable bool
	// ItemBytes, if not zero, says that the elements refer to Items, and is about
	// how many bytes those take for one element.
	ItemBytes int64
}

// A Request asks for a region of an array.
type Request struct {
	Region  grid.Region
	Targets []Target
	// Resources are those of the dataset.
	Resources *Resources
	// Once says that the elements will not be wanted again soon, so that neither
	// mapped pages nor decoded chunks should stay in memory.
	Once bool
}

// A Member is the part of each element that a reader wants: all of it, or one
// field of a record.
type Member struct {
	Offset int64 // from the element's start
	// One value is so many units, in a representation.
	Unit  *datatype.Type
	Units int64
	Rep   datatype.Rep
	// Cell has the chosen indices of a field that is itself an array, and
	// CellStrides the bytes between its indices.
	Cell        grid.Region
	CellStrides []int64
}

// Size returns the bytes of one value in memory.
func (m *Member) Size() int64 { return m.Units * m.Unit.Size() }

// storedSize returns the bytes of one value where it is stored.
func (m *Member) storedSize() int64 { return m.Units * m.Unit.Bounds(m.Rep).Size }

// reach returns the bytes of an element that the member's values lie in.
func (m *Member) reach() span {
	return cover(m.Cell, m.CellStrides, m.Offset, m.storedSize())
}

// A Target is a place in memory for one member of the requested elements, which
// arrive in native form.
//
// The reader has sized the block's Data and, if the array is Nullable, has set
// all of Valid to 1. Items are added to those that the block has, so two reads
// of such elements into one block must not run at once.
type Target struct {
	Member
	Block *Block
	// Origin is the position in the block of the first value, and Strides has the
	// positions between neighbours along each dimension of the region, and then
	// of the cell. They count values, not bytes.
	Origin  int64
	Strides []int64
}

// Dense returns the target that puts a region's values at the start of a block, in C order.
func Dense(m Member, b *Block, region grid.Region) Target {
	return Target{Member: m, Block: b, Strides: grid.DenseStrides(append(region.Shape(), m.Cell.Shape()...), 1)}
}

// Part returns the request for a box of positions, whose elements go where they
// would in the whole request. It lets an array hand parts of its work to others.
func (r Request) Part(sides []grid.Run) Request {
	r.Region, r.Targets = r.Region.Part(sides), slices.Clone(r.Targets)
	for i := range r.Targets {
		r.Targets[i].Origin += grid.Offset(sides, r.Targets[i].Strides)
	}
	return r
}

// A span is the bytes from lo up to hi. The zero span is empty.
type span struct{ lo, hi int64 }

func (s span) len() int64 { return s.hi - s.lo }

// union returns the least span that covers both.
func (s span) union(t span) span {
	switch {
	case s.hi <= s.lo:
		return t
	case t.hi <= t.lo:
		return s
	}
	return span{min(s.lo, t.lo), max(s.hi, t.hi)}
}

// cover returns the bytes that hold a region's values, each of a size.
func cover(region grid.Region, strides []int64, offset, size int64) span {
	s := span{offset, offset + size}
	for i, x := range region {
		if x.N == 0 {
			return span{}
		}
		lo, hi := x.Bounds()
		s.lo += lo * strides[i]
		s.hi += hi * strides[i]
	}
	return s
}
