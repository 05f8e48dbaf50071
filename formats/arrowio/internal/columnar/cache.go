package columnar

import (
	"io"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/model"
)

const (
	// The groups last used stay decoded: two, as a read may span a boundary, and
	// up to maxCached while they take under cacheBytes, for parallel readers.
	minCached, maxCached = 2, 64
	cacheBytes           = 24 << 20

	// The items of group g start at g<<heapShift in a leaf's heap, so that no
	// group need be decoded to find another.
	heapShift = 32
)

// A cache decodes chunks on demand. It is safe for concurrent use.
type cache struct {
	table   *table
	starts  []int64 // the first row of each group, then the number of rows
	longest int64   // the most rows in a group

	mu     sync.Mutex
	recent []*group // the last used last
}

type group struct {
	index  int
	reader func() (func(*leaf) (*chunk, error), error)
	chunks map[*leaf]func() (*chunk, error)
	bytes  int
}

func newCache(t *table) (*cache, error) {
	c := &cache{table: t, starts: make([]int64, 1, len(t.rows)+1)}
	for i, rows := range t.rows {
		end, ok := checked.Add(c.rows(), rows)
		if rows < 0 || !ok {
			return nil, model.Errorf(model.ErrMalformed, "row group %d claims %d rows", i, rows)
		}
		c.starts, c.longest = append(c.starts, end), max(c.longest, rows)
	}
	return c, nil
}

func (c *cache) rows() int64 { return c.starts[len(c.starts)-1] }

// chunk decodes outside the lock, and once however many goroutines ask.
func (c *cache) chunk(index int, l *leaf) (*chunk, error) {
	c.mu.Lock()
	g := c.use(index)
	get := g.chunks[l]
	if get == nil {
		get = sync.OnceValues(func() (*chunk, error) { return c.load(g, l) })
		g.chunks[l] = get
	}
	c.mu.Unlock()
	return get()
}

func (c *cache) load(g *group, l *leaf) (loaded *chunk, err error) {
	err = guarded(func() error {
		read, err := g.reader()
		if err == nil {
			loaded, err = decode(read, l, g.index, c.table.rows[g.index])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	g.bytes += len(loaded.data) + len(loaded.valid) + len(loaded.descriptors)
	return loaded, nil
}

// use makes a group the last used, and drops the oldest ones to make room.
func (c *cache) use(index int) *group {
	if i := slices.IndexFunc(c.recent, func(g *group) bool { return g.index == index }); i >= 0 {
		g := c.recent[i]
		c.recent = append(slices.Delete(c.recent, i, i+1), g)
		return g
	}
	keep, held := 0, 0
	for _, g := range slices.Backward(c.recent) {
		if held += g.bytes; keep+1 >= minCached && (keep+1 == maxCached || held > cacheBytes) {
			break
		}
		keep++
	}
	g := &group{index: index, chunks: make(map[*leaf]func() (*chunk, error))}
	g.reader = sync.OnceValues(func() (func(*leaf) (*chunk, error), error) { return c.table.group(index) })
	c.recent = append(slices.Delete(c.recent, 0, len(c.recent)-keep), g)
	return g
}

// source returns one part of a leaf's chunks, joined; it has so many bytes a row.
func (c *cache) source(l *leaf, rowBytes int64, part func(*chunk) []byte) *model.Source {
	locate := func(offset int64) (int, int64) {
		next, _ := slices.BinarySearch(c.starts, offset/rowBytes+1)
		return next - 1, offset - c.starts[next-1]*rowBytes
	}
	size := c.rows() * rowBytes
	return model.NewSource(&joined{c, l, size, locate, part}, size)
}

// heap returns the items of a leaf's strings or lists.
func (c *cache) heap(l *leaf) *model.Source {
	locate := func(offset int64) (int, int64) { return int(offset >> heapShift), offset & (1<<heapShift - 1) }
	size := int64(len(c.table.rows)) << heapShift
	return model.NewSource(&joined{c, l, size, locate, func(c *chunk) []byte { return c.data }}, size)
}

type joined struct {
	cache  *cache
	leaf   *leaf
	size   int64
	locate func(offset int64) (group int, within int64)
	part   func(*chunk) []byte
}

func (j *joined) Size() int64 { return j.size }

func (j *joined) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		if offset+int64(n) >= j.size {
			return n, io.EOF
		}
		index, within := j.locate(offset + int64(n))
		c, err := j.cache.chunk(index, j.leaf)
		if err != nil {
			return n, err
		}
		part := j.part(c)
		if within >= int64(len(part)) {
			return n, io.EOF // between the groups of a heap
		}
		n += copy(p[n:], part[within:])
	}
	return n, nil
}
