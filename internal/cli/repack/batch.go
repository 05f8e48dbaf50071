package repack

import (
	"cmp"
	"context"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

// A piece is a run of whole elements, given by where it lies on each side.
type piece struct {
	first, size             int64 // in the laid-out side's own packed stream
	streamFirst, streamSize int64 // in the stream
	low, high               int64 // the bytes of the file that it spans
	// A piece of scattered blocks has instead a layout of its own on each side.
	inFile, inBatch *datatype.Type
}

// A batch is pieces that follow each other in the stream, grouped by where they
// lie in the file. However a layout jumps about, as a transposition does, the
// file is therefore visited in order and a small window at a time.
type batch struct {
	streamFirst, streamSize int64
	windows                 []window
}

// A window is a range of the file, and the pieces of a batch that lie in it.
type window struct {
	low, high int64
	pieces    []piece
}

const (
	// A piece spans at most pieceSpans times the size of a batch, and a window
	// twice that.
	pieceSpans = 2
	maxPieces  = 1 << 16 // in a batch
	// Where a layout goes back, each batch may sweep the whole file, so it is
	// made this many times larger.
	sweepBatches = 8
)

// eachBatch walks the stream of count items.
func (j Job) eachBatch(ctx context.Context, count int64, do func(batch) error) error {
	w := walk{Job: j, count: count, total: count * j.Type.Elements(), guess: j.batchSize()}
	for w.at < w.total {
		b, err := w.next()
		if err != nil {
			return err
		}
		if err := cmp.Or(do(b), ctx.Err()); err != nil {
			return err
		}
		j.Progress(float64(w.at) / float64(w.total))
	}
	return nil
}

// A walk has passed at of the total elements of count items.
type walk struct {
	Job
	count, at, total int64
	guess            int64 // the elements to try for the next piece
	pieces           []piece
}

// next returns a batch that is valid until the next call.
func (w *walk) next() (b batch, err error) {
	enough := w.batchSize() / 2
	for w.pieces = w.pieces[:0]; w.at < w.total && b.streamSize <= enough && len(w.pieces) < maxPieces; {
		p, fitted, err := w.fit(w.count, w.at, min(w.guess, w.total-w.at))
		if err != nil {
			return b, err
		}
		if len(w.pieces) == 0 && w.at+fitted < w.total && w.isScattered(w.count, p) {
			w.guess = 64 * fitted // enough to see the layout settle
			b, w.at, err = w.scatteredBatch(w.count, w.at)
			return b, err
		}
		if len(w.pieces) > 0 && p.low < w.pieces[len(w.pieces)-1].low {
			enough = sweepBatches * w.batchSize()
		}
		w.pieces, b.streamSize, w.at, w.guess = append(w.pieces, p), b.streamSize+p.streamSize, w.at+fitted, 2*fitted
	}
	b.streamFirst = w.pieces[0].streamFirst
	b.windows = w.group(w.pieces)
	return b, nil
}

// fit returns the longest piece of n, n/2, n/4… elements that is small enough,
// and its number of elements.
func (j Job) fit(count, at, n int64) (piece, int64, error) {
	for ; ; n /= 2 {
		p, err := j.cut(count, at, n)
		if err != nil || n == 1 || p.streamSize <= j.batchSize() && p.high-p.low <= pieceSpans*j.batchSize() {
			return p, n, err
		}
	}
}

// group sorts pieces into windows.
func (j Job) group(pieces []piece) (windows []window) {
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.low, b.low) })
	for len(pieces) > 0 {
		w, n := window{low: pieces[0].low, high: pieces[0].high}, 1
		for ; n < len(pieces) && pieces[n].high-w.low <= 2*pieceSpans*j.batchSize(); n++ {
			w.high = max(w.high, pieces[n].high)
		}
		w.pieces, pieces = pieces[:n], pieces[n:]
		windows = append(windows, w)
	}
	return windows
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

// laidOutSide describes p's layout in a window of the file that begins at start.
func (j Job) laidOutSide(p piece, window []byte, start, count int64) segment.Buffer {
	if p.inFile != nil {
		return segment.Buffer{Data: window, Origin: -start, Type: p.inFile, Count: 1, Rep: j.LayoutRep}
	}
	return j.buffer(window, start, count)
}

// streamSide describes p's place in packed, which holds the batch b.
func (j Job) streamSide(p piece, b batch, packed []byte) segment.Buffer {
	if p.inBatch != nil {
		return segment.Buffer{Data: packed, Type: p.inBatch, Count: 1, Rep: j.StreamRep}
	}
	return j.stream(packed[p.streamFirst-b.streamFirst:][:p.streamSize])
}

// stream describes packed bytes.
func (j Job) stream(data []byte) segment.Buffer {
	return segment.Buffer{Data: data, Type: datatype.Byte, Count: int64(len(data)), Rep: j.StreamRep}
}

// resize returns a slice of n bytes, which reuses b's memory if it can.
func resize(b []byte, n int64) []byte { return slices.Grow(b[:0], int(n))[:n] }
