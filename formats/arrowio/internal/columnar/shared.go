package columnar

import (
	"runtime"
	"slices"
	"sync"
)

// Shared holds what several chunks of a column need, such as a page that lies
// across their edge, from when the first loads it until the last is done with it.
// A scan therefore loads each value once and leaves none behind. Reads that skip
// rows never finish their values, so the oldest give way to new ones.
//
// The zero value is ready, and safe for concurrent use.
type Shared[V any] struct {
	mu      sync.Mutex
	entries []*sharedEntry[V] // the last used last
}

type sharedEntry[V any] struct {
	key        int64
	size, used int64 // guarded by the Shared's mutex

	loading sync.Mutex
	value   *V
}

const (
	// Each core may be at work on a chunk, and so keeps two values of any size.
	// Smaller ones stay while they fit in bytesPerCore.
	entriesPerCore = 2
	bytesPerCore   = 2 * localChunkBytes
	maxEntries     = 1024
)

// Get returns the value under a key. It calls load if it has none, and not again
// while that call lasts. A failure is not remembered, since it may be a cancellation.
func (s *Shared[V]) Get(key int64, load func() (value *V, size int64, err error)) (*V, error) {
	e := s.entry(key)
	e.loading.Lock()
	defer e.loading.Unlock()
	if e.value != nil {
		return e.value, nil
	}
	value, size, err := load()
	if err != nil {
		return nil, err
	}
	e.value = value
	s.mu.Lock()
	defer s.mu.Unlock()
	e.size = size
	s.trim()
	return value, nil
}

// Done records that a part of a value has been used, and drops the value once
// such parts add up to the whole.
func (s *Shared[V]) Done(key, part, whole int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.find(key)
	if i < 0 {
		return
	}
	s.entries[i].used += part
	if s.entries[i].used >= whole {
		s.entries = slices.Delete(s.entries, i, i+1)
	}
}

func (s *Shared[V]) find(key int64) int {
	return slices.IndexFunc(s.entries, func(e *sharedEntry[V]) bool { return e.key == key })
}

// entry finds or adds an entry, and makes it the last used.
func (s *Shared[V]) entry(key int64) *sharedEntry[V] {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := &sharedEntry[V]{key: key}
	if i := s.find(key); i >= 0 {
		e = s.entries[i]
		s.entries = slices.Delete(s.entries, i, i+1)
	}
	s.entries = append(s.entries, e)
	return e
}

func (s *Shared[V]) trim() {
	if len(s.entries) <= entriesPerCore {
		return
	}
	cores := runtime.GOMAXPROCS(0)
	keep, held := 0, int64(0)
	for _, e := range slices.Backward(s.entries) {
		held += e.size
		if keep >= cores*entriesPerCore && (keep >= maxEntries || held > int64(cores)*bytesPerCore) {
			break
		}
		keep++
	}
	s.entries = slices.Delete(s.entries, 0, len(s.entries)-keep)
}
