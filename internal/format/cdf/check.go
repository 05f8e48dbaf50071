package cdf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/checked"
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrFormat, fmt.Sprintf(format, args...))
}

func overflows(v *Var) error {
	return invalid("variable %q is too large: its size overflows 64 bits", v.Name)
}

// measure checks the dimensions and shapes, and sets RecordSize.
func (h *Header) measure() error {
	if err := h.checkDims(); err != nil {
		return err
	}
	var total, last, recordVars int64
	for i := range h.Vars {
		v := &h.Vars[i]
		if err := h.checkShape(v); err != nil {
			return err
		}
		slab, ok := h.slabSize(v)
		if ok && h.IsRecord(v) {
			total, ok = checked.Add(total, Pad(slab))
			last = slab
			recordVars++
		}
		if !ok {
			return overflows(v)
		}
	}
	h.RecordSize = total
	// A lone record variable is not padded to four bytes (NetCDF classic
	// format, "Note on padding").
	if recordVars == 1 {
		h.RecordSize = last
	}
	return nil
}

func (h *Header) checkDims() error {
	record := -1
	for i, d := range h.Dims {
		switch {
		case d.Len < 0:
			return invalid("dimension %q has the length %d", d.Name, d.Len)
		case d.Len == 0 && record >= 0:
			return invalid("%q and %q both have length zero, which only the one record dimension may", h.Dims[record].Name, d.Name)
		case d.Len == 0:
			record = i
		}
	}
	return nil
}

func (h *Header) checkShape(v *Var) error {
	if !v.Type.valid() {
		return invalid("variable %q has the unknown %v", v.Name, v.Type)
	}
	for axis, id := range v.Dims {
		if id < 0 || id >= len(h.Dims) {
			return invalid("variable %q uses dimension %d, but there are only %d", v.Name, id, len(h.Dims))
		}
		if axis > 0 && h.Dims[id].Len == 0 {
			return invalid("variable %q has the record dimension %q in a place other than the first", v.Name, h.Dims[id].Name)
		}
	}
	return nil
}

// checkPlaces makes sure that End cannot overflow, and that no variable would
// be read from the header or from another variable's bytes.
func (h *Header) checkPlaces() error {
	var filled []*Var
	for i := range h.Vars {
		v := &h.Vars[i]
		span, ok := Pad(h.SlabSize(v)), true
		switch {
		case !h.IsRecord(v):
			filled = append(filled, v)
		case h.Records > 0:
			filled = append(filled, v)
			span, ok = checked.Mul(h.Records, h.RecordSize)
		}
		if end, fits := checked.Add(v.Begin, span); !ok || !fits || Pad(end) < end {
			return overflows(v)
		}
	}
	return h.checkApart(filled)
}

func (h *Header) checkApart(vars []*Var) error {
	slices.SortStableFunc(vars, func(a, b *Var) int { return cmp.Compare(a.Begin, b.Begin) })
	for i, v := range vars {
		if v.Begin < h.Size {
			return invalid("variable %q begins at byte %d, inside the header", v.Name, v.Begin)
		}
		// Where the size of the file cannot tell, an overlap is the only sign
		// that a dimension has grown by damage.
		if i > 0 && v.Begin < vars[i-1].Begin+h.SlabSize(vars[i-1]) {
			return invalid("variable %q is too large for its place: it overlaps %q, so the file is damaged or truncated", vars[i-1].Name, v.Name)
		}
	}
	return nil
}
