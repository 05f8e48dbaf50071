package repack

import (
	"context"
	"errors"
	"io"

	"github.com/dtio/dtio/segment"
)

// A slider is a window that moves along a laid-out stream of small items, a
// batch of whole items at a time.
type slider struct {
	Job
	window []byte
	start  int64 // the position of window[0], which is the first byte of item number done
	done   int64
}

func (j Job) newSlider() (*slider, error) {
	if _, err := j.end(max(j.Count, 1)); err != nil {
		return nil, err
	}
	return &slider{Job: j, start: j.Offset + j.bounds().TrueLB}, nil
}

// itemsAhead returns the number of items to try next.
func (s *slider) itemsAhead() int64 {
	n := s.batchSize() / max(s.bounds().Extent, s.packedSize())
	if s.Count != All {
		n = min(n, s.Count-s.done)
	}
	return n
}

// reach returns the length of a window for n items, up to the start of the next.
func (s *slider) reach(n int64) int64 {
	b := s.bounds()
	return (n-1)*b.Extent + max(b.Extent, b.TrueExtent)
}

// grow lengthens the window to n bytes, with zeros.
func (s *slider) grow(n int64) {
	s.window = append(s.window, make([]byte, max(n-int64(len(s.window)), 0))...)
}

// advance passes n items, and keeps the bytes that later ones share with them.
func (s *slider) advance(n int64) {
	passed := n * s.bounds().Extent
	s.window = s.window[:copy(s.window, s.window[passed:])]
	s.start, s.done = s.start+passed, s.done+n
}

func (j Job) packStream(ctx context.Context, out io.Writer, src *source) error {
	s, err := j.newSlider()
	if err != nil {
		return err
	}
	size, err := io.CopyN(io.Discard, src, s.start)
	if err != nil && !errors.Is(err, io.EOF) {
		return src.blame(err)
	}
	var packed []byte
	for n := s.itemsAhead(); n > 0; n = s.itemsAhead() {
		kept := len(s.window)
		s.grow(s.reach(n))
		got, err := src.fill(s.window[kept:])
		if err != nil {
			return err
		}
		if size += got; size < s.start+s.reach(n) { // the input has ended, so the count is known
			if s.Count, err = s.countIn(size); err != nil {
				return src.blame(err)
			}
			n = s.itemsAhead()
		}
		packed = resize(packed, n*s.packedSize())
		items, itemSize := s.buffer(s.window, s.start, s.done+n), s.bounds().Size
		if _, err := segment.CopyRange(ctx, s.stream(packed), 0, items, s.done*itemSize, n*itemSize); err != nil {
			return src.blame(err)
		}
		if _, err := out.Write(packed); err != nil {
			return err
		}
		s.advance(n)
	}
	return nil
}

func (j Job) unpackStream(ctx context.Context, out io.Writer, src *source) error {
	s, err := j.newSlider()
	if err == nil && src.at != nil {
		s.Count, err = j.measure(ctx, src)
	}
	if err != nil {
		return err
	}
	var packed []byte
	// The window's first items are written only when more follow, since the
	// output may end inside the last one's stride.
	var pending int64
	for {
		if packed, err = s.readPacked(src, packed, pending); err != nil {
			return err
		}
		if len(packed) == 0 {
			return s.finish(ctx, out, pending)
		}
		if err := s.flush(ctx, out, pending); err != nil {
			return err
		}
		pending = int64(len(packed)) / s.packedSize()
		s.grow(s.reach(pending))
		items := s.buffer(s.window, s.start, s.done+pending)
		if _, err := segment.CopyRange(ctx, items, s.done*s.bounds().Size, s.stream(packed), 0, int64(len(packed))); err != nil {
			return src.blame(err)
		}
	}
}

// readPacked returns the batch that follows the pending items, in buf.
func (s *slider) readPacked(src *source, buf []byte, pending int64) ([]byte, error) {
	next := *s
	next.done += pending
	buf = resize(buf, next.itemsAhead()*s.packedSize())
	got, err := src.fill(buf)
	if err == nil && got < int64(len(buf)) {
		s.Count, err = s.countOf(next.done*s.packedSize() + got)
		err = src.blame(err)
	}
	return buf[:got], err
}

// flush writes the stride of n items or, before the first, what precedes it.
func (s *slider) flush(ctx context.Context, out io.Writer, n int64) error {
	if n == 0 {
		return writeZeros(ctx, out, s.start)
	}
	_, err := out.Write(s.window[:n*s.bounds().Extent])
	s.advance(n)
	if s.Count != All {
		s.Progress(float64(s.done) / float64(s.Count))
	}
	return err
}

// finish writes the last n items.
func (s *slider) finish(ctx context.Context, out io.Writer, n int64) error {
	end, err := s.paddedEnd(s.done + n)
	if err != nil || n == 0 {
		return err
	}
	tail := s.window[:min(end-s.start, int64(len(s.window)))]
	if _, err := out.Write(tail); err != nil {
		return err
	}
	return writeZeros(ctx, out, end-s.start-int64(len(tail)))
}

func writeZeros(ctx context.Context, out io.Writer, n int64) error {
	zeros := make([]byte, min(n, defaultBatch))
	for ; n > 0 && ctx.Err() == nil; n -= int64(len(zeros)) {
		if _, err := out.Write(zeros[:min(n, int64(len(zeros)))]); err != nil {
			return err
		}
	}
	return ctx.Err()
}
