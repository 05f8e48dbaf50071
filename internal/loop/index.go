package loop

import "github.com/dtio/dtio/internal/intlist"

// mergeGain is how many times fewer blocks a list of equal ones must have
// after merging before it is merged into unequal ones, whose kernel is slower
// for each block.
const mergeGain = 4

// Index returns n blocks of copies of child, the copies in a block stride
// bytes apart. It calls block several times for each one.
func Index(n int, block func(i int) (disp, count int64), stride int64, child Placed) Placed {
	if child.Node == nil {
		return Placed{}
	}
	list := blockList{n: n, block: block, stride: stride, merge: true}
	s := list.survey()
	if !s.uniform && s.sameAsGiven && s.given < mergeGain*s.blocks {
		list.merge = false
		s = list.survey()
	}
	child = child.Shift(s.origin)
	switch {
	case s.uniform && s.regular:
		return Repeat(int64(s.blocks), s.step, Repeat(s.count, stride, child))
	case s.uniform:
		child, stride = Repeat(s.count, stride, child), 0
	}
	node := &Node{Op: OpIndex, Count: int64(s.blocks), Stride: stride, Child: child.Node, Displs: intlist.Make(s.blocks)}
	if !s.uniform {
		node.Ends = intlist.Make(s.blocks)
	}
	var copies int64
	list.each(func(disp, count int64) {
		if s.uniform {
			count = 1
		} else {
			copies += count
			node.Ends.Append(copies)
		}
		node.add(node.Displs.Len(), disp-s.origin, count, stride, child.Node)
		node.Displs.Append(disp - s.origin)
	})
	return Placed{child.Offset, node}
}

// A blockList yields the blocks that are not empty, adjacent ones merged on request.
type blockList struct {
	n      int
	block  func(i int) (disp, count int64)
	stride int64
	merge  bool
}

// each returns the number of blocks before merging, and whether those have one length.
func (l blockList) each(yield func(disp, count int64)) (given int, same bool) {
	var start, held, first int64
	same = true
	for i := range l.n {
		disp, count := l.block(i)
		if count == 0 {
			continue
		}
		if given++; given == 1 {
			start, held, first = disp, count, count
			continue
		}
		same = same && count == first
		if l.merge && disp == start+held*l.stride {
			held += count
			continue
		}
		yield(start, held)
		start, held = disp, count
	}
	if given > 0 {
		yield(start, held)
	}
	return given, same
}

// A survey is what the rewrites need to know of a list of blocks.
type survey struct {
	blocks, given       int   // after and before merging
	origin, count, step int64 // the first block, and the distance to the second
	uniform             bool  // all blocks have one length
	sameAsGiven         bool  // so had all before merging
	regular             bool  // all steps are equal
}

func (l blockList) survey() survey {
	s := survey{uniform: true, regular: true}
	var previous int64
	s.given, s.sameAsGiven = l.each(func(disp, count int64) {
		switch s.blocks++; s.blocks {
		case 1:
			s.origin, s.count = disp, count
		case 2:
			s.step = disp - previous
		default:
			s.regular = s.regular && disp-previous == s.step
		}
		s.uniform = s.uniform && count == s.count
		previous = disp
	})
	return s
}
