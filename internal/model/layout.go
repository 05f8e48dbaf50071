package model

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/segment"
)

// A place says where the elements of a whole variable lie.
type place struct {
	source  *Source
	offset  int64
	strides []int64
	rep     datatype.Rep
	unit    *datatype.Type // an element is so many units
	units   int64
}

// denseStrides returns the strides of C order. They may have wrapped if the
// array is too large, which fits finds.
func denseStrides(axes []axis, size int64) []int64 {
	strides := make([]int64, len(axes))
	for i, x := range slices.Backward(axes) {
		strides[i] = size
		size *= max(x.dim.Len, 1)
	}
	return strides
}

// maxDecodedGrowth bounds the bytes that decoding makes of one stored byte.
const maxDecodedGrowth = 16

// fits reports whether every offset and size of the variable, decoded or not,
// is an int64. Nothing that is derived from its axes can overflow after that.
func (p place) fits(axes []axis, size int64) bool {
	total, ok := checked.Mul(max(size, 1), maxDecodedGrowth)
	end, inRange := checked.Add(p.offset, size)
	ok = ok && inRange && size >= 0 && p.offset >= 0 && len(p.strides) == len(axes)
	for i := 0; ok && i < len(axes); i++ {
		n, stride := axes[i].dim.Len, p.strides[i]
		reach, reachOK := checked.Mul(max(n-1, 0), stride)
		end, inRange = checked.Add(end, reach)
		total, ok = checked.Mul(total, max(n, 1))
		ok = ok && reachOK && inRange && n >= 0 && stride >= 0
	}
	return ok
}

// A layout moves the chosen elements of a variable into dense memory.
type layout struct {
	place
	axes      []axis
	n         int64 // elements
	size      int64 // of an element in memory
	fileSize  int64 // and in the source
	bytes     span  // what all the elements cover
	inOrder   bool  // C order ascends through the source, so one view serves any range
	transfers atomic.Pointer[[]transfer]
	slabs     slabs
}

func (l *layout) init(p place, axes []axis) {
	l.place, l.axes, l.n = p, axes, count(axes)
	l.size, l.fileSize = p.units*p.unit.Size(), p.units*p.unit.Bounds(p.rep).Size
	if l.n == 0 || l.size == 0 {
		return
	}
	l.bytes = l.cover(axes)
	l.inOrder = true
	reach := l.fileSize
	for i, x := range slices.Backward(axes) {
		if x.n > 1 {
			stride := x.runs[0].step * l.strides[i]
			l.inOrder = l.inOrder && len(x.runs) == 1 && stride >= reach
			reach += (x.n - 1) * stride
		}
	}
}

// cover returns the span of the elements that axes choose, which are not none.
func (l *layout) cover(axes []axis) span {
	s := span{l.offset, l.offset + l.fileSize}
	for i, x := range axes {
		lo, hi := x.bounds()
		s.lo += lo * l.strides[i]
		s.hi += hi * l.strides[i]
	}
	return s
}

// span returns the bytes that a range of elements covers.
func (l *layout) span(first, n int64) (s span) {
	switch {
	case n == 0 || l.size == 0:
		return span{}
	case n == l.n:
		return l.bytes
	case l.inOrder:
		return span{l.address(first), l.address(first+n-1) + l.fileSize}
	}
	_ = boxes(l.axes, first, n, func(b box) error { // never fails
		s = s.union(l.cover(b.of(l.axes)))
		return nil
	})
	return s
}

// address returns the offset of an element of a layout that is in order.
func (l *layout) address(element int64) int64 {
	offset := l.offset
	for i, x := range slices.Backward(l.axes) {
		offset += (x.runs[0].start + element%x.n*x.runs[0].step) * l.strides[i]
		element /= x.n
	}
	return offset
}

// check reports whether the source holds a range of elements.
func (l *layout) check(first, n int64) error {
	if l.bytes.hi == 0 || l.bytes.hi <= l.source.size {
		return nil
	}
	if end := l.span(first, n).hi; end > l.source.size {
		return truncated(end, l.source.size)
	}
	return nil
}

// read copies a range of elements, which check has passed, to dst.
func (l *layout) read(ctx context.Context, d *Dataset, dst []byte, first, n int64) error {
	if n == 0 || l.size == 0 {
		return nil
	}
	if l.slabs.elements > 0 {
		return l.readSlabs(ctx, d, dst, first, n)
	}
	return l.readMapped(ctx, d, dst, first, n)
}

// readMapped is read without slabs. The pages that it touches stay mapped.
func (l *layout) readMapped(ctx context.Context, d *Dataset, dst []byte, first, n int64) error {
	if !l.inOrder && n < l.n {
		return l.readBoxes(ctx, d, dst, first, n)
	}
	transfers, err := l.whole(ctx, d)
	switch {
	case err != nil:
		return err
	case l.inOrder:
		return l.readThrough(ctx, transfers[0].view, dst, first, n)
	}
	return runTransfers(ctx, transfers, dst)
}

// whole returns the transfers of all the elements, which it plans once.
func (l *layout) whole(ctx context.Context, d *Dataset) ([]transfer, error) {
	if transfers := l.transfers.Load(); transfers != nil {
		return *transfers, nil
	}
	transfers, err := l.plan(ctx, d, l.axes)
	if err == nil {
		l.transfers.Store(&transfers)
	}
	return transfers, err
}

// newView returns another view of a layout that is in order.
func (l *layout) newView(ctx context.Context, d *Dataset) (*fileview.View, error) {
	transfers, err := l.whole(ctx, d)
	if err != nil {
		return nil, err
	}
	t := &transfers[0]
	return fileview.New(t.storage, t.offset, l.unit, t.file, l.rep)
}

// readThrough is read for a layout that is in order, with a view of it.
func (l *layout) readThrough(ctx context.Context, v *fileview.View, dst []byte, first, n int64) error {
	return readView(ctx, v, segment.Buffer{Data: dst, Type: l.unit, Count: n * l.units}, first*l.units)
}

func (l *layout) readBoxes(ctx context.Context, d *Dataset, dst []byte, first, n int64) error {
	return boxes(l.axes, first, n, func(b box) error {
		transfers, err := l.plan(ctx, d, b.of(l.axes))
		if err != nil {
			return err
		}
		return runTransfers(ctx, transfers, dst[(b.first-first)*l.size:])
	})
}

func truncated(end, size int64) error {
	return Errorf(ErrTruncated, "needs bytes up to %s but the file ends at %s: it is truncated",
		display.Thousands(end), display.Thousands(size))
}
