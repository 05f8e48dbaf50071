package web

import (
	"container/list"
	"sync"

	"github.com/dtio/dtio/internal/blob"
)

const (
	// blockSize bytes take a tenth as long to arrive as their request does.
	blockSize = 64 << 10
	// firstBlocks come with the request that opens an object.
	firstBlocks = 2
	// maxBlocks are kept for all the objects of a client together.
	maxBlocks = 32 << 20 / blockSize
)

// A cache keeps the blocks that ReadAt has used most recently.
type cache struct {
	mu     sync.Mutex
	blocks map[blockKey]*list.Element
	order  list.List // of *block, the most recent first
}

type blockKey struct {
	object *object
	index  int64
}

// A block's data and err may be read once ready is closed.
type block struct {
	blockKey
	ready chan struct{}
	data  []byte
	err   error
}

// find returns a block, or nil. The caller holds the lock.
func (c *cache) find(key blockKey) *block {
	element := c.blocks[key]
	if element == nil {
		return nil
	}
	c.order.MoveToFront(element)
	return element.Value.(*block)
}

// add keeps a block in place of the oldest. The caller holds the lock.
func (c *cache) add(b *block) {
	if c.blocks == nil {
		c.blocks = map[blockKey]*list.Element{}
	}
	if c.order.Len() >= maxBlocks {
		delete(c.blocks, c.order.Remove(c.order.Back()).(*block).blockKey)
	}
	c.blocks[b.blockKey] = c.order.PushFront(b)
}

// drop forgets the blocks that match.
func (c *cache) drop(matches func(*block) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, element := range c.blocks {
		if matches(element.Value.(*block)) {
			c.order.Remove(element)
			delete(c.blocks, key)
		}
	}
}

// put keeps the first bytes of an object, which are whole blocks or all of it.
func (c *cache) put(o *object, start []byte) {
	ready := make(chan struct{})
	close(ready)
	c.mu.Lock()
	defer c.mu.Unlock()
	for at := 0; at < len(start); at += blockSize {
		if key := (blockKey{o, int64(at / blockSize)}); c.find(key) == nil {
			c.add(&block{blockKey: key, ready: ready, data: start[at:min(at+blockSize, len(start))]})
		}
	}
}

// take fills the start of r from the blocks that have arrived, and returns the rest.
func (c *cache) take(o *object, r blob.Range) blob.Range {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(r.Data) > 0 {
		b := c.find(blockKey{o, r.Offset / blockSize})
		if b == nil || !b.hasArrived() || r.Offset%blockSize >= int64(len(b.data)) {
			break
		}
		n := copy(r.Data, b.data[r.Offset%blockSize:])
		r = blob.Range{Offset: r.Offset + int64(n), Data: r.Data[n:]}
	}
	return r
}

func (b *block) hasArrived() bool {
	select {
	case <-b.ready:
		return b.err == nil
	default:
		return false
	}
}

// claim returns the blocks that hold the bytes from lo up to hi of an object of
// the given size, and starts to fetch those that are missing.
func (c *cache) claim(o *object, lo, hi, size int64) (blocks []*block) {
	var missing []*block
	c.mu.Lock()
	for index := lo / blockSize; index <= (hi-1)/blockSize; index++ {
		b := c.find(blockKey{o, index})
		if b == nil {
			b = &block{blockKey: blockKey{o, index}, ready: make(chan struct{})}
			c.add(b)
			missing = append(missing, b)
		}
		blocks = append(blocks, b)
	}
	c.mu.Unlock()
	perRequest := max(minRequest/blockSize, len(missing)/(connections/4))
	for len(missing) > 0 {
		n := 1
		for n < min(len(missing), perRequest) && missing[n].index == missing[n-1].index+1 {
			n++
		}
		go c.fetch(o, missing[:n], size)
		missing = missing[n:]
	}
	return blocks
}

// fetch fills blocks that follow each other. A failure is not kept.
func (c *cache) fetch(o *object, blocks []*block, size int64) {
	parts := make([]blob.Range, len(blocks))
	for i, b := range blocks {
		b.data = make([]byte, min(blockSize, size-b.index*blockSize))
		parts[i] = blob.Range{Offset: b.index * blockSize, Data: b.data}
	}
	err := o.fill(o.store.life, parts)
	if err != nil {
		c.drop(func(b *block) bool {
			return b.object == o && blocks[0].index <= b.index && b.index <= blocks[len(blocks)-1].index
		})
	}
	for _, b := range blocks {
		b.err = err
		close(b.ready)
	}
}
