package blob

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"
)

// ErrChanged says that an input is not what it was when it was opened, so that
// what was read of it may be a mixture.
var ErrChanged = errors.New("it changed while it was being read; try again when nothing is writing to it")

// Unchanged returns an [ErrChanged] unless stat finds the size and the time of
// modification that the file had before.
func Unchanged(before fs.FileInfo, stat func() (fs.FileInfo, error)) error {
	now, err := stat()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ErrChanged
	case err != nil:
		return err
	case now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()):
		return ErrChanged
	}
	return nil
}

// maxWatched is few enough files to cost nothing beside a store's chunks. They
// are the first that were read, so a store that is written anew changes them.
const maxWatched = 16

// A Watch notices whether files have changed since they were first read.
type Watch struct {
	count atomic.Int32
	mu    sync.Mutex
	files map[string]func() error
}

func (w *Watch) isFull() bool { return w.count.Load() >= maxWatched }

func (w *Watch) add(key string, info fs.FileInfo, stat func() (fs.FileInfo, error)) {
	if w.isFull() {
		return
	}
	w.count.Add(1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.files == nil {
		w.files = map[string]func() error{}
	}
	if w.files[key] == nil {
		w.files[key] = func() error { return Unchanged(info, stat) }
	}
}

// Unchanged returns an [ErrChanged] if one of the files has changed.
func (w *Watch) Unchanged() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for key, check := range w.files {
		if err := check(); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}
