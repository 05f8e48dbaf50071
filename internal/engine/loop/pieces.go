package loop

import "math"

// The functions of this file take nodes whose stream has the layout's sizes,
// and a range of that stream that is not empty.

// Span returns the least displacement of the stream bytes from first to end,
// and one past the greatest.
func (n *Node) Span(first, end int64) (lo, hi int64) {
	switch {
	case first == 0 && end == n.Size:
		return n.Lo, n.Hi
	case n.Ordering == Ascending:
		return n.disp(first), n.disp(end-1) + 1
	}
	lo, hi = math.MaxInt64, math.MinInt64
	for i, last := n.Find(first), n.Find(end-1); i <= last; i++ {
		g := n.Group(i)
		size := g.Child.Size
		from, to := max(first-g.Start, 0), min(end-g.Start, g.Count*size)
		head, tail := from/size, (to-1)/size
		// Of the whole copies between the two ends, the outermost reach furthest.
		previous := int64(-1)
		for _, k := range [...]int64{head, min(head+1, tail), max(tail-1, head), tail} {
			if k > previous {
				l, h := g.Child.Span(max(from-k*size, 0), min(to-k*size, size))
				at := g.Disp + k*g.Stride
				lo, hi, previous = min(lo, at+l), max(hi, at+h), k
			}
		}
	}
	return lo, hi
}

// disp returns the displacement of one byte of the stream.
func (n *Node) disp(pos int64) int64 {
	p := n.At(pos)
	return p.Disp + p.Within
}

// Pieces yields the contiguous pieces of the stream bytes from first to end,
// adjacent ones merged, with the node at displacement at.
func (n *Node) Pieces(at, first, end int64, yield func(disp, length int64) bool) {
	var start, held int64
	done := n.runs(at, first, end, func(disp, length int64) bool {
		if held > 0 && disp == start+held {
			held += length
			return true
		}
		more := held == 0 || yield(start, held)
		start, held = disp, length
		return more
	})
	if done {
		yield(start, held)
	}
}

func (n *Node) runs(at, first, end int64, yield func(disp, length int64) bool) bool {
	if n.Blocks == 1 {
		return yield(at+first, end-first)
	}
	for i, last := n.Find(first), n.Find(end-1); i <= last; i++ {
		g := n.Group(i)
		if !g.runs(at+g.Disp, max(first-g.Start, 0), min(end-g.Start, g.Count*g.Child.Size), yield) {
			return false
		}
	}
	return true
}

func (g *Group) runs(at, first, end int64, yield func(disp, length int64) bool) bool {
	if g.Child.blocksPerCopy(g.Stride) == 0 {
		return yield(at+first, end-first)
	}
	size := g.Child.Size
	for k := first / size; k*size < end; k++ {
		if !g.Child.runs(at+k*g.Stride, max(first-k*size, 0), min(end-k*size, size), yield) {
			return false
		}
	}
	return true
}
