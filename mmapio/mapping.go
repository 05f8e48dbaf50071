package mmapio

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"sync"
	"sync/atomic"
)

// maxStanding is the longest file that is mapped whole. Longer ones, which only
// 32-bit hosts meet, are mapped a window at a time.
const maxStanding = math.MaxInt / 8

// faultUnit bounds what one page fault maps: neither fault-around nor a large
// folio crosses a page table, which covers 2 MiB.
const faultUnit = 2 << 20

var pageSize = int64(os.Getpagesize())

// A mapping is unmapped when its last user lets go, so that closing a file
// never pulls memory from under a reader.
type mapping struct {
	data  []byte
	start int64 // the file offset of data[0]
	users atomic.Int64
}

// acquire fails on a mapping that is already gone.
func (m *mapping) acquire() bool {
	for {
		n := m.users.Load()
		if n == 0 {
			return false
		}
		if m.users.CompareAndSwap(n, n+1) {
			return true
		}
	}
}

func (m *mapping) release() {
	if m != nil && m.users.Add(-1) == 0 {
		unmap(m.data)
	}
}

// newMapping returns a mapping of the bytes from off to end, with one user.
func (f *File) newMapping(off, end int64, access Access) (*mapping, error) {
	m := &mapping{start: off - off%pageSize}
	if end-m.start > math.MaxInt {
		return nil, fmt.Errorf("%d bytes exceed the address space: %w", end-off, errors.ErrUnsupported)
	}
	err := f.control(func(fd int) (err error) {
		m.data, err = mapFile(fd, m.start, int(end-m.start), access)
		if err != nil {
			return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	m.users.Store(1)
	return m, nil
}

// standing holds the mappings of a whole file that last from call to call.
// Read-ahead is a property of a mapping, so Dense and Sparse have one each.
type standing struct {
	mu       sync.Mutex // held to change maps
	closed   bool
	mappings [Sparse + 1]atomic.Pointer[mapping]
}

func (s *standing) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for i := range s.mappings {
		s.mappings[i].Swap(nil).release()
	}
}

// acquire returns the standing mapping, if there is one that reaches end.
func (s *standing) acquire(access Access, end int64) *mapping {
	if m := s.mappings[access].Load(); m != nil && end <= int64(len(m.data)) && m.acquire() {
		return m
	}
	return nil
}

// readMapping acquires a mapping that holds the bytes from off to end of a file
// of the given size.
func (f *File) readMapping(off, end, size int64, access Access) (*mapping, error) {
	s := f.standing
	if m := s.acquire(access, end); m != nil {
		return m, nil
	}
	if size > maxStanding {
		return f.newMapping(off, end, access)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, fs.ErrClosed
	}
	if m := s.acquire(access, end); m != nil {
		return m, nil
	}
	if old := s.mappings[access].Load(); old != nil {
		// Mapping past the end is legal, and spares a growing file most remaps.
		size = max(size, 2*int64(len(old.data)))
	}
	m, err := f.newMapping(0, size, access)
	if err != nil {
		return nil, err
	}
	m.users.Add(1)
	s.mappings[access].Swap(m).release()
	return m, nil
}

// Release takes the pages of n bytes from off on out of the process's resident
// memory. They stay in the system's cache, and open windows stay valid. A scan
// calls it on what it has passed.
//
// A page fault also maps the page's neighbours, so Release widens the range to
// the 2 MiB units that hold them.
func (f *File) Release(off, n int64) {
	if off < 0 || n <= 0 {
		return
	}
	for access := range f.standing.mappings {
		if m := f.standing.acquire(Access(access), off); m != nil {
			n := min(n, int64(len(m.data))-off)
			dropPages(m.data, off, off+n+pageSize) // Window.Close touches the next page
			m.release()
		}
	}
}
