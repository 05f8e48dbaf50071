package rechunk

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/segment"
)

// sized returns n bytes of any content, aligned for every number, in b if they fit.
func sized(b []byte, n int64) []byte {
	if int64(cap(b)) >= n {
		return b[:n]
	}
	return rawbytes.Of(make([]uint64, (n+7)/8))[:n]
}

// each calls task for 0 to n-1, about in that order, with the memory of the worker that does it.
func (r *run) each(ctx context.Context, n int64, task func(w *worker, i int64) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for k := range min(int64(len(r.workers)), n) {
		group.Go(func() error {
			for i := next.Add(1) - 1; i < n; i = next.Add(1) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := task(&r.workers[k], i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// writeChunks writes the chunks that a block consists of.
func (r *run) writeChunks(ctx context.Context, box Box, block []byte) error {
	counts := make([]int64, len(r.To))
	for dim, n := range r.To {
		counts[dim] = (box.Shape[dim]-1)/n + 1
	}
	return r.each(ctx, Box{Shape: counts}.Elements(), func(w *worker, i int64) error {
		rank := len(counts)
		numbers := make([]int64, 3*rank)
		cell, inside := numbers[:rank:rank], Box{numbers[rank : 2*rank], numbers[2*rank:]}
		for dim, n := range slices.Backward(r.To) {
			cell[dim] = box.Start[dim]/n + i%counts[dim]
			i /= counts[dim]
			inside.Start[dim] = cell[dim] * n
			inside.Shape[dim] = min(n, r.Shape[dim]-inside.Start[dim])
		}
		chunk, err := r.gather(w, inside, box, block)
		if err != nil {
			return err
		}
		return r.Write(cell, chunk, &w.spare)
	})
}

// gather returns the chunk whose part within the array is inside, from the block that holds it.
func (r *run) gather(w *worker, inside, box Box, block []byte) ([]byte, error) {
	whole := Box{inside.Start, r.To}
	isWhole, size := slices.Equal(inside.Shape, r.To), whole.Elements()*r.Size
	if isWhole && (len(r.To) == 0 || slices.Equal(r.To[1:], box.Shape[1:])) {
		return block[inside.position(box)*r.Size:][:size], nil
	}
	w.chunk = sized(w.chunk, size)
	if !isWhole {
		for n := copy(w.chunk, r.Padding); n < len(w.chunk); {
			n += copy(w.chunk[n:], w.chunk[:n])
		}
	}
	from, err := inside.layoutIn(box, block, r.Size)
	if err != nil {
		return nil, err
	}
	to, err := inside.layoutIn(whole, w.chunk, r.Size)
	if err != nil {
		return nil, err
	}
	return w.chunk, segment.Copy(to, from)
}
