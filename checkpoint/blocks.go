package checkpoint

import (
	"context"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/format/checksums"
	"github.com/dtio/dtio/segment"
)

const (
	// longBlock is the mean length from which ranks gain nothing by pooling
	// their reads.
	longBlock = 32 << 10
	// blockTask is so long that tasks seldom share a chunk, and splits no value.
	blockTask = checksums.LargestChunk
)

func (a *array) hasLongBlocks() bool {
	return !slices.ContainsFunc(a.columns, func(c *column) bool { return a.meanBlock(c) < longBlock })
}

// meanBlock returns the bytes of a column in each block of a part that has several.
func (a *array) meanBlock(c *column) int64 { return a.count / a.blocks * c.cellSize() }

// readBlocks reads a part of long blocks. A view would ask for each block
// exactly, which costs two more calls and copies for the chunks at its ends.
func (m *mover) readBlocks(ctx context.Context, a *array) error {
	for i, c := range a.columns {
		filetype, err := a.filetypeOf(c)
		if err != nil {
			return about(m.path, a.Item, err)
		}
		stored, size := segment.Buffer{Type: filetype, Count: 1, Rep: datatype.External32}, a.count*c.cellSize()
		values, narrow := c.target()
		err = inParallel(ctx, ceilDiv(size, blockTask), func(task int64, scratch *[]byte) error {
			w := window{mover: m, region: m.Regions[a.regions[i]], basic: c.basic, data: scratch}
			return w.read(ctx, values, stored, task*blockTask, min(blockTask, size-task*blockTask))
		})
		if err == nil {
			err = about(m.path, a.Item, narrow())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A window holds whole chunks of a region, and moves only forwards.
type window struct {
	*mover
	region region
	basic  *datatype.Type
	data   *[]byte
	lo, hi int64 // offsets in the region
}

// read fills n bytes of values, from first on, from where stored has them.
func (w *window) read(ctx context.Context, values, stored segment.Buffer, first, n int64) error {
	blocks, err := stored.AllVectors(first, n)
	if err != nil {
		return err
	}
	file := w.open(w.region)
	for b := range blocks {
		for at, end := b.Offset, b.Offset+b.Length; at < end; {
			if at >= w.hi {
				w.lo = at - at%w.Chunk
				w.hi = min(ceilDiv(min(end, w.lo+w.tile), w.Chunk)*w.Chunk, w.region.Size)
				if _, err := file.ReadAt(sized(w.data, w.hi-w.lo), w.region.Begin+w.lo); err != nil {
					return err
				}
			}
			step := min(end, w.hi) - at
			held := segment.Buffer{Data: (*w.data)[at-w.lo:][:step], Type: w.basic, Count: step / w.basic.Size(), Rep: datatype.External32}
			if _, err := segment.CopyRange(ctx, values, first, held, 0, step); err != nil {
				return err
			}
			at, first = at+step, first+step
		}
	}
	return nil
}
