package engine

import (
	"github.com/dtio/dtio/internal/kernel"
	"github.com/dtio/dtio/internal/loop"
)

const (
	columnTile = 512 // copies of a column that one pass covers
	minColumns = 16  // the fewest that make a tile worth cutting a range for
)

// across moves several copies of a step with the loops exchanged: it walks the
// step once, and each run's kernel loops over the copies.
func (m *mover) across(s *step, at, pos int64, copies level) {
	switch {
	case s.kernels != nil:
		m.grid(s.kernels, s.Size, at, pos, copies, once)
	case s.Op == loop.OpRun:
		for k := range copies.n {
			m.units(s, at+k*copies.data, pos+k*copies.stream, s.Count)
		}
	case s.strided() && s.runs > maxFields:
		m.transpose(s.child, at, pos, copies, level{s.Count, s.Stride, s.child.Size})
	default:
		for i := range s.Groups() {
			m.acrossGroup(s, i, at, pos, copies)
		}
	}
}

func (m *mover) acrossGroup(s *step, i int, at, pos int64, copies level) {
	g, child := s.Group(i), s.childOf(i)
	at, pos = at+g.Disp, pos+g.Start
	if s.denseBlocks() {
		size := g.Count * child.Size
		m.grid(kernel.For(size, int(child.Unit.Width)), size, at, pos, copies, once)
		return
	}
	for k := range g.Count {
		m.across(child, at+k*g.Stride, pos+k*child.Size, copies)
	}
}

// transpose moves the blocks of a run that lie close in the data along one
// level, and in the stream along the other.
func (m *mover) transpose(run *step, at, pos int64, inData, inStream level) {
	const tile = 32
	for j := int64(0); j < inStream.n; j += tile {
		strip := level{min(tile, inStream.n-j), inStream.data, inStream.stream}
		m.grid(run.kernels, run.Size, at+j*strip.data, pos+j*strip.stream, strip, inData)
	}
}
