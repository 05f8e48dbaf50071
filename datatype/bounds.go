package datatype

import (
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
)

// Bounds are the measures of a type in one representation, in bytes.
type Bounds struct {
	Size               int64 // of the data, without holes
	LB, Extent         int64 // where an item starts, and how far on the next one does
	TrueLB, TrueExtent int64 // the same for the data alone; both 0 if there is none
}

// Bounds returns the type's measures in rep. Displacements given in elements
// scale with the sizes of rep, and those given in bytes do not (MPI 4.1, 14.5.1).
func (t *Type) Bounds(rep Rep) Bounds {
	f := t.form(basic.Rep(rep))
	return Bounds{f.size, f.bounds.lo, f.extent(), f.data.lo, f.data.hi - f.data.lo}
}

// Size returns the bytes of data in one item, in the Native form.
func (t *Type) Size() int64 { return t.forms[Native].size }

// Extent returns the lower bound and the distance between items, in the Native form.
func (t *Type) Extent() (lb, extent int64) {
	b := t.Bounds(Native)
	return b.LB, b.Extent
}

// TrueExtent returns the first byte of data and the distance from there to the
// end of the last, in the Native form. It ignores padding and [Resized].
func (t *Type) TrueExtent() (lb, extent int64) {
	b := t.Bounds(Native)
	return b.TrueLB, b.TrueExtent
}

// IsContiguous reports whether any number of items in rep form one ascending
// run of bytes, which starts at the true lower bound. An empty type does.
func (t *Type) IsContiguous(rep Rep) bool {
	f := t.form(basic.Rep(rep))
	return f.size == 0 || f.size == f.extent() && t.Loop(rep).Blocks() == 1
}

func (t *Type) form(rep basic.Rep) *form { return &t.forms[min(rep, basic.External32)] }

// An interval runs from lo to hi. Only one between markers can run backwards.
type interval struct{ lo, hi int64 }

func (a interval) union(b interval) interval { return interval{min(a.lo, b.lo), max(a.hi, b.hi)} }

// spread returns what a covers when it is placed at both ends of at.
func (a interval) spread(m *checked.Math, at interval) interval {
	return interval{m.Add(a.lo, at.lo), m.Add(a.hi, at.hi)}
}

// steps returns the least and greatest of n displacements, stride apart from 0 on.
func steps(m *checked.Math, n, stride int64) interval {
	last := m.Mul(n-1, stride)
	return interval{min(0, last), max(0, last)}
}

// A form is the size and bounds of a type in one representation.
type form struct {
	size, elements int64
	align          int64
	data           interval // if size > 0
	bounds         interval // the markers, or after finish the padded data
	marked         bool
}

func (f *form) extent() int64 { return f.bounds.hi - f.bounds.lo }

// void reports whether a type has neither data nor markers. It then sets no
// bounds wherever it is placed (MPI 4.1, 5.1.2).
func (f *form) void() bool { return f.size == 0 && !f.marked }

// place adds copies of child, the outermost of which lie at the ends of at.
// Their number is the product of the counts, which are positive.
func (f *form) place(m *checked.Math, child *form, at interval, counts ...int64) {
	if child.size > 0 {
		size, elements := child.size, child.elements
		for _, n := range counts {
			size, elements = m.Mul(size, n), elements*n
		}
		data := child.data.spread(m, at)
		if f.size > 0 {
			data = data.union(f.data)
		}
		f.size, f.elements = m.Add(f.size, size), f.elements+elements
		f.data, f.align = data, max(f.align, child.align)
	}
	if child.marked {
		bounds := child.bounds.spread(m, at)
		if f.marked {
			bounds = bounds.union(f.bounds)
		}
		f.bounds, f.marked = bounds, true
	}
}

// mark replaces all markers.
func (f *form) mark(m *checked.Math, lb, extent int64) {
	f.bounds, f.marked = interval{lb, m.Add(lb, extent)}, true
}

// finish sets the bounds of a type without markers: its data, padded once to
// the strictest alignment (MPI 4.1, 5.1). Both extents must fit.
func (f *form) finish(m *checked.Math) {
	f.align = max(f.align, 1)
	if span := m.Sub(f.data.hi, f.data.lo); !f.marked {
		f.bounds = interval{f.data.lo, m.Add(f.data.lo, roundUp(m, span, f.align))}
	}
	m.Sub(f.bounds.hi, f.bounds.lo)
}

// roundUp rounds n up to a multiple of align, a power of two.
func roundUp(m *checked.Math, n, align int64) int64 { return m.Add(n, -n&(align-1)) }
