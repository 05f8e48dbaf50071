package web

import (
	"cmp"
	"context"
	"io"
	"io/fs"

	"github.com/dtio/dtio/internal/blob"
)

const (
	// maxAhead bytes are fetched before a reader that goes straight through.
	maxAhead = 8 << 20
	// maxCachedRead is the longest ReadAt that goes through the cache.
	maxCachedRead = 2 << 20
	// usualHeader bytes are fetched where a header is guessed to be.
	usualHeader = 16 << 10
)

// A scan follows reads that go through an object in order, or nearly so, as
// those of several workers do.
type scan struct {
	next    int64 // where the furthest read ended
	length  int64 // the bytes read since the last jump
	claimed int64 // how far blocks have been asked for
}

// advance notes a read, and returns the bytes that are now worth fetching ahead:
// never more than have been read, so that at most half of the traffic is wasted.
func (s *scan) advance(lo, hi int64) (from, to int64) {
	slack := max(min(s.length, maxAhead)/2, 64*(hi-lo))
	if lo < s.next-slack || lo > s.next+slack {
		*s = scan{}
	}
	if hi > s.next {
		s.length += min(hi-lo, hi-s.next)
		s.next = hi
	}
	ahead := min(s.length-(hi-lo), maxAhead)
	if ahead < blockSize || s.claimed-s.next > ahead/2 {
		return 0, 0
	}
	from = max(s.claimed, s.next)
	s.claimed = s.next + ahead
	return from, s.claimed
}

// ReadAt implements [io.ReaderAt] for headers and streams. It fetches whole
// blocks, and fetches ahead of a reader that goes straight through.
func (o *object) ReadAt(p []byte, off int64) (int, error) {
	life := o.store.life
	if life.Err() != nil {
		return 0, context.Cause(life)
	}
	if off < 0 {
		return 0, o.named(fs.ErrInvalid)
	}
	size, err := o.Size(life)
	if err != nil {
		return 0, err
	}
	n := int(max(min(int64(len(p)), size-off), 0))
	switch {
	case n == 0:
	case n > maxCachedRead || !o.Remote():
		err = o.ReadRanges(life, []blob.Range{{Offset: off, Data: p[:n]}})
	default:
		err = o.named(o.readBlocks(p[:n], off, size))
	}
	switch {
	case err != nil:
		o.mu.Lock()
		defer o.mu.Unlock()
		o.failure = cmp.Or(o.failure, err)
		return 0, err
	case n < len(p):
		return n, io.EOF
	}
	return n, nil
}

func (o *object) firstFailure() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.failure
}

// readBlocks reads through the cache, and starts to fetch what is likely to be read next.
func (o *object) readBlocks(p []byte, off, size int64) error {
	cache, end := &o.store.client.cache, off+int64(len(p))
	blocks := cache.claim(o, off, end, size)
	o.mu.Lock()
	from, to := o.scan.advance(off, end)
	guesses := o.hops.advance(off, end)
	o.mu.Unlock()
	if from < min(to, size) {
		cache.claim(o, from, min(to, size), size)
	}
	for _, at := range guesses {
		if 0 <= at && at < size {
			cache.claim(o, at, min(at+usualHeader, size), size)
		}
	}
	return copyBlocks(o.store.life, p, off, blocks)
}

// copyBlocks waits for the blocks that hold the bytes from off on, and fills p.
func copyBlocks(ctx context.Context, p []byte, off int64, blocks []*block) error {
	for _, b := range blocks {
		select {
		case <-b.ready:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if b.err != nil {
			return b.err
		}
		n := copy(p, b.data[off%blockSize:])
		p, off = p[n:], off+int64(n)
	}
	return nil
}
