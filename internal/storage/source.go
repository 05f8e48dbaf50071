package storage

import (
	"context"
	"io"
	"io/fs"
	"sync"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
)

// A Source is a run of bytes that holds values.
type Source struct {
	size   int64
	open   func(context.Context) (io.ReaderAt, error) // nil unless lazy
	mapped bool
	remote bool

	mu sync.Mutex
	r  io.ReaderAt
}

// A releaser is a reader whose pages are mapped, and can be dropped from memory.
type releaser interface{ Release(off, n int64) }

// NewSource returns the first size bytes of r, which stays the caller's.
func NewSource(r io.ReaderAt, size int64) *Source {
	_, mapped := r.(releaser)
	remote := blob.IsRemote(r)
	return &Source{r: r, size: size, mapped: mapped && !remote, remote: remote}
}

// LazySource returns a source that is opened when it is first read. If what
// open returns is an io.Closer, it is closed with the dataset.
func LazySource(size int64, open func(context.Context) (io.ReaderAt, error)) *Source {
	return &Source{size: size, open: open}
}

// Size returns the length of the source in bytes.
func (s *Source) Size() int64 { return s.size }

// reader opens the source if need be. A failure is not remembered, since it may
// be the caller's cancellation.
func (s *Source) reader(ctx context.Context, res *Resources) (io.ReaderAt, error) {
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
		res.OnClose(c)
	}
	if res.Closed() {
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
	if r, ok := r.(releaser); ok && b.len() > 0 {
		r.Release(b.lo, b.len())
	}
}

// holds returns an error unless the source has bytes up to end.
func (s *Source) holds(end int64) error {
	if end <= s.size {
		return nil
	}
	return errkind.Errorf(errkind.ErrTruncated, "needs bytes up to %s but the file ends at %s: it is truncated",
		display.Thousands(end), display.Thousands(s.size))
}
