// Package grid is arithmetic on indices: the runs that a slice chooses, the
// regions that they make, and where chunks cut them. It does no I/O.
package grid

import (
	"slices"
	"sort"
)

// A Grid says where chunks begin, with one entry for each dimension.
type Grid []Cuts

// Cuts divide one dimension into chunks.
type Cuts struct {
	// Len is the length of every chunk, at least 1, unless there are Edges.
	Len int64
	// Edges, for chunks of unequal lengths, ascends strictly from 0 to the
	// dimension's length. Chunk i runs from Edges[i] up to Edges[i+1].
	Edges []int64
}

// Regular returns the grid whose chunks all have one shape.
func Regular(shape ...int64) Grid {
	g := make(Grid, len(shape))
	for i, n := range shape {
		g[i].Len = max(n, 1)
	}
	return g
}

// Chunk returns the number of the chunk that holds an index.
func (c Cuts) Chunk(index int64) int64 {
	if c.Edges == nil {
		return index / c.Len
	}
	return int64(sort.Search(len(c.Edges), func(i int) bool { return c.Edges[i] > index }) - 1)
}

// Extent returns the first index and the length of a chunk. The last chunk of
// equal ones may reach beyond the dimension.
func (c Cuts) Extent(chunk int64) (start, n int64) {
	if c.Edges == nil {
		return chunk * c.Len, c.Len
	}
	return c.Edges[chunk], c.Edges[chunk+1] - c.Edges[chunk]
}

// Longest returns the length of the longest chunk.
func (c Cuts) Longest() int64 {
	longest := c.Len
	for i := 1; i < len(c.Edges); i++ {
		longest = max(longest, c.Edges[i]-c.Edges[i-1])
	}
	return longest
}

// Equal reports whether two grids are written alike.
func (g Grid) Equal(h Grid) bool {
	return slices.EqualFunc(g, h, func(a, b Cuts) bool { return a.Len == b.Len && slices.Equal(a.Edges, b.Edges) })
}
