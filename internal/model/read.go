package model

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"math"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// Read decodes n elements, from first on in C order, into dst. It is for a read
// on its own: a loop over batches needs a [Scan].
func (a *Array) Read(ctx context.Context, dst *value.Values, first, n int64) error {
	if err := a.check(first, n); err != nil {
		return err
	}
	err := a.prepare(dst, first, n, func(leaf *Array, block *storage.Block, first, n int64) error {
		return leaf.wrap(leaf.plan.Read(ctx, block, 0, first, n))
	})
	if err != nil {
		return err
	}
	return a.decode(ctx, dst)
}

// Check returns the error that reading the whole array would meet for want of
// bytes. It reads nothing, so it does not vouch for chunks or the items of lists.
func (a *Array) Check() error { return a.check(0, a.Len()) }

func (a *Array) check(first, n int64) error {
	switch a.compiled(); {
	case a.err != nil:
		return a.Err()
	case a.ds.resources.Closed():
		return a.ds.wrap(fs.ErrClosed)
	case a.ds.lookupFailure() != nil:
		return a.ds.lookupFailure()
	case first < 0 || n < 0 || n > a.Len()-first:
		return a.wrap(errkind.Errorf(errkind.ErrSelection, "%d elements from %d on are not among its %d", n, first, a.Len()))
	}
	for _, f := range a.fields {
		if err := f.check(first*f.perRecord(), n*f.perRecord()); err != nil {
			return err
		}
	}
	if a.plan == nil {
		return nil
	}
	if err := a.plan.Check(first, n); err != nil {
		return fmt.Errorf("%s: %s %w", a.ds.header.Name, a.label, err)
	}
	return nil
}

// A read has three steps, so that several columns can share the second: prepare
// makes room for the elements, their plans copy them, and decode decodes them.

// prepare readies dst for a range of elements, and calls want on the array and on
// each of its fields that has elements to copy, with the block that they go to.
func (a *Array) prepare(dst *value.Values, first, n int64, want func(leaf *Array, block *storage.Block, first, n int64) error) error {
	block, err := a.reserve(dst, n)
	if err == nil && a.plan != nil {
		err = want(a, block, first, n)
	}
	for i := range dst.SetChildren(len(a.fields)) {
		if err == nil {
			per := a.fields[i].perRecord()
			err = a.fields[i].prepare(&dst.Children[i], first*per, n*per, want)
		}
	}
	return err
}

// reserve readies dst for n elements, but not for their fields.
func (a *Array) reserve(dst *value.Values, n int64) (*storage.Block, error) {
	size, layout := a.storedSize(), storage.Layout{}
	if a.plan != nil {
		layout = a.plan.Layout()
	}
	if n*max(size, 1) > math.MaxInt/maxDecodedGrowth {
		return nil, a.wrap(errkind.Errorf(errkind.ErrUnsupported, "%d elements at once exceed this machine's address space", n))
	}
	return a.decoder.Prepare(dst, n, size, layout), nil
}

// storedSize returns the bytes of one element in memory, before it is decoded.
func (a *Array) storedSize() int64 {
	if a.compiled().plan == nil {
		return 0
	}
	return a.plan.Size()
}

// decode turns the elements that were copied into values.
func (a *Array) decode(ctx context.Context, dst *value.Values) error {
	for i, f := range a.fields {
		if err := f.decode(ctx, &dst.Children[i]); err != nil {
			return err
		}
	}
	if a.heap != nil {
		return a.wrap(a.decoder.DecodeFrom(ctx, dst, a.heap, a.plan.Size()))
	}
	return a.wrap(a.decoder.Decode(dst))
}

// weight estimates the bytes that reading takes for one element.
func (a *Array) weight() int64 {
	t, weight := a.Type(), a.storedSize()
	switch {
	case a.err != nil:
	case a.v.Kind == value.List:
		const usualList = 32
		inFile := max(grid.Whole(wholeShape(a.axes)...).Len(), 1)
		weight += cmp.Or(a.plan.Layout().ItemBytes, min(a.v.HeapSize/inFile, storage.MaxItemBytes), max(a.sampledListBytes(), usualList))
	case t.Number != nil:
		weight = max(weight, t.Number.Size()*t.Cell())
	case t.Kind == value.Text:
		weight += 4
	}
	for _, f := range a.fields {
		weight += f.weight() * f.perRecord()
	}
	return weight
}

// sampledListBytes returns the mean size of the array's first lists, if their
// heap can tell it, and else 0. A failure comes again when they are read.
func (a *Array) sampledListBytes() int64 {
	const sample = 64
	heap, ok := a.heap.(storage.GaugedHeap)
	if !ok {
		return 0
	}
	a.sampleOnce.Do(func() {
		n := min(a.Len(), sample)
		if n == 0 || a.check(0, n) != nil {
			return
		}
		var descriptors storage.Block
		descriptors.Reset(n, a.plan.Size(), a.plan.Layout())
		if a.plan.Read(context.Background(), &descriptors, 0, 0, n) == nil {
			a.listBytes = min(heap.Gauge(descriptors.Data)/n, storage.MaxItemBytes)
		}
	})
	return a.listBytes
}
