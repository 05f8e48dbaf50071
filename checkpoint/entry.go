package checkpoint

import (
	"context"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/cdf"
)

// A declaration is what a rank tells rank 0 about an item.
type declaration struct {
	Summary string // must be the same on all ranks, as must the two digests
	Attrs   []byte
	Values  []uint32 // of a variable that is whole on every rank
	Box     box
	Rows    int64
}

// An entry is an item on its way into a plan.
type entry struct {
	*Item
	*memory
	declaration
	encoded []cdf.Attr
	shape   []int64
}

// declare checks what one rank can check alone.
func (e *entry) declare(ctx context.Context, c comm.Comm) (err error) {
	if err := e.encodeAttrs(); err != nil {
		return err
	}
	if e.attr != nil {
		e.Summary = fmt.Sprintf("the attribute %q", e.name)
		return nil
	}
	if err := checkName(e.name); err != nil {
		return err
	}
	e.memory, err = e.locate()
	if err != nil {
		return err
	}
	if err := e.findShape(); err != nil {
		return err
	}
	e.Box = e.spread.box
	e.Summary = fmt.Sprintf("%v of shape %v%q, %v", e.columns, e.shape, e.dims, e.spread.kind)
	switch e.spread.kind {
	case spreadBox:
		if err := e.Box.check(e.shape); err != nil {
			return errkind.Errorf(ErrInvalid, "%w", err)
		}
	case spreadDarray:
		e.Summary += fmt.Sprint(" ", e.spread.darray)
	case spreadWhole:
		if c.Size() > 1 {
			e.Values, err = digest(ctx, e.columns, e.elements)
		}
	}
	return err
}

func (e *entry) encodeAttrs() error {
	if e.attr != nil {
		a, err := encodeAttr(e.name, reflect.ValueOf(e.attr).Elem())
		if err != nil {
			return err
		}
		e.encoded = append(e.encoded, a)
	}
	for _, named := range e.attrs {
		a, err := encodeAttr(named.name, reflect.ValueOf(named.value))
		if err != nil {
			return fmt.Errorf("attribute %q: %w", named.name, err)
		}
		e.encoded = append(e.encoded, a)
	}
	digest := sha256.New()
	for _, a := range e.encoded {
		fmt.Fprintf(digest, "%q %v %d %s", a.Name, a.Type, len(a.Data), a.Data)
	}
	e.Attrs = digest.Sum(nil)
	return nil
}

// findShape leaves a first length of -1 only to a variable in rows.
func (e *entry) findShape() (err error) {
	e.shape = slices.Clone(e.Item.shape)
	if !e.shaped {
		e.shape = []int64{-1}
	}
	if e.dims != nil && len(e.dims) != len(e.shape) {
		return errkind.Errorf(ErrInvalid, "it has %d dimensions, and %d names for them", len(e.shape), len(e.dims))
	}
	open := len(e.shape) > 0 && e.shape[0] == -1
	if open && (e.spread.kind == spreadBox || e.spread.kind == spreadDarray) {
		return errkind.Errorf(ErrInvalid, "a variable saved %v needs its whole shape: give it WithShape", e.spread.kind)
	}
	if open || e.spread.kind == spreadRows {
		e.Rows, err = rowsIn(e.elements, e.shape)
		if err != nil {
			return err
		}
	}
	if open && e.spread.kind == spreadWhole {
		e.shape[0] = e.Rows
	} else if open {
		return nil
	}
	return checkShape(e.shape)
}

// rowsIn returns how many rows of the shape so many elements fill.
func rowsIn(elements int64, shape []int64) (int64, error) {
	if len(shape) == 0 {
		return 0, errkind.Errorf(ErrInvalid, "a scalar has no rows")
	}
	if err := checkShape(shape[1:]); err != nil {
		return 0, err
	}
	row := product(shape[1:])
	if rows := elements / max(row, 1); rows*row == elements {
		return rows, nil
	}
	return 0, errkind.Errorf(ErrInvalid, "its %d elements in memory are no whole number of rows of shape %v", elements, shape[1:])
}

// findPart also settles the number of rows.
func (e *entry) findPart(rows rowRange, c comm.Comm) (part, error) {
	s := e.spread
	switch s.kind {
	case spreadWhole:
		s.box = wholeBox(e.shape)
	case spreadRows:
		if e.shape[0] == -1 {
			e.shape[0] = rows.Total
		}
		if rows.Total != e.shape[0] && product(e.shape[1:]) > 0 {
			return part{}, errkind.Errorf(ErrInvalid, "the parts overlap or leave a gap: the ranks hold %d rows, and the shape is %v", rows.Total, e.shape)
		}
		s.box = rowsBox(e.shape, rows.First, rows.Count)
	}
	p, err := newPart(e.shape, s, c.Rank(), c.Size())
	if err != nil {
		return p, errkind.Errorf(ErrInvalid, "%w", err)
	}
	if p.count != e.elements {
		return p, errkind.Errorf(ErrInvalid, "its memory has %d elements, but its part of the shape %v has %d", e.elements, e.shape, p.count)
	}
	if s.kind == spreadWhole && c.Rank() > 0 {
		p.count = 0 // rank 0 writes it for all
	}
	return p, nil
}

// sum returns -1 on overflow.
func sum(counts []int64) (total int64) {
	for _, n := range counts {
		next, ok := checked.Add(total, n)
		if !ok {
			return -1
		}
		total = next
	}
	return total
}

// addTo returns the indices of the variables that it adds.
func (e *entry) addTo(b *headerBuilder) (indices []int, err error) {
	dims := make([]cdf.Dim, len(e.shape))
	for axis, n := range e.shape {
		dims[axis] = cdf.Dim{Name: dimName(e.name, axis), Len: n}
		if e.dims != nil {
			dims[axis].Name = e.dims[axis]
		}
		if err := checkName(dims[axis].Name); err != nil {
			return nil, err
		}
	}
	for _, c := range e.columns {
		indices = append(indices, len(b.header.Vars))
		if err := b.add(c, dims, e.encoded); err != nil {
			return nil, err
		}
	}
	return indices, nil
}
