package loop

import "github.com/dtio/dtio/internal/engine/basic"

// A Position describes one byte of a node's stream.
type Position struct {
	Unit    basic.Unit
	Element int64 // the number of the unit that holds the byte
	Within  int64 // stream bytes of that unit before it
	Left    int64 // units from that one to the end of its run
	Disp    int64 // of that unit
	Block   int64 // the number of the contiguous piece that holds it
}

// At finds byte pos of the stream, which must exist, in O(depth · log blocks).
func (n *Node) At(pos int64) Position {
	var p Position
	for n.Op != OpRun {
		i := n.Find(pos)
		g := n.Group(i)
		k := (pos - g.Start) / g.Child.Size
		p.Element += g.elements + k*g.Child.Elements
		p.Disp += g.Disp + k*g.Stride
		p.Block += g.blocks - int64(n.joins.UpTo(int64(i))) + k*g.Child.blocksPerCopy(g.Stride)
		n, pos = g.Child, pos-g.Start-k*g.Child.Size
	}
	k := pos / n.Unit.Stream
	p.Unit, p.Within, p.Left = n.Unit, pos-k*n.Unit.Stream, n.Count-k
	p.Element += k
	p.Disp += k * n.Unit.Width
	return p
}

// ElementsIn returns the whole units in the first pos bytes of the stream,
// which may be all of it, and the bytes left over. Like BytesFor, it is for
// nodes that have not been erased, in which one kind has one size.
func (n *Node) ElementsIn(pos int64) (elements, rest int64) {
	switch {
	case pos == 0:
		return 0, 0
	case pos == n.Size:
		return n.Elements, 0
	case n.Kind != basic.Mixed:
		size := n.Size / n.Elements
		return pos / size, pos % size
	}
	p := n.At(pos)
	return p.Element, p.Within
}

// BytesFor returns the stream bytes of the first e units, which may be all.
func (n *Node) BytesFor(e int64) int64 {
	switch {
	case e == n.Elements:
		return n.Size
	case n.Kind != basic.Mixed:
		return e * (n.Size / n.Elements)
	}
	var pos int64
	for n.Op != OpRun {
		g := n.Group(n.findElement(e))
		k := (e - g.elements) / g.Child.Elements
		pos += g.Start + k*g.Child.Size
		n, e = g.Child, e-g.elements-k*g.Child.Elements
	}
	return pos + e*n.Unit.Stream
}
