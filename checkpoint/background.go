package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dtio/dtio/internal/ranks"
)

// A Pending is a checkpoint that is being saved in the background.
type Pending struct {
	wait func() error
}

// Start is [Save] in the background. It returns once it has a snapshot of the
// items, which takes as much memory as they do, and the caller may then change
// them. The checkpoint appears as soon as it is complete, unless ctx ends first.
//
// The background makes no use of the ranks' Comm, so the program can go on
// using it. Call [Pending.Wait] before the next checkpoint and before exiting.
func Start(ctx context.Context, path string, items []Item, opts ...Option) (*Pending, error) {
	return start(ctx, path, items, newConfig(opts))
}

// Wait returns the result of the save, when there is one. Its first call is
// collective, and later ones repeat the result.
func (p *Pending) Wait() error { return p.wait() }

func start(ctx context.Context, path string, items []Item, cfg config) (*Pending, error) {
	p, d, err := begin(ctx, path, items, cfg)
	if err != nil {
		return nil, err
	}
	s := &snapshot{}
	if err := p.write(ctx, path, cfg.comm, s); err != nil {
		d.discard()
		return nil, err
	}
	b := &background{draft: d, flushed: make(chan error, 1), verdict: make(chan error, 1), done: make(chan error, 1)}
	go b.run(ctx, s)
	return &Pending{sync.OnceValue(func() error { return b.wait(ctx) })}, nil
}

// A snapshot is one rank's writes to a file, kept for later.
type snapshot struct {
	mu     sync.Mutex
	pieces []piece
}

type piece struct {
	off  int64
	data []byte
}

func (s *snapshot) WriteAt(p []byte, off int64) (int, error) {
	data := bytes.Clone(p)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pieces = append(s.pieces, piece{off, data})
	return len(p), nil
}

// drain gives up each piece once it is written.
func (s *snapshot) drain(ctx context.Context, w io.WriterAt) error {
	pieces := s.pieces
	s.pieces = nil
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.off, b.off) })
	for i, p := range pieces {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := w.WriteAt(p.data, p.off); err != nil {
			return err
		}
		pieces[i].data = nil
	}
	return nil
}

// A background writes a snapshot. Rank 0 may commit only when all ranks have
// flushed, and learns that in whichever way comes first: from the empty file
// that each leaves beside the draft, or from their agreement in Wait.
type background struct {
	*draft
	flushed chan error // this rank's own result
	verdict chan error // that of all ranks
	done    chan error
}

func (b *background) run(ctx context.Context, s *snapshot) {
	err := s.drain(ctx, b)
	if err == nil {
		err = b.flush()
	}
	first := b.rank == 0
	if err == nil && !first {
		_ = os.WriteFile(b.mark(b.rank), nil, 0o666) // without it, the commit comes with Wait
	}
	b.flushed <- err
	if err == nil && first {
		err = b.awaitOthers()
		if err == nil {
			err = b.commit(ctx)
		}
	}
	b.discard()
	b.done <- err
}

// mark returns a name that a Series takes for a temporary file.
func (b *background) mark(rank int) string {
	return fmt.Sprintf("%s.%d%s", strings.TrimSuffix(b.temp, tempSuffix), rank, tempSuffix)
}

func (b *background) awaitOthers() error {
	const longestPause = 200 * time.Millisecond
	for rank, pause := 1, time.Millisecond; rank < b.size; {
		if _, err := os.Stat(b.mark(rank)); err == nil {
			rank++
			continue
		}
		select {
		case err := <-b.verdict:
			return err
		case <-time.After(pause):
			pause = min(2*pause, longestPause)
		}
	}
	return nil
}

func (b *background) wait(ctx context.Context) error {
	own := <-b.flushed
	if own == nil {
		ctx = context.WithoutCancel(ctx) // the checkpoint may be in place by now
	}
	err := ranks.Agree(ctx, b.comm, own)
	b.verdict <- err
	own = <-b.done
	if err == nil {
		err = ranks.Agree(ctx, b.comm, own)
	}
	os.Remove(b.mark(b.rank))
	return err
}
