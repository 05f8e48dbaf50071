// Package engine moves a range of a layout to or from a packed stream, on one
// goroutine. A plan pairs each node of a loop with the way to move it, so that
// kernels are chosen once for a type, and not for each call or block.
//
// The engine trusts its caller, package segment, to have checked that the range
// exists and that its bytes lie in the slice. That is what makes its pointer
// arithmetic safe. [Plan.MoveItem] and [Plan.MoveBox] make those checks themselves.
package engine

import (
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/engine/loop"
)

// A Plan moves one type between one representation and a stream in another.
type Plan struct {
	Size  int64 // of an item in the stream
	Items int64 // the most items that it can address
	Grain int64 // a range this long or a multiple of it keeps tiles whole

	offset         int64
	script         script
	item, tiled    *step
	layout, stream basic.Rep
}

// For returns the plan that moves the layout l to and from a stream in rep.
func For(l *loop.Loop, rep basic.Rep) *Plan {
	if p := Known(l, rep); p != nil {
		return p
	}
	return newPlan(l, rep)
}

// Known is For if the plan has been made, and else nil. It is small enough to be inlined.
func Known(l *loop.Loop, rep basic.Rep) *Plan {
	p, _ := l.Plan(rep).Load().(*Plan)
	return p
}

func newPlan(l *loop.Loop, rep basic.Rep) *Plan {
	erased := l.Erased(rep)
	p := &Plan{Items: erased.Items(), Grain: cacheLine, offset: erased.Item().Offset, layout: l.Rep(), stream: rep}
	if erased.Item().Node != nil {
		c := compiler{p, map[*loop.Node]*step{}}
		p.Size, p.item, p.tiled = erased.Item().Size, c.step(erased.Item().Node), c.step(erased.Tiled())
		p.script = newScript(p.item, p.offset)
	}
	l.Plan(rep).Store(p)
	return p
}

// Floor returns the last position up to pos, which lies inside the stream,
// where a range can be cut without splitting a converted value.
func (p *Plan) Floor(pos int64) int64 {
	if p.layout == p.stream {
		return pos
	}
	return pos - p.tiled.At(pos).Within
}

// A method is how a repeat moves whole copies of its child.
type method uint8

const (
	oneByOne  method = iota // each copy in turn
	asBlocks                // the child is a run: one kernel call
	asRows                  // the child repeats a run: one call of two levels
	asFields                // the child is a few short runs: one call for each run, over a tile of copies
	asColumns               // the copies interleave, as in a transpose: in square tiles
)

const (
	minRow   = 8        // blocks in a row, below which fields are faster than rows
	maxGrain = 16 << 20 // bytes
)

// A step is a node with the way to move it.
type step struct {
	*loop.Node
	kernels                  *kernel.Set // of a run that needs no codec
	child                    *step
	members                  []*step
	method                   method
	fields                   []field        // of one copy, for asFields
	runs                     int64          // in one copy, counted up to a little above maxFields
	gather, scatter          shuffler       // of a repeat, for packing and unpacking
	packRecord, unpackRecord *kernel.Record // for asFields, if the fields suit them
	fallible                 bool           // holds a conversion that can fail, and so must run in order
}

type compiler struct {
	plan *Plan
	done map[*loop.Node]*step
}

func (c compiler) step(n *loop.Node) *step {
	if s := c.done[n]; s != nil {
		return s
	}
	s := &step{Node: n}
	c.done[n] = s
	switch n.Op {
	case loop.OpRun:
		s.runs, s.fallible = 1, n.Unit.Width != n.Unit.Stream
		if n.Kind == basic.Byte {
			s.kernels = kernel.For(n.Size, int(n.Unit.Width))
		}
	case loop.OpSeq:
		for _, m := range n.Members {
			member := c.step(m.Child)
			s.members = append(s.members, member)
			s.runs, s.fallible = min(s.runs+member.runs, maxFields+1), s.fallible || member.fallible
		}
	default:
		s.child = c.step(n.Child)
		copies := n.Size / n.Child.Size
		if s.denseBlocks() {
			copies = n.Count
		}
		s.runs, s.fallible = min(min(copies, maxFields+1)*s.child.runs, maxFields+1), s.child.fallible
	}
	if n.Op == loop.OpRepeat {
		s.planShuffles()
		c.choose(s)
	}
	return s
}

// denseBlocks reports whether each block of an index is one run, of its own length.
func (s *step) denseBlocks() bool {
	return s.Ragged() && s.child.kernels != nil && s.Stride == s.child.Size
}

// listsBlocks reports whether the step is an index that one call of a kernel moves.
func (s *step) listsBlocks() bool {
	return s.Displs.Narrow() != nil && !s.Ragged() && s.child.kernels != nil
}

// copies returns the loop of a repeat.
func (s *step) copies() level { return level{s.Count, s.Stride, s.child.Size} }

// strided reports whether the step repeats a run that needs no codec.
func (s *step) strided() bool { return s.Op == loop.OpRepeat && s.child.kernels != nil }

// choose sets the method of a repeat.
func (c compiler) choose(s *step) {
	child, stride := s.child, max(s.Stride, -s.Stride)
	few := child.runs <= maxFields && child.Size <= child.runs*maxFieldSize && !child.fallible
	switch {
	case child.kernels != nil:
		s.method = asBlocks
	case few && (!child.strided() || child.Count < minRow && child.Count < s.Count):
		s.method, s.fields = asFields, child.appendFields(nil, 0, 0)
		s.planRecords()
	case stride > 0 && stride < cacheLine && child.interleaves(stride):
		s.method = asColumns
		if child.Size <= maxGrain/minColumns {
			c.plan.Grain = max(c.plan.Grain, minColumns*child.Size)
		}
	case child.strided() && child.gather.shuffle == nil:
		s.method = asRows
	}
}

// interleaves reports whether the step is nested repeats whose innermost blocks
// lie further apart than copies of the whole at stride would.
func (s *step) interleaves(stride int64) bool {
	for s.Op == loop.OpRepeat && !s.strided() {
		s = s.child
	}
	return s.strided() && max(s.Stride, -s.Stride) > stride
}
