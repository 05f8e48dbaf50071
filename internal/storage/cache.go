package storage

import (
	"slices"
	"sync"
)

const (
	// A read of at most maxCachedRead chunks may well be repeated, as when a
	// program walks through an array a row at a time.
	maxCachedRead = 16
	// The cache holds at most cacheBytes in at most cacheEntries chunks.
	cacheBytes   = 32 << 20
	cacheEntries = 64
	// A chunk of smallChunk bytes costs next to nothing to keep.
	smallChunk = 16 << 10
)

// A chunkCache keeps the decoded chunks of a dataset that small reads return to.
// Keeping a large one costs a buffer of its own and a whole decoding, so it is
// kept only once it has been wanted twice.
type chunkCache struct {
	mu      sync.Mutex
	entries []cacheEntry // the latest last
}

type cacheEntry struct {
	key   chunkKey
	block *Block // nil if the chunk has only been seen
}

type chunkKey struct {
	array *Chunked
	chunk int64
}

func (r *chunkedRead) keyOf(ref *Ref) chunkKey {
	key := chunkKey{array: r.Chunked}
	for dim, chunk := range ref.Cell {
		key.chunk = key.chunk*(r.Grid[dim].Chunk(r.Shape[dim]-1)+1) + chunk
	}
	return key
}

// touch makes a key's entry the latest, and reports whether there is one.
func (c *chunkCache) touch(key chunkKey) bool {
	i := slices.IndexFunc(c.entries, func(e cacheEntry) bool { return e.key == key })
	if i < 0 {
		return false
	}
	entry := c.entries[i]
	c.entries = append(slices.Delete(c.entries, i, i+1), entry)
	return true
}

// get returns a decoded chunk, which nobody may change, or nil.
func (c *chunkCache) get(key chunkKey) *Block {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.touch(key) {
		return nil
	}
	return c.entries[len(c.entries)-1].block
}

// admits reports whether a chunk that is about to be decoded should be kept.
func (c *chunkCache) admits(key chunkKey, bytes int64, remote bool) bool {
	if bytes > cacheBytes {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.touch(key) {
		return true
	}
	c.entries = append(c.entries, cacheEntry{key: key})
	c.trim()
	return remote || bytes <= smallChunk
}

func (c *chunkCache) put(key chunkKey, block *Block) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.touch(key) {
		c.entries[len(c.entries)-1].block = block
		c.trim()
	}
}

// trim drops the entries that have gone unused the longest, until the rest fit.
func (c *chunkCache) trim() {
	bytes, first := int64(0), len(c.entries)
	for first > 0 && len(c.entries)-first < cacheEntries {
		bytes += c.entries[first-1].block.bytes()
		if bytes > cacheBytes {
			break
		}
		first--
	}
	c.entries = slices.Delete(c.entries, 0, first)
}

func (c *chunkCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = nil
}
