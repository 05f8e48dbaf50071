package repack

import (
	"context"
	"slices"

	"github.com/dtio/dtio/dataloop"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

// A piece is a run of whole elements, given by where it lies on each side.
type piece struct {
	first, size             int64 // in the laid-out side's own packed stream
	streamFirst, streamSize int64 // in the stream
	low, high               int64 // the bytes of the file that it spans
}

// windowPieces is how many times larger than a piece its window may be.
const windowPieces = 4

// eachPiece cuts count items into pieces whose windows are small.
//
// In a transposition or a shuffle, hardly anything short of single elements
// has a small window. With wide, such a piece keeps its size and its window.
func (j Job) eachPiece(ctx context.Context, count int64, wide bool, do func(piece) error) error {
	wide = wide && j.goesBack()
	total := count * j.Type.Elements()
	for at, n := int64(0), j.pieceSize(); at < total; at, n = at+n, 2*n {
		if err := ctx.Err(); err != nil {
			return err
		}
		var p piece
		var err error
		if p, n, err = j.fit(count, at, min(n, total-at), wide); err != nil {
			return err
		}
		if err := do(p); err != nil {
			return err
		}
		j.Progress(float64(at+n) / float64(total))
	}
	return nil
}

// fit returns the longest piece of n, n/2, n/4… elements that is small enough,
// and its number of elements.
func (j Job) fit(count, at, n int64, wide bool) (piece, int64, error) {
	for ; ; n /= 2 {
		p, err := j.cut(count, at, n)
		if err != nil || n == 1 {
			return p, n, err
		}
		if p.streamSize <= j.pieceSize() && (p.high-p.low <= windowPieces*j.pieceSize() || wide && j.isScattered(count, at, n, p)) {
			return p, n, nil
		}
	}
}

// isScattered reports whether each half of p spans most of its window.
func (j Job) isScattered(count, at, n int64, p piece) bool {
	first, firstErr := j.cut(count, at, n/2)
	second, secondErr := j.cut(count, at+n/2, n-n/2)
	return firstErr == nil && secondErr == nil && min(first.high-first.low, second.high-second.low) > (p.high-p.low)/4*3
}

// goesBack reports whether elements may lie far before earlier ones.
func (j Job) goesBack() bool {
	b := j.bounds()
	return b.Extent < b.TrueExtent || j.Type.Loop(j.LayoutRep).Ordering() == dataloop.Unordered
}

// cut locates n elements from element number at on.
func (j Job) cut(count, at, n int64) (p piece, err error) {
	if p.first, p.size, err = j.byteRange(at, n, j.LayoutRep); err != nil {
		return p, err
	}
	if p.streamFirst, p.streamSize, err = j.byteRange(at, n, j.StreamRep); err != nil {
		return p, err
	}
	p.low, p.high, err = j.buffer(nil, 0, count).Span(p.first, p.size)
	return p, err
}

func (j Job) byteRange(at, n int64, rep datatype.Rep) (first, size int64, err error) {
	if first, err = j.Type.BytesFor(at, rep); err != nil {
		return 0, 0, err
	}
	end, err := j.Type.BytesFor(at+n, rep)
	return first, end - first, err
}

// stream describes packed bytes.
func (j Job) stream(data []byte) segment.Buffer {
	return segment.Buffer{Data: data, Type: datatype.Byte, Count: int64(len(data)), Rep: j.StreamRep}
}

// resize returns a slice of n bytes, which reuses b's memory if it can.
func resize(b []byte, n int64) []byte { return slices.Grow(b[:0], int(n))[:n] }
