package hdf5

import (
	"sync"
	"sync/atomic"
)

// A memo keeps the answers to questions. Those who ask the same one at once wait
// for a single answer, and hold up no other. A failure is not kept, since it
// may be a cancellation. The zero value is empty.
type memo[K comparable, V any] struct {
	mu      sync.Mutex
	answers map[K]*answer[V]
}

type answer[V any] struct {
	mu    sync.Mutex
	known atomic.Bool
	value V
}

// get returns the answer for a key. The function that finds it must not ask for the same key.
func (m *memo[K, V]) get(key K, find func() (V, error)) (V, error) {
	m.mu.Lock()
	a := m.answers[key]
	if a == nil {
		if m.answers == nil {
			m.answers = map[K]*answer[V]{}
		}
		a = new(answer[V])
		m.answers[key] = a
	}
	m.mu.Unlock()

	a.mu.Lock()
	defer a.mu.Unlock()
	if a.known.Load() {
		return a.value, nil
	}
	value, err := find()
	if err == nil {
		a.value = value
		a.known.Store(true)
	}
	return value, err
}

// peek returns the answer for a key, if it has been found.
func (m *memo[K, V]) peek(key K) (value V, known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if a := m.answers[key]; a != nil && a.known.Load() {
		return a.value, true
	}
	return value, false
}
