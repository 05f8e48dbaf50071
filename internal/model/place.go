package model

import (
	"bytes"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A place says where a variable's elements lie: in an array of their own, or
// within the records of one.
type place struct {
	array  storage.Array
	offset int64   // within a record
	inner  []int64 // the strides of the last axes, which lie within a record
}

const (
	// maxWidth keeps a width times a character's size from overflowing.
	maxWidth = 1 << 58
	// maxDecodedGrowth bounds the bytes that decoding makes of one stored byte.
	maxDecodedGrowth = 16
)

// locate finds the variable's place, given that of the records that it may be a field of.
func (s *selection) locate(records place) {
	v := s.v
	if v.Refusal != nil {
		s.err = v.Refusal
		return
	}
	shape := wholeShape(s.axes)
	s.place = place{array: v.storage(shape)}
	if s.place.array == nil && records.array != nil {
		own := v.Strides
		if own == nil {
			own = grid.DenseStrides(lengths(v.Dims), v.ElemSize())
		}
		s.place = place{records.array, records.offset + v.Offset, slices.Concat(records.inner, own)}
	}
	if s.place.array == nil && v.Kind != value.Struct { // it has no bytes, so any read finds it truncated
		bare := *v
		bare.Source = storage.NewSource(bytes.NewReader(nil), 0)
		s.place.array = bare.storage(shape)
	}
	if v.Width < 0 || v.Width > maxWidth || !s.place.fits(shape, v.ElemSize()) {
		s.err = errkind.Errorf(errkind.ErrMalformed, "its size overflows 64 bits")
	}
}

// fits reports whether every offset and size of the variable, decoded or not,
// is an int64. Nothing that is derived from its axes can overflow after that.
func (p place) fits(shape []int64, size int64) bool {
	total, ok := checked.Mul(max(size, 1), maxDecodedGrowth)
	ok = ok && size >= 0 && len(p.inner) <= len(shape)
	for i := 0; ok && i < len(shape); i++ {
		total, ok = checked.Mul(total, max(shape[i], 1))
		ok = ok && shape[i] >= 0
	}
	if !ok {
		return false
	}
	within := storage.Strided{Offset: p.offset, Shape: shape[len(shape)-len(p.inner):], Strides: p.inner}
	if records, ok := p.array.(*storage.Strided); ok {
		within = storage.Strided{Offset: records.Offset + p.offset, Shape: shape, Strides: slices.Concat(records.Strides, p.inner)}
	}
	return within.Fits(size)
}

// newPlan returns what reads the array's stored elements.
func (a *Array) newPlan() *storage.Plan {
	array, member := a.place.array, storage.Member{Offset: a.place.offset, Unit: datatype.Uint8, CellStrides: a.place.inner}
	if a.v.Kind != value.Struct {
		member.Rep = a.v.Rep
		member.Unit, member.Units = a.v.unit()
	} else if array == nil || !array.Layout().Nullable {
		return nil
	}
	region := regionOf(a.axes)
	rank := len(region) - len(a.place.inner)
	member.Cell = region[rank:]
	return storage.NewPlan(array, region[:rank:rank], member, &a.ds.resources)
}

// newHeap returns what resolves the array's elements, or nil if they need nothing.
func (a *Array) newHeap() storage.Heap {
	v := a.v
	if v.Kind != value.List || v.Heap != nil || a.plan.Layout().ItemBytes > 0 {
		return v.Heap
	}
	heap := &storage.OffsetHeap{
		Source: v.Item.Source, Offset: v.Item.Offset, Size: v.HeapSize, Wide: v.Type.Size() == 8,
		Rep: v.Item.Rep, Bits: v.Item.Kind == value.Bits, Resources: &a.ds.resources,
	}
	heap.Unit, _ = v.Item.unit()
	if records, ok := a.place.array.(*storage.Strided); ok && heap.Source == nil {
		heap.Source = records.Source
	}
	return heap
}
