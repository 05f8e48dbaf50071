package fileview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
)

// groupRules are what the ranks of a [File] have agreed on. Its views follow them.
// The methods take nil, for a view that belongs to no File.
type groupRules struct {
	mode   Mode
	atomic atomic.Bool
	sieves atomic.Bool // some rank has had a view that sieves its writes
}

func (g *groupRules) checkRead() error {
	if g != nil && g.mode&WriteOnly != 0 {
		return fmt.Errorf("the file is open in the mode WriteOnly: %w", fs.ErrPermission)
	}
	return nil
}

func (g *groupRules) checkWrite() error {
	if g != nil && g.mode&ReadOnly != 0 {
		return fmt.Errorf("the file is open in the mode ReadOnly: %w", fs.ErrPermission)
	}
	return nil
}

// locksAll reports whether each transfer must hold a lock on its whole span.
func (g *groupRules) locksAll() bool { return g != nil && g.atomic.Load() && g.mode&ReadOnly == 0 }

// maySieve reports whether another writer may rewrite the holes of its view.
func (g *groupRules) maySieve() bool { return g == nil || g.sieves.Load() }

// prepare refuses a transfer that the view does not allow, and converts the values
// that are to be written. It may be called twice.
func (t *transfer) prepare(writing bool) error {
	if t.n == 0 {
		return nil
	}
	if !writing {
		return t.group.checkRead()
	}
	if err := t.checkWritable(); err != nil {
		return err
	}
	return t.encode()
}

// run carries a transfer out on this rank alone.
func (t *transfer) run(ctx context.Context, writing bool) error {
	if err := t.prepare(writing); err != nil {
		return err
	}
	if t.group.locksAll() && t.n > 0 && t.tileSize > 0 {
		unlock, err := t.lockSpan(ctx, writing)
		if err != nil {
			return err
		}
		defer unlock()
	}
	if writing {
		return t.write(ctx)
	}
	err := t.read(ctx)
	return cmp.Or(t.decode(), err)
}

// lockSpan makes a transfer atomic. Readers share their locks.
func (t *transfer) lockSpan(ctx context.Context, writing bool) (unlock func(), err error) {
	lo, hi, err := t.span(t.first, t.n)
	if err != nil {
		return nil, err
	}
	if !writing {
		return t.lockShared(ctx, lo, hi-lo)
	}
	t.alone = true
	return t.locker.LockRange(ctx, lo, hi-lo)
}

// holdOffSieves keeps others from writing back stale copies of the n bytes from
// off on, which this view is about to write. Where there are no locks, nobody can
// sieve.
func (s *storage) holdOffSieves(ctx context.Context, off, n int64) (unlock func(), err error) {
	if s.locker == nil || !s.group.maySieve() {
		return func() {}, nil
	}
	unlock, err = s.lockShared(ctx, off, n)
	if errors.Is(err, errors.ErrUnsupported) {
		return func() {}, nil
	}
	return unlock, err
}

// lockShared locks the whole file only if the storage offers nothing finer.
func (s *storage) lockShared(ctx context.Context, off, n int64) (unlock func(), err error) {
	if l, ok := s.locker.(rangeSharer); ok {
		return l.LockRangeShared(ctx, off, n)
	}
	return s.locker.LockShared(ctx)
}
