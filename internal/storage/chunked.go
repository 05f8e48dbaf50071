package storage

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
)

const (
	// MaxChunkBytes is the largest chunk that is decoded, unless the budget is larger still.
	MaxChunkBytes = 1 << 30
	// locateBatch chunks are located at a time.
	locateBatch = 8192
)

// Layout implements [Array].
func (c *Chunked) Layout() Layout {
	return Layout{
		Grid: append(grid.Grid{}, c.Grid...), Remote: blob.IsRemote(c.File) || blob.IsRemote(c.Store),
		Nullable: c.Nullable, ItemBytes: c.ItemBytes,
	}
}

// ChunkShape returns the longest length of a chunk along each dimension.
func (c *Chunked) ChunkShape() []int64 {
	shape := make([]int64, len(c.Grid))
	for dim, cuts := range c.Grid {
		shape[dim] = cuts.Longest()
		if c.Clipped {
			shape[dim] = min(shape[dim], c.Shape[dim])
		}
	}
	return shape
}

// extent returns the first index that a chunk holds along a dimension, and how many it holds.
func (c *Chunked) extent(dim int, chunk int64) (start, n int64) {
	start, n = c.Grid[dim].Extent(chunk)
	if c.Clipped {
		n = min(n, c.Shape[dim]-start)
	}
	return start, n
}

// A chunkedRead is one call of [Chunked.Read].
type chunkedRead struct {
	*Chunked
	Request
	layers [][]grid.Layer // of each dimension
	along  int            // the last dimension in which the region meets several chunks
	bytes  int64          // of the largest decoded chunk
	remote bool
	cached bool // the read is so small that it may well be repeated
	items  sync.Mutex

	fillOnce sync.Once
	fill     Block

	*hand
}

// A hand is the chunks that a read is at work on. Its lists are as large as the
// values of small chunks, so they are used again.
type hand struct {
	refs     []Ref
	overlaps [][]grid.Piece // rank entries for each of refs
	cells    []int64
	wanted   []wanted
	fetches  []fetch
}

var hands = sync.Pool{New: func() any { return new(hand) }}

// Read implements [Array]. It decodes each chunk that the region meets once.
func (c *Chunked) Read(ctx context.Context, request Request) error {
	r := &chunkedRead{Chunked: c, Request: request, remote: blob.IsRemote(c.File) || blob.IsRemote(c.Store)}
	var fits bool
	r.bytes, fits = checked.Product(append(c.ChunkShape(), max(c.Size, 1))...)
	if !fits || r.bytes > math.MaxInt/4 {
		return errkind.Errorf(errkind.ErrUnsupported, "its chunks of %v elements exceed this machine's address space", c.ChunkShape())
	}
	chunks := int64(1)
	r.layers = make([][]grid.Layer, len(r.Region))
	for dim, x := range r.Region {
		r.layers[dim] = x.Split(c.Grid[dim])
		chunks *= int64(len(r.layers[dim]))
		if len(r.layers[dim]) > 1 {
			r.along = dim
		}
	}
	r.cached = !r.Once && chunks <= maxCachedRead
	r.hand = hands.Get().(*hand)
	defer hands.Put(r.hand)
	for first := int64(0); first < chunks; first += locateBatch {
		r.list(first, int(min(locateBatch, chunks-first)))
		if err := r.readListed(ctx); err != nil {
			return err
		}
	}
	return nil
}

// list takes in hand n of the chunks that the region meets, from first on in C order.
func (r *chunkedRead) list(first int64, n int) {
	rank := len(r.layers)
	r.refs = slices.Grow(r.refs[:0], n)[:n]
	r.cells = slices.Grow(r.cells[:0], n*rank)[:n*rank]
	r.overlaps = slices.Grow(r.overlaps[:0], n*rank)[:n*rank]
	at := make([]int, rank)
	for dim := rank - 1; dim >= 0; dim-- {
		count := int64(len(r.layers[dim]))
		at[dim], first = int(first%count), first/count
	}
	for i := range r.refs {
		r.refs[i] = Ref{Cell: r.cells[i*rank : (i+1)*rank : (i+1)*rank]}
		for dim, layer := range at {
			r.cells[i*rank+dim], r.overlaps[i*rank+dim] = r.layers[dim][layer].Chunk, r.layers[dim][layer].Pieces
		}
		for dim := rank - 1; dim >= 0; dim-- {
			at[dim]++
			if at[dim] < len(r.layers[dim]) {
				break
			}
			at[dim] = 0
		}
	}
}

// overlap returns what the region wants of one of the chunks in hand.
func (r *chunkedRead) overlap(i int) overlap {
	rank := len(r.layers)
	return r.overlaps[i*rank : (i+1)*rank]
}

func (r *chunkedRead) readListed(ctx context.Context) error {
	if r.cached {
		if err := r.takeCached(); err != nil || len(r.refs) == 0 {
			return err
		}
	}
	if err := r.Chunks.Locate(ctx, r.refs); err != nil {
		return err
	}
	fetches, err := r.planFetches()
	if err != nil {
		return err
	}
	return r.run(ctx, fetches)
}

// takeCached delivers the chunks that the cache holds, and leaves the others in hand.
func (r *chunkedRead) takeCached() error {
	w := workers.Get().(*worker)
	defer w.release()
	kept := 0
	for i := range r.refs {
		if block := r.Resources.cache.get(r.keyOf(&r.refs[i])); block != nil {
			w.locate(r, &r.refs[i])
			if err := w.deliver(r, i, block); err != nil {
				return err
			}
			continue
		}
		r.refs[kept] = r.refs[i]
		copy(r.overlap(kept), r.overlap(i))
		kept++
	}
	r.refs = r.refs[:kept]
	return nil
}

// checkDecodable refuses chunks that are too large to hold in memory.
func (r *chunkedRead) checkDecodable() error {
	if limit := max(r.Resources.Memory(), MaxChunkBytes); r.bytes > limit {
		return errkind.WithHint(errkind.Errorf(errkind.ErrUnsupported, "each of its chunks takes %s bytes, more than the limit of %s",
			display.Thousands(r.bytes), display.Thousands(limit)), "memory", "raises it")
	}
	return nil
}

// named puts a chunk's key, or else its first indices, before an error.
func (r *chunkedRead) named(ref *Ref, err error) error {
	switch {
	case err == nil:
		return nil
	case ref.Key != "":
		return fmt.Errorf("chunk %q: %w", ref.Key, err)
	}
	start := make([]int64, len(ref.Cell))
	for dim, chunk := range ref.Cell {
		start[dim], _ = r.Grid[dim].Extent(chunk)
	}
	return fmt.Errorf("the chunk at %v: %w", start, err)
}
