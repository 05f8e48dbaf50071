package loop

import "github.com/dtio/dtio/internal/engine/intlist"

// mergeGain is how many times fewer blocks a list of equal ones must have
// after merging before it is merged into unequal ones, whose kernel is slower
// for each block.
const mergeGain = 4

// Blocks lists where the blocks of an index start, and the copies in each.
type Blocks struct {
	Displs intlist.List
	Lens   intlist.List // empty if every block has Len
	Len    int64
}

// Length returns the copies in block i.
func (b *Blocks) Length(i int) int64 {
	if b.Lens.Len() == 0 {
		return b.Len
	}
	return b.Lens.At(i)
}

// Index returns blocks of copies of child. A displacement of 1 stands for unit
// bytes, and the copies in a block lie stride bytes apart.
func Index(blocks *Blocks, unit, stride int64, child Placed) Placed {
	if child.Node == nil {
		return Placed{}
	}
	list := blockList{Blocks: blocks, unit: unit, stride: stride, merge: true}
	s := list.survey()
	if !s.uniform && s.sameAsGiven && blocks.Displs.Len() < mergeGain*s.blocks {
		list.merge = false
		s = list.survey()
	}
	child = child.Shift(s.origin)
	switch {
	case s.uniform && s.regular:
		return Repeat(int64(s.blocks), s.step, Repeat(s.count, stride, child))
	case s.uniform:
		child = Repeat(s.count, stride, child)
	}
	return Placed{child.Offset, list.node(s, child.Node)}
}

// A blockList yields the blocks that are not empty, adjacent ones merged on
// request. It does so in batches, as a list can have many millions.
type blockList struct {
	*Blocks
	unit, stride int64
	merge        bool
}

const batchSize = 256

type block struct{ disp, count int64 }

// each also tells yield whether the blocks so far have one length before merging.
func (l blockList) each(yield func(batch []block, same bool) (more bool)) {
	var displs, lens [batchSize]int64
	var batch [batchSize + 1]block
	var m merger
	for i := range lens {
		lens[i] = l.Len
	}
	for i := 0; i < l.Displs.Len(); i += batchSize {
		n := l.Displs.Read(displs[:], i)
		l.Lens.Read(lens[:], i)
		done := m.take(batch[:0], displs[:n], lens[:n], l)
		if i+n == l.Displs.Len() && m.first != 0 {
			done = append(done, m.held)
		}
		if len(done) > 0 && !yield(done, m.differences == 0) {
			return
		}
	}
}

// A merger holds back the last block, which the next may extend.
type merger struct {
	held               block
	first, differences int64 // the first length, and the bits in which others differ from it
}

// take appends the blocks that are complete.
func (m *merger) take(done []block, displs, lens []int64, l blockList) []block {
	held, first, differences := m.held, m.first, m.differences
	for i, count := range lens[:len(displs)] {
		switch disp := displs[i] * l.unit; {
		case count == 0:
			continue
		case first == 0:
			held, first = block{disp, count}, count
		case l.merge && disp == held.disp+held.count*l.stride:
			held.count += count
		default:
			done, held = append(done, held), block{disp, count}
		}
		differences |= count ^ first
	}
	*m = merger{held, first, differences}
	return done
}

// A survey is what the rewrites need to know of a list of blocks.
type survey struct {
	blocks              int   // after merging; an upper bound if neither uniform nor sameAsGiven
	origin, count, step int64 // the first block, and the distance to the second
	uniform             bool  // all blocks have one length
	sameAsGiven         bool  // so had all before merging
	regular             bool  // all steps are equal too
}

func (l blockList) survey() survey {
	s := survey{uniform: true, regular: true}
	l.each(func(batch []block, same bool) bool {
		if s.blocks == 0 {
			s.origin, s.count = batch[0].disp, batch[0].count
		}
		if second := 1 - s.blocks; second >= 0 && second < len(batch) {
			s.step = batch[second].disp - s.origin
		}
		for i := 0; i < len(batch) && s.uniform; i++ {
			s.uniform = batch[i].count == s.count
			s.regular = s.regular && batch[i].disp == s.origin+int64(s.blocks+i)*s.step
		}
		s.blocks, s.sameAsGiven = s.blocks+len(batch), same
		if !s.uniform && !same { // no rewrite can apply, whatever follows
			s.blocks = l.Displs.Len()
			return false
		}
		return true
	})
	return s
}

// node returns the index. If the blocks are uniform, c is a whole one.
func (l blockList) node(s survey, c *Node) *Node {
	n := &Node{Op: OpIndex, Child: c, Displs: intlist.Make(s.blocks), Kind: c.Kind, HasBytes: c.HasBytes}
	if !s.uniform {
		n.Stride, n.Ends = l.stride, intlist.Make(s.blocks)
	}
	// The summary follows from where the copies lie: the least and greatest place, and the least step.
	t := indexTotals{leastStep: c.lastEnd}
	l.each(func(batch []block, _ bool) bool {
		t = n.appendBlocks(batch, s, t)
		return true
	})
	n.Count = int64(n.Displs.Len())
	n.Ordering = min(c.Ordering, c.orderingBefore(t.leastStep))
	if t.copies > n.Count {
		n.Ordering = min(n.Ordering, c.orderingBefore(n.Stride))
	}
	n.Size, n.Elements = t.copies*c.Size, t.copies*c.Elements
	n.Blocks = n.Count*c.Blocks + (t.copies-n.Count)*c.blocksPerCopy(n.Stride) - int64(n.joins.Len())
	n.Lo, n.Hi, n.lastStart, n.lastEnd = t.lo+c.Lo, t.hi+c.Hi, t.last+c.lastStart, t.last+c.lastEnd
	return n
}

type indexTotals struct{ copies, lo, hi, last, leastStep int64 }

func (n *Node) appendBlocks(batch []block, s survey, t indexTotals) indexTotals {
	var displs, ends [batchSize + 1]int64
	copies, lo, hi, last, leastStep := t.copies, t.lo, t.hi, t.last, t.leastStep
	for i, b := range batch {
		if b.disp -= s.origin; s.uniform {
			b.count = 1
		}
		if copies > 0 {
			leastStep = min(leastStep, b.disp-last)
			if b.disp-last == n.Child.lastEnd {
				n.joins.Append(int64(n.Displs.Len() + i))
			}
		}
		copies, last = copies+b.count, b.disp+(b.count-1)*n.Stride
		lo, hi = min(lo, b.disp, last), max(hi, b.disp, last)
		displs[i], ends[i] = b.disp, copies
	}
	if n.Displs.Append(displs[:len(batch)]...); !s.uniform {
		n.Ends.Append(ends[:len(batch)]...)
	}
	return indexTotals{copies, lo, hi, last, leastStep}
}
