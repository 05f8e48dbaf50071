package engine

import (
	"github.com/dtio/dtio/internal/engine/kernel"
)

const (
	stripBytes  = 128      // of each destination row, in one strip of a transpose
	stripLength = 128      // blocks of each source row
	firstCache  = 32 << 10 // bytes of a layout that need no strips
	minColumns  = 16       // the fewest that a piece of a split copy should hold
)

// columns moves interleaved copies of nested repeats: for each step of the outer
// ones, the innermost and the copies form a matrix to transpose.
func (m *mover) columns(s *step, at, pos int64, copies level) {
	if s.strided() {
		m.transpose(s.child, at, pos, copies, s.copies())
		return
	}
	for k := range s.Count {
		m.columns(s.child, at+k*s.Stride, pos+k*s.child.Size, copies)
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
	strip := max(stripBytes/run.Size, 4)
	if inStream.n*max(inStream.data, -inStream.data) <= firstCache && inData.n*inData.stream <= firstCache {
		strip = near.n
	}
	for j := int64(0); j < near.n; j += strip {
		for i := int64(0); i < far.n; i += stripLength {
			rows, cols := level{min(strip, near.n-j), near.data, near.stream}, level{min(stripLength, far.n-i), far.data, far.stream}
			m.tile(run, at+j*near.data+i*far.data, pos+j*near.stream+i*far.stream, rows, cols)
		}
	}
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
