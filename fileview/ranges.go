package fileview

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
)

// A Range asks a storage for len(Data) bytes from Offset on. A storage for which
// each call is slow, as over a network, can offer the method
//
//	ReadRanges(ctx context.Context, ranges []Range) error
//
// and then gets many ranges in one call. It must fill them all, and return
// [io.ErrUnexpectedEOF] if one lies beyond its end. Ranges may overlap.
type Range = struct {
	Offset int64
	Data   []byte
}

type rangeReader interface {
	ReadRanges(ctx context.Context, ranges []Range) error
}

// A batch is the pieces that one call asks for: about batchBytes, or batchPieces of them.
const batchBytes, batchPieces = 16 << 20, 8192

// readRanges sieves many pieces at a time. The storage is left to join those that are near.
func (t *transfer) readRanges(ctx context.Context, storage rangeReader) error {
	size, err := t.size()
	if err != nil {
		size = math.MaxInt64
	}
	var buffer []byte
	for t.done < t.n {
		pieces, bytes, err := t.nextBatch(size)
		if err != nil {
			return err
		}
		if pieces[0].span() > scratchSize { // one element, parted by a long hole
			if err := t.readStaged(ctx, t.done+pieces[0].n); err != nil {
				return err
			}
			continue
		}
		buffer = slices.Grow(buffer[:0], int(bytes))
		err = t.readBatch(ctx, storage, pieces, buffer[:bytes], size)
		if errors.Is(err, io.ErrUnexpectedEOF) && size == math.MaxInt64 {
			return t.readSieved(ctx) // which finds where the file ends
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// heldOf returns how much of a piece's span lies in a file of the given size.
func heldOf(p piece, size int64) int64 { return max(min(p.hi, size)-p.lo, 0) }

// nextBatch returns the next pieces, and how many of their bytes the file holds. A
// piece that spans more than a scratch buffer comes alone.
func (t *transfer) nextBatch(size int64) (pieces []piece, bytes int64, err error) {
	start := t.done
	defer func() { t.done = start }()
	for t.done < t.n && bytes < batchBytes && len(pieces) < batchPieces {
		p, err := t.next(scratchSize)
		if err == nil {
			p, err = t.trim(p)
		}
		switch {
		case err != nil:
			return nil, 0, err
		case p.span() > scratchSize && len(pieces) > 0:
			return pieces, bytes, nil
		}
		pieces, bytes = append(pieces, p), bytes+heldOf(p, size)
		if p.span() > scratchSize || p.hi > size {
			break
		}
		t.done += p.n
	}
	return pieces, bytes, nil
}

func (t *transfer) readBatch(ctx context.Context, storage rangeReader, pieces []piece, buffer []byte, size int64) error {
	t.tally.count(int64(len(buffer)))
	ranges := make([]Range, len(pieces))
	for i, p := range pieces {
		n := heldOf(p, size)
		ranges[i], buffer = Range{Offset: min(p.lo, size), Data: buffer[:n:n]}, buffer[n:]
	}
	// The storage gets a list of its own, which it may sort.
	if err := storage.ReadRanges(ctx, slices.Clone(ranges)); err != nil {
		return err
	}
	for i, p := range pieces {
		if err := t.deliver(ctx, p, ranges[i].Data); err != nil {
			return err
		}
	}
	return nil
}
