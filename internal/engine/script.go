package engine

import (
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/engine/loop"
)

const (
	maxScripted = 64 << 10 // bytes of an item, above which the cost of a walk no longer shows
	maxCalls    = 64
)

// A script is the few calls of kernels that move a small item, worked out in
// full, since the walk would take about as long as the copy.
type script struct {
	calls  []call // none if the item is not like that
	lo, hi int64  // the item's displacements
}

// A call moves a grid of blocks, or else inner.n blocks at listed displacements.
type call struct {
	kernel.Set
	at, pos      int64
	size         int
	inner, outer level
	displs       *int32
	// packing and unpacking, if they are set, move the grid in place of the Set.
	packing, unpacking *kernel.Permute
}

func newScript(s *step, offset int64) script {
	sc := script{lo: offset + s.Lo, hi: offset + s.Hi}
	if s.Size > maxScripted || sc.lo < -1<<62 || !sc.add(s, offset, 0) {
		return script{}
	}
	return sc
}

// add appends the calls for a step, or reports that the walk is the better way.
func (sc *script) add(s *step, at, pos int64) bool {
	c, run := call{at: at, pos: pos, inner: once, outer: once}, s
	switch displs := s.Displs.Narrow(); {
	case s.permuted():
		return sc.addPermutes(s, at, pos, once)
	case s.method == asRows && s.child.permuted():
		return sc.addPermutes(s.child, at, pos, s.copies())
	case s.shuffled() || s.method == asFields || s.method == asColumns:
		return false
	case s.method == asRows:
		c.outer, c.inner, run = s.copies(), s.child.copies(), s.child.child
	case s.method == asBlocks:
		c.inner, run = s.copies(), s.child
	case s.listsBlocks():
		c.at, c.inner.n, c.displs, run = at+int64(displs[0]), s.Count, &displs[0], s.child
	case s.Op != loop.OpRun:
		return sc.addGroups(s, at, pos)
	}
	if run.kernels == nil || len(sc.calls) >= maxCalls {
		return false
	}
	c.Set, c.size = *run.kernels, int(run.Size)
	sc.calls = append(sc.calls, c)
	return true
}

func (sc *script) addPermutes(s *step, at, pos int64, rows level) bool {
	sc.calls = append(sc.calls, call{at: at, pos: pos, inner: s.copies(), outer: rows, packing: s.gather.permute, unpacking: s.scatter.permute})
	return len(sc.calls) <= maxCalls
}

func (sc *script) addGroups(s *step, at, pos int64) bool {
	if s.denseBlocks() {
		return false
	}
	for i := range s.Groups() {
		g, child := s.Group(i), s.childOf(i)
		for k := range g.Count {
			if !sc.add(child, at+g.Disp+k*g.Stride, pos+g.Start+k*child.Size) {
				return false
			}
		}
	}
	return true
}

// MoveItem moves one whole item and reports true, if the plan has a script and
// both slices are long enough. Unlike a Transfer it checks them itself.
func (p *Plan) MoveItem(data []byte, origin int64, stream []byte, unpack bool) bool {
	sc := &p.script
	// With lo above -2^62 and hi not below it, neither side of a comparison can wrap.
	if len(sc.calls) == 0 || int64(len(stream)) < p.Size || origin < -sc.lo || origin > int64(len(data))-sc.hi {
		return false
	}
	// The loop of run would add a fifth to the time of a 64-byte pack.
	if c := &sc.calls[0]; len(sc.calls) == 1 && c.displs == nil && c.packing == nil {
		callGrid(c.Grid, element(data, origin+c.at), element(stream, 0), c.size, &c.inner, &c.outer, unpack)
	} else {
		sc.run(data, origin, stream, unpack)
	}
	return true
}

func (sc *script) run(data []byte, origin int64, stream []byte, unpack bool) {
	for i := range sc.calls {
		c := &sc.calls[i]
		switch inData, inStream := element(data, origin+c.at), element(stream, c.pos); {
		case c.packing != nil:
			permute := c.packing
			if unpack {
				permute = c.unpacking
			}
			permute.Run(inData, inStream, int(c.inner.n), int(c.outer.n), int(c.outer.data), int(c.outer.stream))
		case c.displs == nil:
			callGrid(c.Grid, inData, inStream, c.size, &c.inner, &c.outer, unpack)
		case unpack:
			c.Scatter(inData, inStream, c.size, int(c.inner.n), c.displs)
		default:
			c.Gather(inStream, inData, c.size, int(c.inner.n), c.displs)
		}
	}
}
