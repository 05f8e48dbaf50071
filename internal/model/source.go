package model

import (
	"context"
	"io"
	"io/fs"
	"sync"
)

// A Source is a run of bytes that holds values.
type Source struct {
	size int64
	open func(context.Context) (io.ReaderAt, error) // nil unless lazy

	mu sync.Mutex
	r  io.ReaderAt
}

// NewSource returns the first size bytes of r, which stays the caller's.
func NewSource(r io.ReaderAt, size int64) *Source { return &Source{r: r, size: size} }

// LazySource returns a source that is opened when it is first read. If what
// open returns is an io.Closer, it is closed with the dataset.
func LazySource(size int64, open func(context.Context) (io.ReaderAt, error)) *Source {
	return &Source{size: size, open: open}
}

// Size returns the length of the source in bytes.
func (s *Source) Size() int64 { return s.size }

// reader opens the source for d if need be. A failure is not remembered, since
// it may be the caller's cancellation.
func (s *Source) reader(ctx context.Context, d *Dataset) (io.ReaderAt, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.r != nil {
		return s.r, nil
	}
	r, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	if c, ok := r.(io.Closer); ok {
		d.OnClose(c)
	}
	if d.closed.Load() {
		return nil, fs.ErrClosed
	}
	s.r = r
	return r, nil
}

// release drops the mapped pages of a span from the process's memory.
func (s *Source) release(b span) {
	s.mu.Lock()
	r := s.r
	s.mu.Unlock()
	if r, ok := r.(interface{ Release(off, n int64) }); ok {
		r.Release(b.lo, b.hi-b.lo)
	}
}

// A span is the bytes from lo up to hi. The zero span is empty.
type span struct{ lo, hi int64 }

// union returns the least span that covers both.
func (s span) union(t span) span {
	switch {
	case s.hi <= s.lo:
		return t
	case t.hi <= t.lo:
		return s
	}
	return span{min(s.lo, t.lo), max(s.hi, t.hi)}
}
