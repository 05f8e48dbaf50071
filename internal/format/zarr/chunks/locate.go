package chunks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/storage"
)

// A place is the bytes of one shard: a whole object, or a part of an outer shard.
type place struct {
	key            string
	offset, length int64
}

// descend moves each ref from a shard of the given level to its inner chunk. All
// the level's indexes are read at once, so it costs one round trip.
func (a *array) descend(ctx context.Context, level *shard, refs []storage.Ref) error {
	var places []place
	members := map[place][]*storage.Ref{}
	for i := range refs {
		if ref := &refs[i]; !ref.Absent {
			p := place{ref.Key, ref.Offset, ref.Length}
			if members[p] == nil {
				places = append(places, p)
			}
			members[p] = append(members[p], ref)
		}
	}
	cellsPerInner := quotients(level.inner.shape, a.cell.shape)
	return blob.Each(ctx, a.store, len(places), func(ctx context.Context, i int) error {
		x, err := a.indexAt(ctx, level, places[i])
		if err == nil {
			err = level.resolve(x, members[places[i]], cellsPerInner)
		}
		if err != nil {
			return fmt.Errorf("shard %s: %w", places[i].key, err)
		}
		return nil
	})
}

// resolve looks refs up in the index of their shard, which is nil if that is absent.
func (s *shard) resolve(x *index, refs []*storage.Ref, cellsPerInner []int64) error {
	for _, ref := range refs {
		if x == nil {
			ref.Absent = true
			continue
		}
		var entry int64
		for dim, n := range ref.Cell {
			entry += n / cellsPerInner[dim] % s.counts[dim] * s.strides[dim]
		}
		offset, length, present, err := x.entry(entry)
		if err != nil {
			return err
		}
		ref.Absent, ref.Offset, ref.Length = !present, ref.Offset+offset, length
	}
	return nil
}

// indexAt returns a shard's index, or nil if the store does not have the shard.
func (a *array) indexAt(ctx context.Context, level *shard, p place) (*index, error) {
	if x, known := a.indexes.get(level, p); known {
		return x, nil
	}
	x, err := a.readIndex(ctx, level, p)
	// An outer index that was read says that the object existed.
	if errors.Is(err, fs.ErrNotExist) && p.length == storage.Whole {
		x, err = nil, nil
	}
	if err == nil {
		a.indexes.put(level, p, x)
	}
	return x, err
}

func (a *array) readIndex(ctx context.Context, level *shard, p place) (*index, error) {
	object, err := a.store.Open(ctx, p.key)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	stored, size := make([]byte, level.indexSize), p.length
	switch {
	case size != storage.Whole:
		if err := level.checkSize(size); err != nil {
			return nil, err
		}
		err = blob.ReadRanges(ctx, object, []blob.Range{{Offset: p.offset + level.indexOffset(size), Data: stored}})
	case level.indexAtStart:
		err = blob.ReadRanges(ctx, object, []blob.Range{{Data: stored}})
	default:
		err = object.ReadTail(ctx, stored)
	}
	// The size comes second, since the answer to the read has told it.
	if err == nil && size == storage.Whole {
		size, err = object.Size(ctx)
	}
	if err == nil {
		err = level.checkSize(size)
	}
	if err != nil {
		return nil, fmt.Errorf("its index: %w", err)
	}
	return level.parseIndex(stored, size)
}

// An indexCache keeps the indexes that were read last, since a scan comes back
// to a shard for each of its bands.
type indexCache struct {
	mu      sync.Mutex
	indexes map[cachedShard]*index
	bytes   int
}

type cachedShard struct {
	level *shard
	place
}

func (c *indexCache) get(level *shard, p place) (*index, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	x, known := c.indexes[cachedShard{level, p}]
	return x, known
}

func (c *indexCache) put(level *shard, p place, x *index) {
	const mostBytes, overhead = 8 << 20, 128
	size := overhead + len(p.key)
	if x != nil {
		size += len(x.table)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.indexes == nil || c.bytes+size > mostBytes {
		c.indexes, c.bytes = map[cachedShard]*index{}, 0
	}
	c.indexes[cachedShard{level, p}] = x
	c.bytes += size
}
