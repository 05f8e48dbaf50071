package model

import (
	"context"
	"fmt"
	"io/fs"
	"math"

	"github.com/dtio/dtio/internal/rawbytes"
)

// Read decodes n elements, from first on in C order, into dst.
func (a *Array) Read(ctx context.Context, dst *Values, first, n int64) error {
	if err := a.begin(dst, first, n); err != nil {
		return err
	}
	if err := a.fetch(ctx, dst, 0, first, n); err != nil {
		return err
	}
	return a.finish(ctx, dst, first, false)
}

// Check returns the error that reading the whole array would meet for want of
// bytes. It reads nothing, so it does not vouch for the items of lists.
func (a *Array) Check() error { return a.check(0, a.Len()) }

func (a *Array) check(first, n int64) error {
	switch a.compiled(); {
	case a.err != nil:
		return a.Err()
	case a.ds.closed.Load():
		return a.ds.wrap(fs.ErrClosed)
	case first < 0 || n < 0 || n > a.Len()-first:
		return a.wrap(Errorf(ErrSelection, "%d elements from %d on are not among its %d", n, first, a.Len()))
	}
	for _, f := range a.fields {
		if err := f.check(first*f.perRecord(), n*f.perRecord()); err != nil {
			return err
		}
	}
	if err := a.stored.check(first, n); err != nil {
		return fmt.Errorf("%s: %s %w", a.ds.header.Name, a.label, err)
	}
	return a.wrap(a.valid.check(first, n))
}

// perRecord returns how many of a field's elements lie in one record.
func (a *Array) perRecord() int64 { return count(a.axes[len(a.axes)-a.cell:]) }

// A read has three steps, so that several columns can take turns at the second
// while their records are in the cache: begin makes room for the elements,
// fetch copies some of them, and finish decodes them all.

func (a *Array) begin(dst *Values, first, n int64) error {
	if err := a.check(first, n); err != nil {
		return err
	}
	return a.reserve(dst, n)
}

func (a *Array) reserve(dst *Values, n int64) error {
	size := a.stored.size
	if a.index {
		size = 8
	}
	if n*max(size, 1) > math.MaxInt/maxDecodedGrowth {
		return a.wrap(Errorf(ErrUnsupported, "%d elements at once exceed this machine's address space", n))
	}
	a.codec.buffer(dst, n, size)
	for i := range dst.children(len(a.fields)) {
		if err := a.fields[i].reserve(&dst.Children[i], n*a.fields[i].perRecord()); err != nil {
			return err
		}
	}
	return nil
}

// fetch copies n stored elements, from first on, to position at of dst.
func (a *Array) fetch(ctx context.Context, dst *Values, at, first, n int64) error {
	if a.index {
		a.axes[0].indices(rawbytes.As[int64](dst.Data)[at:][:n], first)
		return nil
	}
	for i, f := range a.fields {
		per := f.perRecord()
		if err := f.fetch(ctx, &dst.Children[i], at*per, first*per, n*per); err != nil {
			return err
		}
	}
	size := a.stored.size
	return a.wrap(a.stored.read(ctx, a.ds, a.codec.input(dst)[at*size:][:n*size], first, n))
}

// indices fills dst with the axis's indices from position first on.
func (x axis) indices(dst []int64, first int64) {
	for _, r := range x.runs {
		for ; first < r.n && len(dst) > 0; first++ {
			dst[0], dst = r.start+first*r.step, dst[1:]
		}
		first -= r.n
	}
}

// finish decodes what fetch copied, the elements from first on.
func (a *Array) finish(ctx context.Context, dst *Values, first int64, release bool) error {
	if a.v.Valid != nil {
		if err := a.readValid(ctx, dst, first); err != nil {
			return a.wrap(err)
		}
	}
	for i, f := range a.fields {
		if err := f.finish(ctx, &dst.Children[i], first*f.perRecord(), release); err != nil {
			return err
		}
	}
	if a.heap != nil {
		return a.wrap(a.heap.read(ctx, dst, release))
	}
	return a.wrap(a.codec.decode(dst))
}

func (a *Array) readValid(ctx context.Context, dst *Values, first int64) error {
	dst.scratch = sized(dst.scratch, int64(dst.Len))
	if err := a.valid.read(ctx, a.ds, dst.scratch, first, int64(dst.Len)); err != nil {
		return err
	}
	keepOutside(dst.bitmap(), dst.scratch, 0)
	dst.countNulls()
	return nil
}

// ReadStored copies n elements as they are stored, in native byte order, to
// dst, which it lengthens if need be. The array is not a struct or an index.
func (a *Array) ReadStored(ctx context.Context, dst []byte, first, n int64) ([]byte, error) {
	if err := a.check(first, n); err != nil {
		return dst, err
	}
	dst = sized(dst, n*a.stored.size)
	return dst, a.wrap(a.stored.read(ctx, a.ds, dst, first, n))
}

// Release drops the mapped pages of n elements, from first on, from memory.
func (a *Array) Release(first, n int64) {
	var p pages
	p.add(a, first, n)
	p.release()
}

// pages collects what a scan has passed, to release it in few calls.
type pages []sourceSpan

type sourceSpan struct {
	source *Source
	span
}

// add notes the pages of a range of a's elements.
func (p *pages) add(a *Array, first, n int64) {
	for _, f := range a.compiled().fields {
		p.add(f, first*f.perRecord(), n*f.perRecord())
	}
	if a.stored.slabs.elements > 0 {
		return // its reads release their own
	}
	s := sourceSpan{a.stored.source, a.stored.span(first, n)}
	if s.hi == 0 {
		return
	}
	if last := len(*p) - 1; last >= 0 {
		if t := &(*p)[last]; t.source == s.source && t.lo <= s.hi+releaseBytes && s.lo <= t.hi+releaseBytes {
			t.span = t.union(s.span)
			return
		}
	}
	*p = append(*p, s)
}

func (p *pages) release() {
	for _, s := range *p {
		s.source.release(s.span)
	}
	*p = (*p)[:0]
}
