package engine

import (
	"unsafe"

	"github.com/dtio/dtio/internal/kernel"
)

// maxSingle is the size above which the cost of a walk no longer shows.
const maxSingle = 64 << 10

// A single is a small item that one call of a kernel moves, worked out in full,
// since the walk would take longer than the copy.
type single struct {
	move         kernel.GridFunc // nil if the item is not like that
	size         int
	inner, outer level
	lo, hi       int64 // the item's displacements
}

func newSingle(s *step, offset int64) single {
	one := single{inner: once, outer: once, lo: offset + s.Lo, hi: offset + s.Hi}
	if s.Size > maxSingle || one.lo < -1<<62 || s.shuffled() {
		return single{}
	}
	switch s.method {
	case asRows:
		one.outer, s = level{s.Count, s.Stride, s.child.Size}, s.child
		fallthrough
	case asBlocks:
		one.inner, s = level{s.Count, s.Stride, s.child.Size}, s.child
	}
	if s.kernels != nil {
		one.move, one.size = s.kernels.Grid, int(s.Size)
	}
	return one
}

// MoveItem moves one whole item and reports true, if that is a single call of a
// kernel and both slices are long enough. Unlike a Transfer it checks them itself.
func (p *Plan) MoveItem(data []byte, origin int64, stream []byte, unpack bool) bool {
	s := &p.single
	// With lo above -2^62 and hi not below it, neither side of a comparison can wrap.
	if s.move == nil || int64(len(stream)) < p.Size || origin < -s.lo || origin > int64(len(data))-s.hi {
		return false
	}
	inData, inStream := unsafe.Add(unsafe.Pointer(unsafe.SliceData(data)), origin+p.offset), unsafe.Pointer(unsafe.SliceData(stream))
	in, out := &s.inner, &s.outer
	if unpack {
		s.move(inData, inStream, s.size, int(in.n), int(in.data), int(in.stream), int(out.n), int(out.data), int(out.stream))
	} else {
		s.move(inStream, inData, s.size, int(in.n), int(in.stream), int(in.data), int(out.n), int(out.stream), int(out.data))
	}
	return true
}
