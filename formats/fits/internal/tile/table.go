// Package tile reads the tiles of compressed images and tables (FITS 4.0,
// section 10). Both are stored as a binary table with one row for each tile,
// whose cells point into the heap. The caller reads the header.
package tile

import (
	"context"
	"encoding/binary"
	"io"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
)

// A Table is the binary table that holds tiles.
type Table struct {
	File io.ReaderAt
	// Start is where the first row lies in the file, and Heap where the heap does.
	Start, RowSize int64
	Heap, HeapSize int64
	Rows           int64
}

// A Cell is the place of a column in a row of a [Table].
type Cell struct {
	Offset int64
	// Code is the TFORM letter of the values, and is 0 if there is no such column.
	Code byte
	// List is 'P' or 'Q' if the values lie in the heap, and else 0.
	List byte
}

// sizes has the bytes of each type of value, and of each descriptor.
var sizes = [256]int64{'L': 1, 'X': 1, 'A': 1, 'B': 1, 'I': 2, 'J': 4, 'K': 8, 'E': 4, 'D': 8, 'C': 8, 'M': 16, 'P': 8, 'Q': 16}

func malformed(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrMalformed, format, args...)
}

// descriptor returns the count and the offset at the start of b. Writers go on
// using 32-bit ones up to 4 GiB, as unsigned.
func descriptor(list byte, b []byte) (count, offset int64) {
	if list == 'Q' {
		return int64(binary.BigEndian.Uint64(b)), int64(binary.BigEndian.Uint64(b[8:]))
	}
	return int64(binary.BigEndian.Uint32(b)), int64(binary.BigEndian.Uint32(b[4:]))
}

// place returns the bytes of the file that hold so many values of a size, at an offset of the heap.
func (t *Table) place(count, size, offset int64) (start, length int64, err error) {
	if count == 0 {
		return 0, 0, nil
	}
	if count < 0 || offset < 0 || offset > t.HeapSize || count > (t.HeapSize-offset)/size {
		return 0, 0, malformed("its %d values at offset %d lie outside the heap of %d bytes", count, offset, t.HeapSize)
	}
	return t.Heap + offset, count * size, nil
}

// list returns the bytes of the file that a cell of a row points to.
func (t *Table) list(c Cell, row []byte) (start, length int64, err error) {
	if c.Code == 0 {
		return 0, 0, nil
	}
	count, offset := descriptor(c.List, row[c.Offset:])
	return t.place(count, sizes[c.Code], offset)
}

const (
	// A local call costs as much as copying localGap bytes, so a shorter gap
	// between rows is read rather than skipped.
	localGap = 4 << 10
	// localBatch bytes of rows stay in the cache.
	localBatch = 128 << 10
)

// A rowBatch is rows that are read together.
type rowBatch struct {
	buffer []byte
	used   int
	ranges []blob.Range
	places []int // of each row in the buffer
}

var rowBatches = sync.Pool{New: func() any { return new(rowBatch) }}

// visitRows reads n rows, whose numbers ascend, and calls visit on each. Over a
// network it asks for them all at once.
func (t *Table) visitRows(ctx context.Context, n int, number func(i int) int64, visit func(i int, row []byte) error) error {
	b := rowBatches.Get().(*rowBatch)
	defer rowBatches.Put(b)
	gap, room := int64(localGap), localBatch+int(t.RowSize)
	if blob.IsRemote(t.File) {
		gap, room = 0, n*int(t.RowSize)
	}
	b.buffer = slices.Grow(b.buffer[:0], room)[:room]
	for first := 0; first < n; first += len(b.places) {
		b.ranges, b.places, b.used = b.ranges[:0], b.places[:0], 0
		for i := first; i < n; i++ {
			if !b.add(t.Start+number(i)*t.RowSize, int(t.RowSize), gap) {
				break
			}
		}
		if err := blob.ReadRanges(ctx, t.File, b.ranges); err != nil {
			return err
		}
		for i, at := range b.places {
			if err := visit(first+i, b.buffer[at:][:t.RowSize]); err != nil {
				return err
			}
		}
	}
	return nil
}

// add makes room for a row after the bytes that are used, if the buffer has it.
func (b *rowBatch) add(offset int64, size int, gap int64) bool {
	skipped := int64(-1)
	if n := len(b.ranges); n > 0 {
		skipped = offset - b.ranges[n-1].Offset - int64(len(b.ranges[n-1].Data))
	}
	joins := skipped >= 0 && skipped <= gap
	at := b.used
	if joins {
		at += int(skipped)
	}
	if at+size > len(b.buffer) {
		return false
	}
	if joins {
		last := &b.ranges[len(b.ranges)-1]
		last.Data = last.Data[:len(last.Data)+int(skipped)+size]
	} else {
		b.ranges = append(b.ranges, blob.Range{Offset: offset, Data: b.buffer[at : at+size]})
	}
	b.places, b.used = append(b.places, at), at+size
	return true
}
