package writer

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/format/gridded"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/parallel"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/storage/rechunk"
	"github.com/dtio/dtio/internal/value"
)

// tileBytes of a local array are read at a time, unless one of its chunks has
// more. They stay in the cache on their way to the block.
const tileBytes = 1 << 20

// A source reads boxes of a variable in the form in which they are written.
type source struct {
	v *gridded.Var
	// rank counts the dimensions of the variable's array. Any others lie within
	// one of its elements, which has size bytes, and are never cut.
	rank int
	size int64
	// chunk is the shape of the input's chunks, or nil, and chunkBytes their size
	// if one must be decoded whole to read any of it.
	chunk      []int64
	chunkBytes int64

	tile    int64 // elements
	workers int
}

// newSource returns a source that needs about a quarter of so much memory, unless
// a single chunk needs more. The Zarr array has elements of a size.
func newSource(v *gridded.Var, size, memory int64) *source {
	s := &source{v: v, rank: len(v.Array.Dims()), size: size, chunk: v.Array.ChunkShape(), chunkBytes: inputChunkBytes(v)}
	for _, d := range v.Dims[s.rank:] {
		s.size *= max(d.Len, 1)
	}
	bytes := min(tileBytes, memory/16)
	// A tile is in memory as it is stored, after each codec, and as values.
	const copies = 4
	s.workers = int(max(min(memory/4/copies/max(bytes, s.chunkBytes, 1), int64(runtime.GOMAXPROCS(0))), 1))
	if v.Array.Layout().Remote {
		bytes, s.workers = memory/8, 1 // one read has many requests in flight
	}
	s.tile = max(bytes/s.size, 1)
	return s
}

// cuts returns the boxes that cost as much to read in part as whole.
func (s *source) cuts() grid.Grid {
	cuts := slices.Clone(s.v.Array.Layout().Grid)
	if cuts == nil {
		cuts = grid.Regular(make([]int64, s.rank)...)
	}
	for _, d := range s.v.Dims[s.rank:] {
		cuts = append(cuts, grid.Cuts{Len: max(d.Len, 1)})
	}
	return cuts
}

// scratch is the memory that reading one tile needs.
type scratch struct {
	values  value.Values
	encoded gridded.Scratch
	padded  []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// read is the Read of a [rechunk.Job].
func (s *source) read(ctx context.Context, box rechunk.Box, dst []byte) error {
	sides := make([]grid.Run, s.rank)
	for dim := range sides {
		sides[dim] = grid.Range(box.Start[dim], box.Shape[dim])
	}
	tiles := s.v.Array.Part(sides).Tiles(s.tile)
	return parallel.DoAtMost(ctx, int(tiles.Len()), s.workers, func(i int) error {
		return s.readTile(ctx, dst, sides, tiles.Sides(int64(i)))
	})
}

// readTile fills a part of the block that holds a box.
func (s *source) readTile(ctx context.Context, block []byte, box, tile []grid.Run) error {
	work := scratches.Get().(*scratch)
	defer scratches.Put(work)
	shape, inArray := grid.Lengths(box), slices.Clone(tile)
	for dim := range inArray {
		inArray[dim].Start += box[dim].Start
	}
	strides, n := grid.DenseStrides(shape, 1), grid.Count(tile)
	first := grid.Offset(tile, strides)
	place := block[first*s.size:][: n*s.size : n*s.size]
	// Numbers that are one range of the block are decoded where they are to end up.
	if grid.Position(tile, strides, n-1) == first+n-1 && s.v.Array.Type().Number == s.v.Type {
		own := work.values.Data
		work.values.Data = place
		defer func() { work.values.Data, work.values.Stored().Data = own, nil }()
	}
	if err := s.v.Array.ReadBox(ctx, &work.values, inArray); err != nil {
		return err
	}
	data := s.v.Encode(&work.encoded, &work.values)
	if int64(len(data)) < n*s.size {
		data = work.pad(data, n, s.size)
	}
	if &data[0] == &place[0] {
		return nil
	}
	return storage.Scatter(block, shape, tile, data, s.size)
}

// pad widens each of n strings to a size.
func (w *scratch) pad(texts []byte, n, size int64) []byte {
	w.padded = storage.Sized(w.padded, n*size)
	clear(w.padded)
	width := int64(len(texts)) / n
	for i := range n {
		copy(w.padded[i*size:], texts[i*width:][:width])
	}
	return w.padded
}
