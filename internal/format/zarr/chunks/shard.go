package chunks

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/storage/filter"
	"github.com/dtio/dtio/segment"
)

const (
	// EntrySize is the bytes of an index entry: an offset and a length.
	EntrySize = 16
	// MaxEntries bounds the inner chunks of a shard, since its index is read whole.
	MaxEntries = 1 << 22
)

// A shard describes how a box is cut into inner chunks (Zarr's sharding_indexed codec).
type shard struct {
	inner *decoder
	// counts gives the inner chunks along each dimension, and strides the entries
	// of the index from one to the next.
	counts, strides []int64
	entries         int64

	indexSize    int64
	indexAtStart bool
	indexOrder   binary.ByteOrder
	indexCodecs  filter.Pipeline
}

func newShard(described *meta.Shard, shape []int64, order []int, inner *decoder) (*shard, error) {
	s := &shard{inner: inner, counts: quotients(shape, inner.shape), indexAtStart: described.IndexAtStart, indexOrder: binary.LittleEndian}
	if described.IndexBigEndian {
		s.indexOrder = binary.BigEndian
	}
	s.entries, _ = checked.Product(s.counts...)
	if s.entries > MaxEntries {
		return nil, unsupported("its shards have %s inner chunks, more than the limit of %s", display.Thousands(s.entries), display.Thousands(MaxEntries))
	}
	s.strides, s.indexSize = stridesOf(s.counts, order, 1), s.entries*EntrySize
	for _, c := range described.IndexCodecs {
		codec, err := newChecksum(c)
		if err != nil {
			return nil, err
		}
		if codec == nil {
			return nil, unsupported("its shards' index has the codec %q, which does not keep its size known", c.Name)
		}
		s.indexCodecs, s.indexSize = append(s.indexCodecs, codec), s.indexSize+checksumSize
	}
	return s, nil
}

// stridesOf returns the strides of a dense box whose dimensions lie in the given order.
func stridesOf(shape []int64, order []int, size int64) []int64 {
	strides := make([]int64, len(shape))
	for _, dim := range slices.Backward(order) {
		strides[dim] = size
		size *= shape[dim]
	}
	return strides
}

// An index is the decoded table of one shard.
type index struct {
	table []byte
	order binary.ByteOrder
	// Inner chunks must lie between these two offsets, which leave out the index.
	start, end uint64
}

// checkSize fails if a shard of so many bytes cannot hold its index.
func (s *shard) checkSize(size int64) error {
	if size < s.indexSize {
		return errkind.Errorf(errkind.ErrTruncated, "it has %s bytes, but its index alone takes %s: it is truncated",
			display.Thousands(size), display.Thousands(s.indexSize))
	}
	return nil
}

// indexOffset returns where the index lies in a shard of so many bytes.
func (s *shard) indexOffset(size int64) int64 {
	if s.indexAtStart {
		return 0
	}
	return size - s.indexSize
}

// parseIndex decodes the index of a shard of so many bytes.
func (s *shard) parseIndex(stored []byte, size int64) (*index, error) {
	x := &index{table: make([]byte, s.entries*EntrySize), order: s.indexOrder, end: uint64(size - s.indexSize)}
	if s.indexAtStart {
		x.start, x.end = uint64(s.indexSize), uint64(size)
	}
	if err := s.indexCodecs.Decode(x.table, stored, 0, filter.All); err != nil {
		return nil, fmt.Errorf("its index: %w", err)
	}
	return x, nil
}

// entry returns the place of an inner chunk, counted from the shard's start.
func (x *index) entry(i int64) (offset, length int64, present bool, err error) {
	first, n := x.order.Uint64(x.table[i*EntrySize:]), x.order.Uint64(x.table[i*EntrySize+8:])
	if first == math.MaxUint64 && n == math.MaxUint64 {
		return 0, 0, false, nil
	}
	if n == 0 || first < x.start || first > x.end || n > x.end-first {
		return 0, 0, false, malformed("its index gives inner chunk %d the offset %d and the length %d, but the chunks lie from byte %d up to %d",
			i, first, n, x.start, x.end)
	}
	return int64(first), int64(n), true, nil
}

// decodeShard decodes every inner chunk of a shard that is in memory.
func (d *decoder) decodeShard(dst *storage.Block, whole []byte) error {
	s, size := d.shard, int64(len(whole))
	if err := s.checkSize(size); err != nil {
		return err
	}
	x, err := s.parseIndex(whole[s.indexOffset(size):][:s.indexSize], size)
	if err != nil {
		return err
	}
	strides := stridesOf(d.shape, d.order, d.size)
	to, from, err := d.innerLayouts(strides)
	if err != nil {
		return err
	}
	fill := d.fill
	to.Data, from.Data = dst.Data, make([]byte, s.inner.bytes())
	chunk := storage.Block{Data: from.Data}
	if d.varies {
		fill, chunk.Items = appendString(dst, d.fill), items(dst)
	}
	for i := range s.entries {
		offset, length, present, err := x.entry(i)
		if err != nil {
			return err
		}
		if !present {
			repeat(chunk.Data, fill)
		} else if err := s.inner.decode(&chunk, whole[offset:][:length], 0, math.MaxInt64); err != nil {
			return fmt.Errorf("inner chunk %d: %w", i, err)
		}
		to.Origin = 0
		for dim, stride := range strides {
			to.Origin += i / s.strides[dim] % s.counts[dim] * s.inner.shape[dim] * stride
		}
		if err := segment.Copy(to, from); err != nil {
			return err
		}
	}
	return nil
}

// innerLayouts returns the layout of an inner chunk within the shard's box, and alone.
func (d *decoder) innerLayouts(strides []int64) (within, alone segment.Buffer, err error) {
	inner := d.shard.inner
	box, err := datatype.Contiguous(d.size, datatype.Byte)
	for _, dim := range slices.Backward(inner.order) {
		if err == nil {
			box, err = datatype.HVector(inner.shape[dim], 1, strides[dim], box)
		}
	}
	return segment.Buffer{Type: box, Count: 1}, segment.Buffer{Type: datatype.Byte, Count: inner.bytes()}, err
}

// repeat fills dst with an element, or with zeros if that is nil.
func repeat(dst, element []byte) {
	if element == nil {
		clear(dst)
		return
	}
	for n := copy(dst, element); n < len(dst); {
		n += copy(dst[n:], dst[:n])
	}
}
