package rechunk

import (
	"iter"
	"slices"
	"sort"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/segment"
)

// A Box is a range of indices along each dimension.
type Box struct{ Start, Shape []int64 }

// Elements returns the number of elements in b.
func (b Box) Elements() int64 {
	n := int64(1)
	for _, length := range b.Shape {
		n *= length
	}
	return n
}

// volume is the number of elements in a shape, for shapes that may overflow.
func volume(shape []int64) float64 {
	n := 1.0
	for _, length := range shape {
		n *= float64(length)
	}
	return n
}

// layoutIn returns where the elements of b lie in data, which holds outer in C order.
func (b Box) layoutIn(outer Box, data []byte, size int64) (segment.Buffer, error) {
	t, err := datatype.Contiguous(size, datatype.Byte)
	origin, stride := int64(0), size
	for dim, n := range slices.Backward(b.Shape) {
		if err == nil {
			t, err = datatype.HVector(n, 1, stride, t)
		}
		origin += (b.Start[dim] - outer.Start[dim]) * stride
		stride *= outer.Shape[dim]
	}
	return segment.Buffer{Data: data, Origin: origin, Type: t, Count: 1}, err
}

// position returns the number of elements before b, if the boxes of any tiling
// of outer that has b lie one after another in C order.
func (b Box) position(outer Box) int64 {
	position, before, after := int64(0), int64(1), outer.Elements()
	for dim, n := range b.Shape {
		after /= outer.Shape[dim]
		position += before * (b.Start[dim] - outer.Start[dim]) * after
		before *= n
	}
	return position
}

// A tiling cuts a box into boxes. It lists the edges along each dimension.
type tiling [][]int64

// tile cuts a box at edges of the grid, into boxes no longer than most. Only a
// cell that is longer than that is cut through.
func tile(box Box, cuts grid.Grid, most []int64) tiling {
	t := make(tiling, len(box.Shape))
	for dim, at := range box.Start {
		end := at + box.Shape[dim]
		t[dim] = []int64{at}
		for end-at > most[dim] {
			next, _ := cuts[dim].Extent(cuts[dim].Chunk(at + most[dim]))
			if next <= at {
				next = at + most[dim]
			}
			t[dim], at = append(t[dim], next), next
		}
		t[dim] = append(t[dim], end)
	}
	return t
}

// within returns the parts of t's boxes that lie in box.
func (t tiling) within(box Box) tiling {
	parts := make(tiling, len(t))
	for dim, edges := range t {
		start, end := box.Start[dim], box.Start[dim]+box.Shape[dim]
		first := sort.Search(len(edges), func(i int) bool { return edges[i] > start })
		last, _ := slices.BinarySearch(edges, end)
		parts[dim] = slices.Concat([]int64{start}, edges[first:last], []int64{end})
	}
	return parts
}

func (t tiling) count() int64 {
	n := int64(1)
	for _, edges := range t {
		n *= int64(len(edges) - 1)
	}
	return n
}

// largest returns the elements of the largest box.
func (t tiling) largest() int64 {
	n := int64(1)
	for _, edges := range t {
		n *= grid.Cuts{Edges: edges}.Longest()
	}
	return n
}

// box returns the i-th box in C order.
func (t tiling) box(i int64) Box {
	b := Box{make([]int64, len(t)), make([]int64, len(t))}
	for dim, edges := range slices.Backward(t) {
		n := int64(len(edges) - 1)
		b.Start[dim], b.Shape[dim] = edges[i%n], edges[i%n+1]-edges[i%n]
		i /= n
	}
	return b
}

func (t tiling) boxes() iter.Seq[Box] {
	return func(yield func(Box) bool) {
		for i := range t.count() {
			if !yield(t.box(i)) {
				return
			}
		}
	}
}

// around returns the box of t in which inner starts.
func (t tiling) around(inner Box) Box {
	b := Box{make([]int64, len(t)), make([]int64, len(t))}
	for dim, edges := range t {
		cuts := grid.Cuts{Edges: edges}
		b.Start[dim], b.Shape[dim] = cuts.Extent(cuts.Chunk(inner.Start[dim]))
	}
	return b
}
