package h5

import "sync"

// cacheBytes is about the most that each of a file's caches keeps.
const cacheBytes = 16 << 20

// A cache keeps parsed structures by address. When its newer half is full, the
// older half is dropped, so what is in use stays. The zero value is empty.
type cache[V any] struct {
	mu           sync.Mutex
	newer, older map[Address]cached[V]
	bytes        int64 // of newer
}

type cached[V any] struct {
	value V
	bytes int64
}

func (c *cache[V]) get(at Address) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.newer[at]
	if ok {
		return entry.value, true
	}
	entry, ok = c.older[at]
	if ok {
		c.add(at, entry)
	}
	return entry.value, ok
}

func (c *cache[V]) put(at Address, value V, bytes int64) {
	const overhead = 128
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(at, cached[V]{value, bytes + overhead})
}

func (c *cache[V]) add(at Address, entry cached[V]) {
	if c.newer == nil || c.bytes > cacheBytes/2 {
		c.older, c.newer, c.bytes = c.newer, map[Address]cached[V]{}, 0
	}
	c.newer[at] = entry
	c.bytes += entry.bytes
}
