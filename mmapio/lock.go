package mmapio

import (
	"context"
	"errors"
	"io/fs"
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

// locks parts the goroutines of one File, which the system counts as a single
// owner.
type locks struct {
	mu      sync.Mutex
	holders int // of the shared lock, or -1 while a range is locked
}

// LockRange waits until no other holder of LockRange or [File.LockShared], in
// any process, can write the n bytes from off on. That makes it safe to read
// them, change some and write all back. The locks are advisory, and exist on
// Linux; elsewhere the error is [errors.ErrUnsupported].
func (f *File) LockRange(ctx context.Context, off, n int64) (unlock func(), err error) {
	if off < 0 || n <= 0 {
		return nil, f.pathError("lock", fs.ErrInvalid)
	}
	err = f.retryLock(ctx, func(fd int) error {
		if f.locks.holders != 0 {
			return errLockBusy
		}
		if err := setLock(fd, lockExclusive, off, n); err != nil {
			return err
		}
		f.locks.holders = -1
		return nil
	})
	if err != nil {
		return nil, err
	}
	return f.unlock, nil
}

// LockShared keeps every [File.LockRange] on the file waiting until unlock is
// called. Writers that touch only their own bytes hold it, any number at once.
func (f *File) LockShared(ctx context.Context) (unlock func(), err error) {
	err = f.retryLock(ctx, func(fd int) error {
		switch f.locks.holders {
		case -1:
			return errLockBusy
		case 0:
			if err := setLock(fd, lockShared, 0, 0); err != nil {
				return err
			}
		}
		f.locks.holders++
		return nil
	})
	if err != nil {
		return nil, err
	}
	return f.unlock, nil
}

func (f *File) unlock() {
	f.locks.mu.Lock()
	defer f.locks.mu.Unlock()
	if f.locks.holders = max(f.locks.holders-1, 0); f.locks.holders == 0 {
		// This fails only on a closed file, which has no locks left.
		_ = f.control(func(fd int) error { return setLock(fd, lockNone, 0, 0) })
	}
}

// retryLock polls, since a wait inside the system could not be cancelled.
func (f *File) retryLock(ctx context.Context, try func(fd int) error) error {
	if !f.writable {
		return f.pathError("lock", errReadOnly)
	}
	for pause := 20 * time.Microsecond; ; pause = min(2*pause, 5*time.Millisecond) {
		f.locks.mu.Lock()
		err := f.control(try)
		f.locks.mu.Unlock()
		if !errors.Is(err, errLockBusy) {
			return f.pathError("lock", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
