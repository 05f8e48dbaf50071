package loop

import (
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
)

// Run returns n adjacent units.
func Run(n int64, u basic.Unit) Placed {
	if n == 0 {
		return Placed{}
	}
	width := n * u.Width
	return Placed{Node: &Node{
		Op: OpRun, Unit: u, Count: n, Kind: u.Kind, HasBytes: u.Kind == basic.Byte,
		Size: n * u.Stream, Elements: n, Blocks: 1, Hi: width, Ordering: Ascending,
		lastStart: width - u.Width, lastEnd: width,
	}}
}

// Repeat returns count copies of child, stride bytes apart.
func Repeat(count, stride int64, child Placed) Placed {
	c := child.Node
	switch {
	case count == 0 || c == nil:
		return Placed{}
	case count == 1:
		return child
	case c.Op == OpRun && stride == c.Hi:
		return Run(count*c.Count, c.Unit).Shift(child.Offset)
	case c.chains(stride):
		count, stride, c = count*c.Count, c.Stride, c.Child
	}
	n := &Node{Op: OpRepeat, Count: count, Stride: stride, Child: c}
	n.add(0, 0, count, stride, c)
	return Placed{child.Offset, n}
}

// chains reports whether the node is a repeat that a copy at stride carries on.
func (n *Node) chains(stride int64) bool {
	whole, ok := checked.Mul(n.Count, n.Stride)
	return n.Op == OpRepeat && ok && whole == stride
}

// Seq returns the members one after the other. It takes over the slice.
func Seq(members []Placed) Placed {
	members = mergeRuns(members)
	switch len(members) {
	case 0:
		return Placed{}
	case 1:
		return members[0]
	}
	first := members[0]
	runs, alike := true, true
	for _, m := range members {
		budget := comparisons
		runs = runs && m.Op == OpRun && m.Unit == first.Unit
		alike = alike && (runs && m.Count == first.Count || equal(m.Node, first.Node, &budget))
	}
	if !runs && !alike {
		return unlike(members)
	}
	blocks, child := Blocks{Len: 1}, Placed{Node: first.Node}
	for _, m := range members {
		if blocks.Displs.Append(m.Offset); runs {
			blocks.Lens.Append(m.Count)
		}
	}
	if runs {
		child = Run(1, first.Unit)
	}
	return Index(&blocks, 1, child.Hi-child.Lo, child)
}

// mergeRuns drops empty members and joins adjacent runs of one unit.
func mergeRuns(members []Placed) []Placed {
	kept := members[:0]
	for _, m := range members {
		if m.Node == nil {
			continue
		}
		if len(kept) > 0 {
			last := &kept[len(kept)-1]
			if last.Op == OpRun && m.Op == OpRun && last.Unit == m.Unit && last.Offset+last.Hi == m.Offset {
				last.Node = Run(last.Count+m.Count, m.Unit).Node
				continue
			}
		}
		kept = append(kept, m)
	}
	return kept
}

func unlike(members []Placed) Placed {
	n := &Node{Op: OpSeq, Count: int64(len(members)), Members: make([]Group, len(members))}
	origin := members[0].Offset
	for i, m := range members {
		disp := m.Offset - origin
		n.Members[i] = Group{disp, 1, 0, m.Node, n.Size, n.Elements, n.Blocks + int64(n.joins.Len())}
		n.add(i, disp, 1, 0, m.Node)
	}
	return Placed{origin, n}
}

// comparisons bounds the nodes that equal visits, since shared children can
// make a loop exponentially larger than its description. Giving up only
// forgoes a rewrite.
const comparisons = 256

func equal(a, b *Node, budget *int) bool {
	if a == b {
		return true
	}
	*budget--
	if *budget < 0 || a.Op != b.Op || a.Unit != b.Unit || a.Count != b.Count || a.Stride != b.Stride || a.Size != b.Size {
		return false
	}
	for i, m := range a.Members {
		if other := b.Members[i]; m.Disp != other.Disp || !equal(m.Child, other.Child, budget) {
			return false
		}
	}
	return a.Displs.Equal(&b.Displs) && a.Ends.Equal(&b.Ends) && equal(a.Child, b.Child, budget)
}
