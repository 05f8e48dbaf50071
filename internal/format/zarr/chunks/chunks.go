// Package chunks finds and decodes the chunks of a Zarr array.
package chunks

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
)

// typicalString is the guess at a string's bytes by which batches are sized.
const typicalString = 32

// An array implements [storage.Chunks]. Its cells are the innermost chunks that
// can be fetched alone, so a shard is only a step in finding one.
type array struct {
	store  blob.Store
	prefix string
	keys   meta.Keys
	// perKey is how many cells lie under one key, along each dimension.
	perKey []int64
	// levels are the shards around a cell, from the outermost in.
	levels  []*shard
	cell    *decoder
	indexes indexCache
}

// New returns the storage of the array whose keys start with prefix.
func New(store blob.Store, prefix string, a *meta.Array) (*storage.Chunked, error) {
	element := element{size: a.Type.Size, varies: a.Type.Varies(), fill: a.Fill}
	if element.varies {
		element.size = storage.ReferenceSize
	}
	cell, err := newDecoder(a.Pipeline, a.Chunk, a.Type, element)
	if err != nil {
		return nil, err
	}
	if a.Keys.Unstated && len(a.Shape) > 1 {
		store = &eitherSeparator{Store: store, prefix: prefix}
	}
	located := &array{store: store, prefix: prefix, keys: a.Keys}
	// A shard that is compressed as a whole has no part that can be fetched alone.
	for cell.shard != nil && len(cell.codecs) == 0 {
		located.levels = append(located.levels, cell.shard)
		cell = cell.shard.inner
	}
	located.cell, located.perKey = cell, quotients(a.Chunk, cell.shape)
	chunked := &storage.Chunked{
		Chunks: located, Store: store, Shape: a.Shape, Grid: grid.Regular(cell.shape...),
		Size: element.size, Fill: element.fillBlock(), MaxDecoded: cell.maxDecoded,
	}
	if !slices.IsSorted(cell.order) {
		chunked.Order = cell.order
	}
	if element.varies {
		chunked.ItemBytes = typicalString
	}
	return chunked, nil
}

func quotients(dividends, divisors []int64) []int64 {
	q := make([]int64, len(dividends))
	for i := range q {
		q[i] = dividends[i] / divisors[i]
	}
	return q
}

// Locate implements [storage.Chunks].
func (a *array) Locate(ctx context.Context, refs []storage.Ref) error {
	key, outer := []byte(a.prefix), make([]int64, len(a.perKey))
	for i := range refs {
		ref := &refs[i]
		moved := i == 0
		for dim, n := range ref.Cell {
			moved = moved || outer[dim] != n/a.perKey[dim]
			outer[dim] = n / a.perKey[dim]
		}
		if moved {
			key = a.keys.Append(key[:len(a.prefix)], outer)
			ref.Key = string(key)
		} else {
			ref.Key = refs[i-1].Key
		}
		ref.Length, ref.Plain = storage.Whole, a.cell.isPlain()
	}
	for _, level := range a.levels {
		if err := a.descend(ctx, level, refs); err != nil {
			return err
		}
	}
	return nil
}

// Decode implements [storage.Chunks].
func (a *array) Decode(_ context.Context, _ *storage.Ref, packed []byte, dst *storage.Chunk) error {
	return a.cell.decode(&dst.Block, packed, dst.Lo, dst.Hi)
}

func malformed(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrMalformed, format, args...)
}

func unsupported(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrUnsupported, format, args...)
}
