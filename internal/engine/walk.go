package engine

import (
	"unsafe"

	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/engine/loop"
)

// A Transfer is one direction of a plan, bound to the memory of a layout.
type Transfer struct {
	Plan   *Plan
	Data   []byte
	Origin int64 // index in Data of displacement 0
	Unpack bool  // from the stream into Data

	// Total is the bytes of the whole copy, of which a Run may be one piece. It
	// decides what is faster, and may be left 0 if it is small.
	Total int64

	// Filling is the bytes of a destination that is being filled by many copies.
	Filling int64

	// Replacer, if set, is applied to the stream as it is packed.
	Replacer *kernel.Replacer
}

// Run moves all of stream, which is not empty and starts at byte first of the
// packed layout. It returns the bytes that were moved before any failure.
func (t *Transfer) Run(stream []byte, first int64) (int, error) {
	p := t.Plan
	m := mover{plan: p, data: t.Data, stream: stream, unpack: t.Unpack, total: t.Total, written: max(t.Total, t.Filling), replacer: t.Replacer}
	switch at, end := t.Origin+p.offset, first+int64(len(stream)); {
	case end <= p.Size:
		m.part(p.item, at, 0, first, end)
	case first == 0 && p.tiled.Op == loop.OpRepeat && end%p.tiled.child.Size == 0:
		// Whole items need no search for where they start and end.
		m.copies(p.tiled, p.tiled.child, at, 0, end/p.tiled.child.Size)
	default:
		m.part(p.tiled, at, 0, first, end)
	}
	if m.err != nil {
		return int(m.failedAt), m.err
	}
	if m.replacer != nil && m.replaced < int64(len(stream)) {
		m.replacer.Apply(stream)
	}
	return len(stream), nil
}

// A mover walks the steps. In its methods, at is the index in data of a step's
// displacement 0, and pos the index in stream of the first byte to move.
// Pointers are made only for a kernel's first block, so none leaves its slice.
type mover struct {
	plan         *Plan
	data, stream []byte
	unpack       bool
	total        int64
	written      int64 // into the destination, by this copy and those around it
	err          error
	failedAt     int64
	replacer     *kernel.Replacer
	replaced     int64 // bytes that went through it on their way
}

// element returns the address of b[i], which is known to exist.
func element(b []byte, i int64) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)
}

// ends returns the destination and the source.
func (m *mover) ends(at, pos int64) (dst, src unsafe.Pointer) {
	data, stream := element(m.data, at), element(m.stream, pos)
	if m.unpack {
		return data, stream
	}
	return stream, data
}

// A level is one loop of a kernel: a count, and the step on each side.
type level struct{ n, data, stream int64 }

var once = level{n: 1}

// grid moves blocks of a run's units at two levels of steps.
func (m *mover) grid(run *step, size, at, pos int64, inner, outer level) {
	if m.replacer != nil && m.replacing(size, at, pos, inner, outer) {
		return
	}
	move := run.kernels.Grid
	switch {
	case m.uncached(size):
		move = kernel.Uncached(int(run.Unit.Width))
	case m.unpack && scattersRows(m.data, size, inner.n, inner.data):
		move = kernel.Fetching(size, int(run.Unit.Width))
	case size != run.Size:
		move = kernel.For(size, int(run.Unit.Width)).Grid
	}
	callGrid(move, element(m.data, at), element(m.stream, pos), int(size), &inner, &outer, m.unpack)
}

func callGrid(move kernel.GridFunc, data, stream unsafe.Pointer, size int, inner, outer *level, unpack bool) {
	if unpack {
		move(data, stream, size, int(inner.n), int(inner.data), int(inner.stream), int(outer.n), int(outer.data), int(outer.stream))
	} else {
		move(stream, data, size, int(inner.n), int(inner.stream), int(inner.data), int(outer.n), int(outer.stream), int(outer.data))
	}
}

// uncached reports whether blocks of a size are better stored past the cache.
func (m *mover) uncached(size int64) bool {
	return size >= kernel.MinUncached && m.written >= 2*lastCache
}

// scattersRows reports whether blocks of a size go to places apart in an array
// that the cache cannot hold, as a chunk's rows do.
func scattersRows(array []byte, size, rows, pitch int64) bool {
	const page, fewest = 4096, 16
	return len(array) >= lastCache && size < page && rows >= fewest && max(pitch, -pitch) > size+cacheLine
}

// part moves the bytes from first to end of a step's stream.
func (m *mover) part(s *step, at, pos, first, end int64) {
	switch {
	case first == 0 && end == s.Size:
		m.whole(s, at, pos)
		return
	case s.Op == loop.OpRun:
		m.partOfRun(s, at, pos, first, end)
		return
	}
	head, tail := s.Find(first), s.Find(end-1)
	m.partOfGroup(s, head, at, pos, first, end)
	if head+1 < tail && m.err == nil {
		m.groups(s, head+1, tail, at, pos+s.Group(head+1).Start-first)
	}
	if head < tail && m.err == nil {
		m.partOfGroup(s, tail, at, pos, first, end)
	}
}

// partOfGroup moves what group i has of the bytes from first to end.
func (m *mover) partOfGroup(s *step, i int, at, pos, first, end int64) {
	g, child := s.Group(i), s.childOf(i)
	size := child.Size
	at, pos = at+g.Disp, pos+g.Start-first // now those of the group's first byte
	first, end = max(first-g.Start, 0), min(end-g.Start, g.Count*size)
	k, last := first/size, end/size
	if skip := first - k*size; skip > 0 {
		m.part(child, at+k*g.Stride, pos+first, skip, min(end-k*size, size))
		k++
	}
	if k < last && m.err == nil {
		m.copies(s, child, at+k*g.Stride, pos+k*size, last-k)
	}
	if rest := end - last*size; rest > 0 && k <= last && m.err == nil {
		m.part(child, at+last*g.Stride, pos+last*size, 0, rest)
	}
}

func (s *step) childOf(group int) *step {
	if s.Op == loop.OpSeq {
		return s.members[group]
	}
	return s.child
}

func (m *mover) whole(s *step, at, pos int64) {
	switch {
	case s.Op == loop.OpRepeat:
		m.copies(s, s.child, at, pos, s.Count)
	case s.Op != loop.OpRun:
		m.groups(s, 0, s.Groups(), at, pos)
	default:
		m.units(s, at, pos, s.Count)
	}
}

// groups moves the whole blocks of an index, or members of a seq, from i up to end.
func (m *mover) groups(s *step, i, end int, at, pos int64) {
	switch displs := s.Displs.Narrow(); {
	case s.Op == loop.OpSeq:
		for ; i < end && m.err == nil; i++ {
			m.whole(s.members[i], at+s.Members[i].Disp, pos)
			pos += s.members[i].Size
		}
	case s.listsBlocks():
		move := s.child.kernels.Gather
		if m.unpack {
			move = s.child.kernels.Scatter
		}
		// The step's own displacement 0 may lie outside a window of the data.
		dst, src := m.ends(at+int64(displs[i]), pos)
		move(dst, src, int(s.child.Size), end-i, &displs[i])
	case s.denseBlocks():
		m.raggedRuns(s, i, end, at, pos)
	default:
		for ; i < end && m.err == nil; i++ {
			_, count := s.Copies(i)
			m.copies(s, s.child, at+s.Displs.At(i), pos, count)
			pos += count * s.child.Size
		}
	}
}

// raggedRuns moves blocks of an index that are each one run, of its own length.
func (m *mover) raggedRuns(s *step, i, end int, at, pos int64) {
	unit, width := s.child.Size, int(s.child.Unit.Width)
	for done, _ := s.Copies(i); i < end; i++ {
		next := s.Ends.At(i)
		size := (next - done) * unit
		dst, src := m.ends(at+s.Displs.At(i), pos)
		kernel.MoveAt(dst, src, int(size), width)
		done, pos = next, pos+size
	}
}

// copies moves n whole copies of a child of s, at the stride of s.
func (m *mover) copies(s, child *step, at, pos, n int64) {
	if done := m.shuffle(s, at, pos, n); done == n {
		return
	} else if done > 0 {
		at, pos, n = at+done*s.Stride, pos+done*child.Size, n-done
	}
	each := level{n, s.Stride, child.Size}
	switch {
	case s.method == asBlocks:
		m.strides(child, at, pos, once, each)
	case s.method != asColumns && m.permute(child, at, pos, child.Count, each):
	case s.method == asRows:
		m.strides(child.child, at, pos, child.copies(), each)
	case s.packRecord != nil:
		m.byRecords(s, at, pos, each)
	case s.method == asFields && n > 2:
		m.byFields(s, at, pos, each)
	case s.method == asColumns && n > 1:
		m.columns(child, at, pos, each)
	case child.Op == loop.OpRun && s.Stride == child.Hi:
		m.units(child, at, pos, n*child.Count)
	default:
		for k := int64(0); k < n && m.err == nil; k++ {
			m.whole(child, at+k*s.Stride, pos+k*child.Size)
		}
	}
}
