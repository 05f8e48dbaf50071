package model

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/parallel"
)

// A range of rows of an array in Fortran order lies all through the source. A
// scan that went there for each batch would map the whole file each time, so
// it takes a large slab of rows in one pass, and serves its batches from that.
const (
	// slabBytes is the size of a slab, which the columns of a table divide among
	// them. Two are kept, since a scan's workers may be on both sides of an edge.
	slabBytes = 16 << 20
	// minSlabRead tells a scan from a look at a few rows.
	minSlabRead = 16 << 10
)

// slabs holds the last slabs that were read.
type slabs struct {
	elements int64 // in each; 0 if the layout needs none

	mu     sync.Mutex
	recent [2]slab // the newest first
	passes int     // over the source
	tiles  *tiles  // nil unless they stand in for the source
}

type slab struct {
	first int64
	data  []byte // empty until it is filled
}

// planSlabs gives slabs of about so many bytes to a layout that needs them.
func (l *layout) planSlabs(bytes int64) {
	if l.bytes.hi-l.bytes.lo > bytes && l.isTransposed() {
		l.slabs.elements = wholePlanes(l.axes, max(bytes/l.size, 1))
	}
}

// wholePlanes rounds a count of elements down, so that so many make one box.
func wholePlanes(axes []axis, n int64) int64 {
	plane := int64(1)
	for i := len(axes) - 1; i >= 0 && plane*axes[i].n <= n; i-- {
		plane *= axes[i].n
	}
	return n - n%plane
}

// isTransposed reports whether some axis has longer steps than one before it.
func (l *layout) isTransposed() bool {
	least := int64(-1)
	for i, x := range l.axes {
		if x.n > 1 {
			if least >= 0 && l.strides[i] > least {
				return true
			}
			least = l.strides[i]
		}
	}
	return false
}

// readSlabs is read for a layout with slabs. It leaves no pages mapped.
func (l *layout) readSlabs(ctx context.Context, d *Dataset, dst []byte, first, n int64) error {
	s := &l.slabs
	if n*l.size < minSlabRead || n > s.elements || l.bytes.hi > l.source.size {
		return l.readInPieces(ctx, d, dst, first, n)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for end := first + n; first < end; {
		b, err := l.slabAt(ctx, d, first-first%s.elements)
		if err != nil {
			return err
		}
		copied := copy(dst[:(end-first)*l.size], b.data[(first-b.first)*l.size:])
		dst, first = dst[copied:], first+int64(copied)/l.size
	}
	return nil
}

// slabAt returns the slab that starts at an element, reading it in place of the older one.
func (l *layout) slabAt(ctx context.Context, d *Dataset, first int64) (slab, error) {
	recent := &l.slabs.recent
	for _, b := range recent {
		if b.first == first && len(b.data) > 0 {
			return b, nil
		}
	}
	n := min(l.slabs.elements, l.n-first)
	b := slab{first, sized(recent[1].data, n*l.size)}
	recent[1] = slab{}
	if err := l.fillSlab(ctx, d, b.data, first, n); err != nil {
		return slab{}, err
	}
	recent[0], recent[1] = b, recent[0]
	return b, nil
}

func (l *layout) fillSlab(ctx context.Context, d *Dataset, dst []byte, first, n int64) error {
	s := &l.slabs
	if s.tiles == nil && s.passes == slabsBeforeTiles && l.needsTiles() {
		// Without room for them the scan is only slower, and meets a fault of
		// the source again.
		if s.tiles, _ = l.makeTiles(ctx, d); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if s.tiles != nil {
		return s.tiles.read(ctx, l, dst, first, n)
	}
	s.passes++
	return l.readInPieces(ctx, d, dst, first, n)
}

// readInPieces reads a range of elements from the source, and leaves no pages mapped.
func (l *layout) readInPieces(ctx context.Context, d *Dataset, dst []byte, first, n int64) error {
	return boxes(l.axes, first, n, func(b box) error {
		return l.readBox(ctx, d, dst[(b.first-first)*l.size:], b.of(l.axes))
	})
}

// readBox reads what axes choose through a few megabytes of the source at a
// time, and releases each piece after it.
func (l *layout) readBox(ctx context.Context, d *Dataset, dst []byte, axes []axis) error {
	transfers, err := l.plan(ctx, d, l.inPieces(axes))
	if err != nil {
		return err
	}
	return parallel.Do(ctx, len(transfers), func(i int) error {
		t := &transfers[i]
		defer l.source.release(span{t.offset, t.offset + t.file.Bounds(l.rep).TrueExtent})
		return runTransfers(ctx, transfers[i:i+1], dst)
	})
}

// sourceOrder lists the axes from the longest steps in the source to the shortest.
func (l *layout) sourceOrder() []int {
	order := make([]int, len(l.axes))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(l.strides[j], l.strides[i]) })
	return order
}

// inPieces cuts the runs of the axes with the longest steps, until no
// combination of runs covers much more than releaseBytes.
func (l *layout) inPieces(axes []axis) []axis {
	for _, i := range l.sourceOrder() {
		var pieces []run
		for _, r := range axes[i].runs {
			most := max(releaseBytes/max(l.strides[i]*max(r.step, -r.step), 1), 1)
			for at := int64(0); at < r.n; at += most {
				pieces = append(pieces, run{r.start + at*r.step, r.step, min(most, r.n-at)})
			}
		}
		if axes[i].runs = pieces; l.strides[i] <= releaseBytes {
			break
		}
	}
	return axes
}
