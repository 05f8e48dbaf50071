package storage

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dtio/dtio/internal/blob/compressed"
)

// DefaultMemory is the budget for the buffers of one scan.
const DefaultMemory = 128 << 20

// Resources are what the reads of one dataset share: its open files, its limits,
// and a few decoded chunks. The zero value has the default limits.
type Resources struct {
	closed atomic.Bool
	memory atomic.Int64
	cache  chunkCache

	mu                  sync.Mutex
	closers             []io.Closer
	spoolLimit, spooled int64
	notes               []string
}

// OnClose has c closed with the dataset, or at once if that is already closed.
func (r *Resources) OnClose(c io.Closer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed.Load() {
		c.Close()
		return
	}
	r.closers = append(r.closers, c)
}

// Close releases the dataset's files. A second call does nothing.
func (r *Resources) Close() error {
	r.mu.Lock()
	r.closed.Store(true)
	closers := r.closers
	r.closers = nil
	r.mu.Unlock()
	r.cache.clear()
	var err error
	for _, c := range closers {
		err = errors.Join(err, c.Close())
	}
	return err
}

// Closed reports whether Close has been called.
func (r *Resources) Closed() bool { return r.closed.Load() }

// LimitMemory sets the budget for the buffers of a scan; 0 is the default.
func (r *Resources) LimitMemory(bytes int64) { r.memory.Store(max(bytes, 0)) }

// Memory returns the budget for the buffers of a scan.
func (r *Resources) Memory() int64 { return cmp.Or(r.memory.Load(), DefaultMemory) }

// IsMemoryChosen reports whether the budget was set, and is not the default.
func (r *Resources) IsMemoryChosen() bool { return r.memory.Load() > 0 }

// LimitSpool bounds the temporary files that scans may make; 0 is the default.
func (r *Resources) LimitSpool(bytes int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.spoolLimit = bytes
}

// SpoolRoom returns how many more bytes may go to temporary files.
func (r *Resources) SpoolRoom() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.spoolRoom()
}

func (r *Resources) spoolRoom() int64 {
	return cmp.Or(r.spoolLimit, compressed.DefaultLimit) - r.spooled
}

// Spooled returns the bytes that temporary files hold now.
func (r *Resources) Spooled() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.spooled
}

// reserveSpool counts so many more bytes of temporary files, if the limit allows.
func (r *Resources) reserveSpool(bytes int64) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if bytes > 0 && bytes > r.spoolRoom() {
		return false
	}
	r.spooled += bytes
	return true
}

// Note records, once, something that the user should know of a read.
func (r *Resources) Note(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

// Notes returns what reads have recorded so far.
func (r *Resources) Notes() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.notes)
}
