package engine

import (
	"sync/atomic"
	"unsafe"

	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/engine/loop"
)

// Replacing asks that one value be replaced by another in all that a read puts
// into a slice, in the pass that copies it. A path that ignores it costs only
// time, since Finish does what has not been claimed.
type Replacing struct {
	target   []byte
	replacer *kernel.Replacer
	claimed  atomic.Int64
}

// These are the calls of the public packages that take a Replacing. No other program
// has one to give, so those packages hand the functions over here, and do not export them.
var (
	// CopyRangeReplacing is segment.CopyRange with a last argument of type *Replacing.
	CopyRangeReplacing any
	// ReadAtReplacing is the method expression of fileview.View.ReadAt, likewise.
	ReadAtReplacing any
)

// Start readies r for one read into target, which holds native words.
func (r *Replacing) Start(target []byte, replacer *kernel.Replacer) {
	r.target, r.replacer = target, replacer
	r.claimed.Store(0)
}

// Claim returns the replacer for packing the layout l into stream, or nil unless
// that puts whole native words into the target. The caller must apply it.
func (r *Replacing) Claim(stream []byte, l *loop.Loop, rep basic.Rep) *kernel.Replacer {
	width, kind := r.replacer.Width(), l.Item().Kind
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(stream))) - uintptr(unsafe.Pointer(unsafe.SliceData(r.target)))
	if rep != basic.Native || kind != basic.Float32 && kind != basic.Float64 || kind.Size(rep) != int64(width) ||
		offset >= uintptr(len(r.target)) || (int(offset)|len(stream))&(width-1) != 0 {
		return nil
	}
	r.claimed.Add(int64(len(stream)))
	return r.replacer
}

// Finish completes the replacement after a read that has succeeded.
func (r *Replacing) Finish() {
	if r.claimed.Load() != int64(len(r.target)) {
		r.replacer.Apply(r.target)
	}
}

// replacing is grid for packing through the replacer, if it has a kernel for that.
func (m *mover) replacing(size, at, pos int64, inner, outer level) bool {
	dst, src := m.ends(at, pos)
	swap := m.plan.layout.BigEndian() != m.plan.stream.BigEndian()
	done := m.replacer.Grid(dst, src, int(size), int(inner.n), int(inner.stream), int(inner.data),
		int(outer.n), int(outer.stream), int(outer.data), swap, m.uncached(size))
	if done {
		m.replaced += size * inner.n * outer.n
	}
	return done
}
