package grid

import (
	"cmp"
	"slices"
)

// A Piece is a run of chosen indices that lies in one chunk.
type Piece struct {
	Run
	Position int64 // of its first index
}

// A Layer is all the chosen indices that lie in one chunk along a dimension.
type Layer struct {
	Chunk  int64
	Pieces []Piece
}

// Split sorts the indices by chunk, and returns the chunks that hold any in
// ascending order.
func (x Indices) Split(c Cuts) []Layer {
	least := int64(len(x.Runs))
	if c.Edges == nil {
		least = max(least, x.N/c.Len+1)
	}
	pieces := make([]Piece, 0, least)
	position := int64(0)
	for _, r := range x.Runs {
		for at := int64(0); at < r.N; {
			part := r.from(at, c.ahead(r.Start+at*r.Step, r.Step))
			pieces = append(pieces, Piece{part, position + at})
			at += part.N
		}
		position += r.N
	}
	byStart := func(a, b Piece) int { return cmp.Compare(a.Start, b.Start) }
	if !slices.IsSortedFunc(pieces, byStart) {
		slices.SortFunc(pieces, byStart)
	}
	layers := make([]Layer, 0, len(pieces))
	for len(pieces) > 0 {
		chunk, n := c.Chunk(pieces[0].Start), 1
		for n < len(pieces) && c.Chunk(pieces[n].Start) == chunk {
			n++
		}
		layers, pieces = append(layers, Layer{chunk, pieces[:n:n]}), pieces[n:]
	}
	return layers
}

// ahead returns how many indices, step apart and from one on, stay in its chunk.
func (c Cuts) ahead(index, step int64) int64 {
	start, n := c.Extent(c.Chunk(index))
	if step < 0 {
		return (index-start)/-step + 1
	}
	return (n-1-(index-start))/step + 1
}

// Around returns the range of neighbouring positions whose indices lie in the
// same chunk as that of one position.
func (x Indices) Around(position int64, c Cuts) (from, to int64) {
	run, within := x.find(position)
	chunk := c.Chunk(x.Runs[run].Start + within*x.Runs[run].Step)
	from, to = position, position
	for i, at := run, within; i < len(x.Runs); i, at = i+1, 0 {
		r := x.Runs[i]
		if c.Chunk(r.Start+at*r.Step) != chunk {
			break
		}
		n := min(c.ahead(r.Start+at*r.Step, r.Step), r.N-at)
		to += n
		if at+n < r.N {
			break
		}
	}
	from++
	for i := run; i >= 0; i-- {
		r, at := x.Runs[i], within
		if i < run {
			at = r.N - 1
		}
		if c.Chunk(r.Start+at*r.Step) != chunk {
			break
		}
		n := min(c.ahead(r.Start+at*r.Step, -r.Step), at+1)
		from -= n
		if n <= at {
			break
		}
	}
	return from, to
}

// Thickest returns at least the most neighbouring positions that lie in one chunk.
func (x Indices) Thickest(c Cuts) int64 {
	if len(x.Runs) != 1 {
		return min(x.N, c.Longest())
	}
	step := max(x.Runs[0].Step, -x.Runs[0].Step)
	return min(x.N, (c.Longest()-1)/step+1)
}

// Slab cuts the positions about every thickness, but only between chunks, and
// returns the range that holds a position. It is less than one layer thicker.
func (x Indices) Slab(position, thickness int64, c Cuts) (from, to int64) {
	_, end := x.Around(position, c)
	mark := (end - 1) / thickness * thickness
	from, _ = x.Around(mark, c)
	if x.N-mark <= thickness {
		return from, x.N
	}
	to, _ = x.Around(mark+thickness, c)
	return from, to
}
