package mmapio

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"slices"
	"sync"
	"time"
)

type lockKind int

const (
	lockNone lockKind = iota
	lockShared
	lockExclusive
)

var errLockBusy = errors.New("the lock is held")

// A heldLock covers the bytes from start to before end.
type heldLock struct {
	kind       lockKind
	start, end int64
}

func (l *heldLock) overlaps(other *heldLock) bool { return l.start < other.end && other.start < l.end }

// locks parts the goroutines of one File, which the system counts as a single
// owner.
type locks struct {
	mu   sync.Mutex
	held []*heldLock // in the order of their starts
}

// LockRange waits until nobody else, in any process, holds a lock on any of the n
// bytes from off on, and keeps it so until unlock is called. That makes it safe to
// read them, change some and write all back. The locks are advisory, and exist on
// Linux; elsewhere the error is [errors.ErrUnsupported].
func (f *File) LockRange(ctx context.Context, off, n int64) (unlock func(), err error) {
	return f.lock(ctx, lockExclusive, off, n)
}

// LockRangeShared keeps every [File.LockRange] on some of the n bytes from off on
// waiting until unlock is called. Writers that touch only their own bytes hold it,
// any number at once.
func (f *File) LockRangeShared(ctx context.Context, off, n int64) (unlock func(), err error) {
	return f.lock(ctx, lockShared, off, n)
}

// LockShared is [File.LockRangeShared] for the whole file, however long it grows.
func (f *File) LockShared(ctx context.Context) (unlock func(), err error) {
	return f.lock(ctx, lockShared, 0, math.MaxInt64)
}

// lock polls, since a wait inside the system could not be cancelled.
func (f *File) lock(ctx context.Context, kind lockKind, off, n int64) (unlock func(), err error) {
	if off < 0 || n <= 0 || n > math.MaxInt64-off {
		return nil, f.pathError("lock", fs.ErrInvalid)
	}
	if !f.writable {
		return nil, f.pathError("lock", errReadOnly)
	}
	l := &heldLock{kind, off, off + n}
	for pause := 20 * time.Microsecond; ; pause = min(2*pause, 5*time.Millisecond) {
		err := f.control(func(fd int) error { return f.locks.take(fd, l) })
		if err == nil {
			return func() { f.unlock(l) }, nil
		}
		if !errors.Is(err, errLockBusy) {
			return nil, f.pathError("lock", err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (f *File) unlock(l *heldLock) {
	// This fails only on a closed file, which has no locks left.
	_ = f.control(func(fd int) error { return f.locks.release(fd, l) })
}

func (s *locks) take(fd int, l *heldLock) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, other := range s.held {
		if l.overlaps(other) && (l.kind == lockExclusive || other.kind == lockExclusive) {
			return errLockBusy
		}
	}
	if err := setLock(fd, l.kind, l.start, l.end-l.start); err != nil {
		return err
	}
	i, _ := slices.BinarySearchFunc(s.held, l.start, func(other *heldLock, start int64) int { return cmp.Compare(other.start, start) })
	s.held = slices.Insert(s.held, i, l)
	return nil
}

// release gives the system back the bytes of l that no other goroutine holds.
func (s *locks) release(fd int, l *heldLock) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = slices.DeleteFunc(s.held, func(other *heldLock) bool { return other == l })
	at := l.start
	freeUpTo := func(end int64) {
		if at < end {
			err = cmp.Or(err, setLock(fd, lockNone, at, end-at))
		}
	}
	for _, other := range s.held {
		if l.overlaps(other) {
			freeUpTo(other.start)
			at = max(at, other.end)
		}
	}
	freeUpTo(l.end)
	return err
}
