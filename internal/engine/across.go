package engine

import (
	"github.com/dtio/dtio/internal/kernel"
	"github.com/dtio/dtio/internal/loop"
	"os"
	"strconv"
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
		m.grid(s, s.Size, at, pos, copies, once)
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
		m.grid(child, g.Count*child.Size, at, pos, copies, once)
		return
	}
	for k := range g.Count {
		m.across(child, at+k*g.Stride, pos+k*child.Size, copies)
	}
}

// transpose moves the blocks of a run that lie close in the data along one
// level, and in the stream along the other.
func (m *mover) transpose(run *step, at, pos int64, inData, inStream level) {
	// The source is read in a few rows at a time, and the destination written in whole cache lines.
	near, far := inStream, inData
	if m.unpack {
		near, far = inData, inStream
	}
	strip := max(Strip/run.Size, 4)
	for j := int64(0); j < near.n; j += strip {
		for i := int64(0); i < far.n; i += Length {
			rows, cols := level{min(strip, near.n-j), near.data, near.stream}, level{min(Length, far.n-i), far.data, far.stream}
			m.tile(run, at+j*near.data+i*far.data, pos+j*near.stream+i*far.stream, rows, cols)
		}
	}
}

var Strip, Length = env("S", 128), env("L", 512)

func env(n string, d int64) int64 {
	if v, err := strconv.Atoi(os.Getenv(n)); err == nil {
		return int64(v)
	}
	return d
}

// tile moves rows × cols blocks. The rows are those of the source.
func (m *mover) tile(run *step, at, pos int64, rows, cols level) {
	step, dstRow, srcRow := cols.data, cols.stream, rows.data
	if m.unpack {
		step, dstRow, srcRow = rows.data, cols.data, rows.stream
	}
	if step != run.Size {
		m.grid(run, run.Size, at, pos, rows, cols)
		return
	}
	dst, src := m.ends(at, pos)
	kernel.Transpose(dst, src, int(run.Size), int(run.Unit.Width), int(rows.n), int(cols.n), int(dstRow), int(srcRow))
}
