// Package datatype describes layouts of values in memory and in files, with
// the derived datatypes of MPI 4.1, chapter 5.
//
// A type is a list of basic elements, each at a byte displacement. The list is
// never stored: a type is built from others by constructors such as [Vector]
// and [Subarray], from text by [Parse], or from a Go type by [Of], and costs
// only as much as that description. Column 2 of a 4×5 matrix is
//
//	subarray([4,5],[4,1],[0,2],c,float64)
//
// A type's size is the bytes of its elements. Its extent is the distance from
// one item to the next when it is repeated, which [Resized] can set. Both
// depend on the representation: see [Rep] and [Type.Bounds].
//
// Types are immutable and safe for concurrent use. There is no commit and no
// free. Package segment copies data between layouts, and package fileview lays
// them over files.
package datatype

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/dtio/dtio/dataloop"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
)

// maxDepth is how deeply constructors may nest.
const maxDepth = 64

var (
	// ErrOverflow marks a size, bound or extent that does not fit in int64.
	ErrOverflow = errors.New("overflows int64")
	// ErrInvalid marks an argument that a constructor or method refuses.
	ErrInvalid = errors.New("invalid argument")
)

// A Type is a layout of basic elements. Get one from a constructor; the zero
// Type is not usable.
type Type struct {
	loops    [basic.Reps]atomic.Pointer[loop.Loop]
	made     Constructor
	name     string // of a basic type or pair
	shape    shape
	children []*Type
	depth    int
	forms    [2]form // native, and packed for the other two representations
}

// A shape is the arguments of one constructor.
type shape interface {
	// form works out the size and bounds in rep.
	form(m *checked.Math, rep basic.Rep) form
	// compile returns the layout of a type that has data.
	compile(rep basic.Rep) loop.Placed
	// arguments lists the arguments in the notation's order.
	arguments() []argument
}

// derive checks what all constructors have in common and builds the type.
func derive(made Constructor, s shape, children ...*Type) (*Type, error) {
	t := &Type{made: made, shape: s, children: children, depth: 1}
	for _, child := range children {
		if child == nil || child.shape == nil {
			return nil, invalid(made, "a type is nil")
		}
		t.depth = max(t.depth, child.depth+1)
	}
	if t.depth > maxDepth {
		return nil, invalid(made, "types nest deeper than the limit of %d", maxDepth)
	}
	var m checked.Math
	for _, rep := range []basic.Rep{basic.Native, basic.External32} {
		t.forms[rep] = s.form(&m, rep)
		t.forms[rep].finish(&m)
	}
	if m.Overflow {
		return nil, fmt.Errorf("%v: its size, a bound or its extent %w", made, ErrOverflow)
	}
	return t, nil
}

func invalid(made Constructor, format string, args ...any) error {
	return fmt.Errorf("%v: %w: %s", made, ErrInvalid, fmt.Sprintf(format, args...))
}

// Loop returns the compiled layout of one item in rep. A type compiles once for
// each representation, on first use. Like an index out of range, a rep that is
// none of the three panics.
func (t *Type) Loop(rep Rep) *dataloop.Loop {
	if l := t.loops[rep].Load(); l != nil {
		return (*dataloop.Loop)(l)
	}
	return (*dataloop.Loop)(t.compile(basic.Rep(rep)))
}

func (t *Type) compile(rep basic.Rep) *loop.Loop {
	if l := t.loops[rep].Load(); l != nil {
		return l
	}
	var item loop.Placed
	f := t.form(rep)
	if f.size > 0 {
		item = t.shape.compile(rep)
	}
	t.loops[rep].CompareAndSwap(nil, loop.New(item, f.extent(), rep))
	return t.loops[rep].Load()
}

// copies returns the layout of n items side by side.
func (t *Type) copies(n int64, rep basic.Rep) loop.Placed {
	if n == 0 {
		return loop.Placed{}
	}
	l := t.compile(rep)
	return loop.Repeat(n, l.Extent(), l.Item())
}

// WriteDot writes a Graphviz picture of the type's loop in rep, with the names
// and offsets of its fields.
func (t *Type) WriteDot(w io.Writer, rep Rep) error {
	if err := rep.check(); err != nil {
		return err
	}
	if w == nil {
		return fmt.Errorf("%w: the writer is nil", ErrInvalid)
	}
	b := t.Bounds(rep)
	caption := []string{fmt.Sprintf("size %d, lb %d, extent %d", b.Size, b.LB, b.Extent)}
	seen := map[*Type]bool{}
	t.walk(seen, func(part *Type) {
		if r, ok := part.shape.(*record); ok {
			for _, m := range r.members(basic.Rep(rep)) {
				caption = append(caption, fmt.Sprintf("%+d %s", m.Offset, m.Name))
			}
		}
	})
	return t.Loop(rep).WriteDot(w, caption...)
}

// walk visits each type that t is built from once, t first.
func (t *Type) walk(seen map[*Type]bool, visit func(*Type)) {
	if seen[t] {
		return
	}
	seen[t] = true
	visit(t)
	for _, child := range t.children {
		child.walk(seen, visit)
	}
}
