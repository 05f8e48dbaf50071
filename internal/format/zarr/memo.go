package zarr

import "sync"

// A memo works out the value of each path once, however many goroutines ask. It
// forgets a failure, since a request may succeed another time.
type memo[T any] struct{ entries sync.Map }

type memoEntry[T any] struct {
	done  chan struct{}
	value T
	err   error
}

func (m *memo[T]) get(at string, find func() (T, error)) (T, error) {
	stored, known := m.entries.Load(at)
	if !known {
		stored, known = m.entries.LoadOrStore(at, &memoEntry[T]{done: make(chan struct{})})
	}
	entry := stored.(*memoEntry[T])
	if known {
		<-entry.done
		return entry.value, entry.err
	}
	defer close(entry.done)
	entry.value, entry.err = find()
	if entry.err != nil {
		m.entries.Delete(at)
	}
	return entry.value, entry.err
}
