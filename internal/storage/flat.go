package storage

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/segment"
)

// A flat is one member of a region of a strided array, with the member's own
// dimensions after the array's. It keeps its views, since building one takes
// longer than a small read does.
type flat struct {
	source    *Source
	resources *Resources
	offset    int64
	strides   []int64
	region    grid.Region
	rep       datatype.Rep
	unit      *datatype.Type
	units     int64

	n          int64 // values
	size       int64 // of a value in memory
	storedSize int64 // and in the source
	bytes      span  // what all the values cover
	inOrder    bool  // C order ascends through the source, so one view serves any range

	transfers atomic.Pointer[[]transfer]
	views     atomic.Pointer[[]atomic.Pointer[fileview.View]] // see readPart
}

func newFlat(s *Strided, region grid.Region, m Member, res *Resources) *flat {
	f := &flat{
		source: s.Source, resources: res, offset: s.Offset + m.Offset, strides: s.Strides, region: region,
		rep: m.Rep, unit: m.Unit, units: m.Units, size: m.Size(), storedSize: m.storedSize(),
	}
	if len(m.Cell) > 0 {
		f.strides, f.region = slices.Concat(s.Strides, m.CellStrides), slices.Concat(region, m.Cell)
	}
	f.n = f.region.Len()
	if f.isEmpty() {
		return f
	}
	f.bytes, f.inOrder = cover(f.region, f.strides, f.offset, f.storedSize), true
	reach := f.storedSize
	for dim, x := range slices.Backward(f.region) {
		if x.N > 1 {
			stride := x.Runs[0].Step * f.strides[dim]
			f.inOrder = f.inOrder && len(x.Runs) == 1 && stride >= reach
			reach += (x.N - 1) * stride
		}
	}
	return f
}

func (f *flat) isEmpty() bool { return f.n == 0 || f.size == 0 }

// span returns the bytes that a range of values covers.
func (f *flat) span(first, n int64) (s span) {
	switch {
	case n == 0 || f.size == 0:
		return span{}
	case n == f.n:
		return f.bytes
	case f.inOrder:
		return span{f.address(first), f.address(first+n-1) + f.storedSize}
	}
	_ = f.region.Boxes(first, n, func(b grid.Box) error { // never fails
		s = s.union(cover(f.region.Part(b.Sides), f.strides, f.offset, f.storedSize))
		return nil
	})
	return s
}

// address returns the offset of a value of a flat that is in order.
func (f *flat) address(value int64) int64 {
	offset := f.offset
	for dim, x := range slices.Backward(f.region) {
		offset += (x.Runs[0].Start + value%x.N*x.Runs[0].Step) * f.strides[dim]
		value /= x.N
	}
	return offset
}

// check reports whether the source holds a range of values.
func (f *flat) check(first, n int64) error {
	if f.bytes.hi == 0 || f.bytes.hi <= f.source.size {
		return nil
	}
	return f.source.holds(f.span(first, n).hi)
}

// read copies a range of values, which check has passed, to dst. The pages that
// it touches stay mapped.
func (f *flat) read(ctx context.Context, dst []byte, first, n int64) error {
	if n == 0 || f.size == 0 {
		return nil
	}
	if !f.inOrder && n < f.n {
		return f.readBoxes(ctx, dst, first, n)
	}
	transfers, err := f.whole(ctx)
	switch {
	case err != nil:
		return err
	case f.inOrder:
		return f.readThrough(ctx, transfers[0].view, dst, first, n)
	}
	return runTransfers(ctx, transfers, dst)
}

// whole returns the transfers of all the values, which it plans once.
func (f *flat) whole(ctx context.Context) ([]transfer, error) {
	if transfers := f.transfers.Load(); transfers != nil {
		return *transfers, nil
	}
	transfers, err := f.plan(ctx, f.region, 0, grid.DenseStrides(f.region.Shape(), 1))
	if err == nil {
		f.transfers.Store(&transfers)
	}
	return transfers, err
}

// readThrough is read for a flat that is in order, with a view of it.
func (f *flat) readThrough(ctx context.Context, v *fileview.View, dst []byte, first, n int64) error {
	return readView(ctx, v, f.values(dst, n), first*f.units, nil)
}

// values returns the buffer of n values side by side in dst.
func (f *flat) values(dst []byte, n int64) segment.Buffer {
	return segment.Buffer{Data: dst, Type: f.unit, Count: n * f.units}
}

func (f *flat) readBoxes(ctx context.Context, dst []byte, first, n int64) error {
	return f.region.Boxes(first, n, func(b grid.Box) error {
		transfers, err := f.plan(ctx, f.region.Part(b.Sides), b.First-first, grid.DenseStrides(grid.Lengths(b.Sides), 1))
		if err != nil {
			return err
		}
		return runTransfers(ctx, transfers, dst)
	})
}

// readPart reads one of the parts, each of length values, that a flat in order is
// cut into. A view remembers how it made its last read, so a part with a view of
// its own is planned only once.
func (f *flat) readPart(ctx context.Context, dst []byte, part int, length int64) error {
	parts := int((f.n-1)/length + 1)
	views := f.views.Load()
	if views == nil || len(*views) != parts {
		views = new(make([]atomic.Pointer[fileview.View], parts))
		f.views.Store(views)
	}
	view := (*views)[part].Load()
	if view == nil {
		transfers, err := f.whole(ctx)
		if err != nil {
			return err
		}
		t := &transfers[0]
		if view, err = fileview.New(t.storage, t.offset, f.unit, t.file, f.rep); err != nil {
			return err
		}
		(*views)[part].Store(view)
	}
	first := int64(part) * length
	return f.readThrough(ctx, view, dst, first, min(length, f.n-first))
}
