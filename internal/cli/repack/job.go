// Package repack packs and unpacks whole files and streams in bounded memory.
//
// One side of a job is laid out by a datatype, and the other is the packed
// stream of its values. Unlike a file view, the layout may be any type, also
// one that goes backwards or overlaps itself, so the engine works directly on
// windows of the file.
package repack

import (
	"fmt"
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/segment"
)

// All is the count of as many items as the input holds.
const All = -1

// A Job describes the two sides of a copy.
type Job struct {
	Type *datatype.Type
	// Count is the number of items, or All.
	Count int64
	// Offset is the byte of the laid-out side that displacement 0 refers to.
	Offset int64
	// LayoutRep and StreamRep are the representations of the two sides.
	LayoutRep, StreamRep datatype.Rep
	// SpoolLimit bounds a temporary file; zero means the default.
	SpoolLimit int64
	// Network reaches an input that is a URL.
	Network blob.Network
	// Progress receives the fraction that is done, where that is known. Note
	// receives remarks for the user. Neither may be nil.
	Progress func(fraction float64)
	Note     func(text string)

	// batch is the number of bytes that are handled at a time; zero means
	// defaultBatch.
	batch int64
}

const defaultBatch = 4 << 20

func (j Job) batchSize() int64 {
	if j.batch == 0 {
		return defaultBatch
	}
	return j.batch
}

func (j Job) bounds() datatype.Bounds { return j.Type.Bounds(j.LayoutRep) }

// packedSize returns the bytes that one item takes in the stream.
func (j Job) packedSize() int64 { return j.Type.Bounds(j.StreamRep).Size }

// buffer describes count items in a window of the file that begins at start.
func (j Job) buffer(window []byte, start, count int64) segment.Buffer {
	return segment.Buffer{Data: window, Origin: j.Offset - start, Type: j.Type, Count: count, Rep: j.LayoutRep}
}

// hasSmallItems reports whether the items follow each other and each fits a
// batch, so that the laid-out side can be a stream.
func (j Job) hasSmallItems() bool {
	b := j.bounds()
	return b.Size > 0 && b.Extent > 0 && max(b.Extent, b.TrueExtent, j.packedSize()) <= j.batchSize()
}

// end returns the offset after the last byte of count items. It fails if they
// reach before the start of the file, or if any size overflows.
func (j Job) end(count int64) (int64, error) {
	b := j.bounds()
	if count == 0 || b.Size == 0 {
		return 0, nil
	}
	_, streamOK := checked.Mul(count, max(b.Size, j.packedSize()))
	last, lastOK := checked.Mul(count-1, b.Extent)
	first, firstOK := checked.Add(j.Offset, b.TrueLB)
	low, lowOK := checked.Add(first, min(last, 0))
	high, highOK := checked.Add(first, max(last, 0))
	end, endOK := checked.Add(high, b.TrueExtent)
	if !streamOK || !lastOK || !firstOK || !lowOK || !highOK || !endOK || low < j.Offset-math.MaxInt64 {
		return 0, fmt.Errorf("%s of this type at offset %d: %w", display.Count(count, "item"), j.Offset, datatype.ErrOverflow)
	}
	if low < 0 {
		return 0, fmt.Errorf("the type reaches %s before the start of the file: --offset, the position of displacement 0, must be at least %d",
			display.Count(-low, "byte"), j.Offset-low)
	}
	return end, nil
}

// paddedEnd returns the length of a new file of count items: it includes the
// last item's padding, as an array of them does in memory.
func (j Job) paddedEnd(count int64) (int64, error) {
	end, err := j.end(count)
	b := j.bounds()
	extents, extentsOK := checked.Mul(count, b.Extent)
	start, startOK := checked.Add(j.Offset, b.LB)
	if padded, ok := checked.Add(start, extents); ok && extentsOK && startOK && count > 0 {
		end = max(end, padded)
	}
	return end, err
}

// countIn returns the number of items to pack from a file of the given size.
func (j Job) countIn(size int64) (int64, error) {
	count := j.Count
	if count == All {
		count = j.fitting(size)
	}
	end, err := j.end(count)
	if err != nil {
		return 0, err
	}
	if end > size {
		return 0, fmt.Errorf("it is too short: it ends at byte %s, and %s of the type at offset %d would end at byte %s",
			display.Thousands(size), display.Count(count, "item"), j.Offset, display.Thousands(end))
	}
	if used, _ := j.paddedEnd(count); j.Count == All && count > 0 && used < size {
		j.Note(fmt.Sprintf("packed %s, which leaves out the last %s (--count sets the number)",
			display.Count(count, "item"), display.Count(size-used, "byte")))
	}
	return count, nil
}

// fitting returns how many items a file holds. Where it is too short for the
// first, the answer is 1, so that the caller reports what that one lacks.
func (j Job) fitting(size int64) int64 {
	b := j.bounds()
	end, err := j.end(1)
	switch {
	case size == j.Offset && b.TrueLB >= 0:
		return 0
	case err != nil || end > size || b.Extent <= 0 || b.Size == 0:
		return 1
	}
	return (size-end)/b.Extent + 1
}

// countOf returns the number of items to unpack from a stream of the given size.
func (j Job) countOf(size int64) (int64, error) {
	item := j.packedSize()
	switch {
	case j.Count != All && item > 0 && size/item < j.Count:
		return 0, fmt.Errorf("it is too short: %s hold %s of %s, not %s", display.Count(size, "byte"),
			display.Count(size/item, "whole item"), display.Count(item, "byte"), display.Thousands(j.Count))
	case j.Count != All:
		return j.Count, nil
	case size == 0:
		return 0, nil
	case item == 0:
		return 0, fmt.Errorf("it holds %s, but the type holds no data", display.Count(size, "byte"))
	case size%item != 0:
		return 0, fmt.Errorf("its %s are no whole number of items of %s: check --type and --from, or give --count %d",
			display.Count(size, "byte"), display.Count(item, "byte"), size/item)
	}
	return size / item, nil
}
