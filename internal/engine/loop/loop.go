package loop

import (
	"math"
	"sync/atomic"

	"github.com/dtio/dtio/internal/engine/basic"
)

// A Loop is a compiled type in one representation. It has no exported field,
// since dataloop.Loop would show it to users.
type Loop struct {
	item          Placed
	tiled         *Node
	extent, items int64
	rep           basic.Rep
	plans         [basic.Reps]atomic.Value
	erased        [basic.Reps]atomic.Pointer[Loop]
}

// Item returns the layout of one item.
func (l *Loop) Item() Placed { return l.item }

// Extent returns the distance between items.
func (l *Loop) Extent() int64 { return l.extent }

// Rep returns the representation of the layout.
func (l *Loop) Rep() basic.Rep { return l.rep }

// Items returns as many items as int64 can address.
func (l *Loop) Items() int64 { return l.items }

// Tiled returns the layout of that many. Any count of items is a prefix of its
// stream, so no call has to build a node.
func (l *Loop) Tiled() *Node { return l.tiled }

// Plan returns where the engine keeps its plan for a stream in rep.
func (l *Loop) Plan(rep basic.Rep) *atomic.Value { return &l.plans[rep] }

// New returns the loop of a type whose items are extent bytes apart.
func New(item Placed, extent int64, rep basic.Rep) *Loop {
	items := int64(math.MaxInt64)
	if item.Node != nil {
		items /= item.Size
		if extent != 0 {
			room := uint64(math.MaxInt64 - (item.Hi - item.Lo))
			items = min(items, int64(room/uint64(max(extent, -extent)))+1)
		}
	}
	return tile(item, extent, rep, items)
}

func tile(item Placed, extent int64, rep basic.Rep, items int64) *Loop {
	return &Loop{item: item, extent: extent, rep: rep, tiled: Repeat(items, extent, item).Node, items: items}
}

// Erased returns the loop that converts to and from a stream in rep. Its sizes
// are those of that stream, and it keeps of the kinds only what the conversion
// needs, so that the rewrites merge more: with nothing to convert, a struct of
// basic types is an index of bytes, and a dense one a run.
func (l *Loop) Erased(rep basic.Rep) *Loop {
	if e := l.erased[rep].Load(); e != nil {
		return e
	}
	item, items := l.item, l.items
	if item.Node != nil {
		item.Node = eraser{l.rep, rep, map[*Node]*Node{}}.erase(item.Node)
		items = min(items, math.MaxInt64/item.Size)
	}
	l.erased[rep].CompareAndSwap(nil, tile(item, l.extent, l.rep, items))
	return l.erased[rep].Load()
}

type eraser struct {
	layout, stream basic.Rep
	done           map[*Node]*Node
}

func (e eraser) erase(n *Node) *Node {
	if e.done[n] == nil {
		e.done[n] = e.rebuild(n)
	}
	return e.done[n]
}

func (e eraser) rebuild(n *Node) *Node {
	switch n.Op {
	case OpRun:
		unit, each := n.Kind.Erase(e.layout, e.stream)
		return Run(n.Count*each, unit).Node
	case OpRepeat:
		return Repeat(n.Count, n.Stride, Placed{Node: e.erase(n.Child)}).Node
	case OpIndex:
		return n.withChild(e.erase(n.Child))
	}
	members := make([]Placed, len(n.Members))
	for i, m := range n.Members {
		members[i] = Placed{m.Disp, e.erase(m.Child)}
	}
	return Seq(members).Node
}

// withChild returns an index over another child that covers the same bytes.
// The two share their lists, which may be long.
func (n *Node) withChild(c *Node) *Node {
	copies := n.Size / n.Child.Size
	return &Node{
		Op: OpIndex, Count: n.Count, Stride: n.Stride, Child: c, Displs: n.Displs, Ends: n.Ends,
		Kind: c.Kind, HasBytes: c.HasBytes, Size: copies * c.Size, Elements: copies * c.Elements,
		Blocks: n.Blocks, Lo: n.Lo, Hi: n.Hi, Ordering: n.Ordering,
		lastStart: n.lastEnd - (c.lastEnd - c.lastStart), lastEnd: n.lastEnd, joins: n.joins,
	}
}
