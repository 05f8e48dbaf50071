package grid

import "slices"

// Tile returns boxes of about so many elements, none of which cuts a chunk. So
// a box has at least what one chunk holds of the region. They are as long as
// can be in the last dimensions. A nil grid has chunks of one element.
func (r Region) Tile(g Grid, elements int64) Tiles {
	t := Tiles{Shape: r.Shape(), Cuts: make(Grid, len(r))}
	if r.Len() == 0 {
		return t
	}
	if g == nil {
		g = Regular(make([]int64, len(r))...)
	}
	thickness, size := make([]int64, len(r)), int64(1)
	for i, x := range r {
		thickness[i] = x.Thickest(g[i])
		size *= thickness[i]
	}
	for i, x := range slices.Backward(r) {
		size /= thickness[i]
		thickness[i] = max(min(elements/size, x.N), thickness[i])
		size *= thickness[i]
		t.Cuts[i] = x.cutEvery(thickness[i], g[i])
		if thickness[i] < x.N {
			elements = 0 // earlier dimensions stay one layer thick
		}
	}
	return t
}

// cutEvery cuts the positions between chunks, at most thickness apart.
func (x Indices) cutEvery(thickness int64, c Cuts) Cuts {
	if thickness >= x.N || x.Thickest(c) == 1 {
		return Cuts{Len: thickness}
	}
	if r := x.Runs[0]; len(x.Runs) == 1 && c.Edges == nil && r.Step == 1 && r.Start%c.Len == 0 {
		return Cuts{Len: thickness - thickness%c.Len}
	}
	edges := []int64{0}
	for at := int64(0); x.N-at > thickness; {
		from, to := x.Around(at+thickness, c)
		if from <= at {
			from = to
		}
		if from == x.N {
			break
		}
		at, edges = from, append(edges, from)
	}
	return Cuts{Edges: append(edges, x.N)}
}

// Tiles are the boxes into which Cuts divide the positions of a region. They
// count in C order.
type Tiles struct {
	Shape []int64
	Cuts  Grid
}

// Along returns the number of tiles along one dimension.
func (t Tiles) Along(dim int) int64 {
	if t.Shape[dim] == 0 {
		return 0
	}
	return t.Cuts[dim].Chunk(t.Shape[dim]-1) + 1
}

// Len returns the number of tiles.
func (t Tiles) Len() int64 {
	if slices.Contains(t.Shape, 0) {
		return 0
	}
	n := int64(1)
	for dim := range t.Shape {
		n *= t.Along(dim)
	}
	return n
}

// Sides returns the positions of a tile along each dimension.
func (t Tiles) Sides(tile int64) []Run {
	sides := make([]Run, len(t.Shape))
	for dim := len(sides) - 1; dim >= 0; dim-- {
		along := t.Along(dim)
		start, n := t.Cuts[dim].Extent(tile % along)
		sides[dim] = Range(start, min(n, t.Shape[dim]-start))
		tile /= along
	}
	return sides
}
