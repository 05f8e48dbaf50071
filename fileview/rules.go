package fileview

import (
	"fmt"

	"github.com/dtio/dtio/dataloop"
	"github.com/dtio/dtio/datatype"
)

func (v *View) checkArguments(disp int64, filetype *datatype.Type, rep datatype.Rep) error {
	switch {
	case v.reader == nil || v.etype == nil || filetype == nil:
		return invalid("the storage, the etype and the filetype may not be nil")
	case disp < 0:
		return invalid("displacement %d is negative", disp)
	case rep != datatype.Native && rep != datatype.External32 && rep != datatype.LittleEndian:
		return invalid("unknown representation %d", int(rep))
	case v.strategy < Auto || v.strategy > TwoPhase:
		return invalid("unknown %v", v.strategy)
	case v.aggregators < 1:
		return invalid("%d aggregators: there must be at least one", v.aggregators)
	case v.stripe < 1 || v.stripe > maxStripe:
		return invalid("a stripe of %d bytes: it must have from 1 to %d", v.stripe, maxStripe)
	case v.stripeUnit < 0 || v.stripeUnit > maxStripe:
		return invalid("a stripe unit of %d bytes: it must have from 1 to %d", v.stripeUnit, maxStripe)
	case v.buffer < page || v.buffer > maxStripe:
		return invalid("a buffer of %d bytes: it must have from %d to %d", v.buffer, page, maxStripe)
	}
	return nil
}

// checkTypes applies MPI 4.1, 14.3 ("File Views"), in the file's sizes. It lets
// holes have any length, as the columns of a packed table need.
func (v *View) checkTypes(storedEtype *datatype.Type) error {
	if v.etypeSize == 0 {
		return invalid("the etype holds no data")
	}
	if _, err := v.ordering("etype", storedEtype); err != nil {
		return err
	}
	if v.tileSize == 0 {
		return nil // a rank's share of a darray may be empty
	}
	if v.etype.Basic() != datatype.Byte && (v.tileSize%v.etypeSize != 0 || !sameElements(v.givenFiletype, v.etype)) {
		return invalid("the filetype is not built of etypes: its elements are not those of %.80s, repeated", v.etype)
	}
	order, err := v.ordering("filetype", v.filetype)
	if err == nil {
		order, err = v.tiledOrdering(order)
	}
	v.overlaps = order != dataloop.Ascending
	return err
}

func (v *View) ordering(role string, t *datatype.Type) (dataloop.Ordering, error) {
	order := t.Loop(v.rep).Ordering()
	if lb := t.Bounds(v.rep).TrueLB; lb < 0 {
		return order, invalid("the %s has a negative displacement (%d bytes in %v)", role, lb, v.rep)
	}
	if order == dataloop.Unordered {
		return order, invalid("the displacements of the %s decrease in %v: reverse or transpose with the memory datatype instead", role, v.rep)
	}
	return order, nil
}

// tiledOrdering extends the ordering of one tile to the whole row of them.
func (v *View) tiledOrdering(one dataloop.Ordering) (dataloop.Ordering, error) {
	b := v.filetype.Bounds(v.rep)
	if b.Extent <= 0 {
		return one, invalid("the filetype's extent is %d bytes in %v, so its copies do not advance through the file", b.Extent, v.rep)
	}
	if b.TrueExtent <= b.Extent {
		return one, nil
	}
	two, err := datatype.Contiguous(2, v.filetype)
	if err != nil {
		return one, err
	}
	order := two.Loop(v.rep).Ordering()
	if order == dataloop.Unordered {
		return order, invalid("displacements decrease from one copy of the filetype to the next: in %v its data spans %d bytes, but its extent is %d",
			v.rep, b.TrueExtent, b.Extent)
	}
	return order, nil
}

// checkMemory applies the rule of 14.4.1, that memory holds etypes.
func (v *View) checkMemory(t *datatype.Type) error {
	if t == v.etype || t == v.lastMatch.Load() {
		return nil
	}
	if t.Basic() != datatype.Byte && v.etype.Basic() != datatype.Byte && !sameElements(t, v.etype) {
		return fmt.Errorf("%w: memory holds %.80s, and the view %.80s", ErrMismatch, t, v.etype)
	}
	v.lastMatch.Store(t)
	return nil
}

func (v *View) checkWritable() error {
	switch {
	case v.writer == nil:
		return invalid("the storage has no WriteAt method")
	case v.tileSize == 0:
		return errNoData
	case v.overlaps:
		return invalid("the filetype overlaps itself in %v, so it can only be read", v.rep)
	}
	return v.group.checkWrite()
}

// sameElements reports whether a and b, each repeated without end, are the same
// sequence of basic types. Both must hold data.
func sameElements(a, b *datatype.Type) bool {
	if a.Basic() != nil || b.Basic() != nil {
		return a.Basic() == b.Basic()
	}
	common, rest := a.Elements(), b.Elements()
	for rest != 0 {
		common, rest = rest, common%rest
	}
	as, errA := datatype.HVector(b.Elements()/common, 1, 0, a)
	bs, errB := datatype.HVector(a.Elements()/common, 1, 0, b)
	return errA == nil && errB == nil && datatype.SameSignature(as, bs)
}
