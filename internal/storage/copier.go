package storage

import (
	"cmp"
	"slices"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
	"github.com/dtio/dtio/segment"
)

// A level is one dimension of a strided copy: so many steps on each side.
type level struct{ n, src, dst int64 }

// nest returns the datatypes of the two sides of a strided copy, whose levels
// run from the innermost to the outermost.
func nest(unit *datatype.Type, units int64, levels []level) (src, dst *datatype.Type, err error) {
	src, err = datatype.Contiguous(units, unit)
	dst = src
	for i := 0; err == nil && i < len(levels); i++ {
		src, err = datatype.HVector(levels[i].n, 1, levels[i].src, src)
		if err == nil {
			dst, err = datatype.HVector(levels[i].n, 1, levels[i].dst, dst)
		}
	}
	return src, dst, err
}

const (
	// maxLevels go into one pair of datatypes. A copy with more loops over the rest.
	maxLevels = 5
	// maxShapes bounds the pairs that a copier keeps.
	maxShapes = 128
)

// A shape is all that the datatypes of a copy depend on.
type shape struct {
	unit   *datatype.Type
	units  int64
	levels [maxLevels]level
}

type typePair struct{ src, dst *datatype.Type }

// A copier has the engine copy boxes from one array in memory to another. Most
// chunks of a read meet it in the same shape, so the copier keeps the datatypes,
// which take far longer to build than a small chunk takes to copy.
type copier struct {
	pairs    map[shape]typePair
	last     shape
	lastPair typePair

	levels, bytes []level // scratch
	boxLevels     []engine.Level
	references    []byte
}

var copiers = sync.Pool{New: func() any { return new(copier) }}

// A side is one end of a copy: the first value lies origin bytes into data.
type side struct {
	data   []byte
	origin int64
}

// copy moves the values of a member. The levels count bytes, and are reordered.
func (c *copier) copy(dst, src side, m *Member, levels []level) error {
	if c.copySmall(dst, src, m, levels) {
		return nil
	}
	units, levels := c.simplify(m, levels)
	if len(levels) > maxLevels {
		outer, inner := levels[len(levels)-1], levels[:len(levels)-1]
		joined := Member{Unit: m.Unit, Units: units, Rep: m.Rep}
		for i := range outer.n {
			err := c.copy(side{dst.data, dst.origin + i*outer.dst}, side{src.data, src.origin + i*outer.src}, &joined, slices.Clone(inner))
			if err != nil {
				return err
			}
		}
		return nil
	}
	key := shape{unit: m.Unit, units: units}
	copy(key.levels[:], levels)
	if key != c.last {
		pair, err := c.types(key, levels)
		if err != nil {
			return err
		}
		c.last, c.lastPair = key, pair
	}
	return segment.Copy(segment.Buffer{Data: dst.data, Origin: dst.origin, Type: c.lastPair.dst, Count: 1},
		segment.Buffer{Data: src.data, Origin: src.origin, Type: c.lastPair.src, Count: 1, Rep: m.Rep})
}

// copySmall is copy for a box so small that matching two datatypes would take longer
// than moving it. It reports false if the engine declines the box.
func (c *copier) copySmall(dst, src side, m *Member, levels []level) bool {
	// In the destination's order, its cache lines are filled one after another.
	sorted := c.boxLevels[:0]
	for _, l := range slices.Backward(levels) {
		sorted = append(sorted, engine.Level{N: l.n, Src: l.src, Dst: l.dst})
		for i := len(sorted) - 1; i > 0 && sorted[i].Dst < sorted[i-1].Dst; i-- {
			sorted[i], sorted[i-1] = sorted[i-1], sorted[i]
		}
	}
	c.boxLevels = sorted
	plan, units := engine.For((*loop.Loop)(m.Unit.Loop(m.Rep)), basic.Native), m.Units
	for len(sorted) > 0 && sorted[0].Src == units*plan.Size && sorted[0].Dst == units*plan.Size {
		units, sorted = units*sorted[0].N, sorted[1:]
	}
	return plan.MoveBox(engine.Side{Data: dst.data, Origin: dst.origin}, engine.Side{Data: src.data, Origin: src.origin}, units, sorted)
}

// simplify orders the levels, innermost first, and merges those that are dense
// on both sides into the units. The engine copies in one pass if either side is
// dense, so the order is the source's where that is dense.
func (c *copier) simplify(m *Member, levels []level) (int64, []level) {
	stored, size := m.storedSize(), m.Size()
	slices.SortFunc(levels, func(a, b level) int { return cmp.Compare(a.src, b.src) })
	reach := stored
	for _, l := range levels {
		if l.src != reach {
			slices.SortFunc(levels, func(a, b level) int { return cmp.Compare(a.dst, b.dst) })
			break
		}
		reach *= l.n
	}
	units := m.Units
	for len(levels) > 0 && levels[0].src == stored && levels[0].dst == size {
		n := levels[0].n
		units, stored, size, levels = units*n, stored*n, size*n, levels[1:]
	}
	return units, levels
}

func (c *copier) types(key shape, levels []level) (pair typePair, err error) {
	pair, ok := c.pairs[key]
	if ok {
		return pair, nil
	}
	pair.src, pair.dst, err = nest(key.unit, key.units, levels)
	if err != nil {
		return pair, err
	}
	if c.pairs == nil || len(c.pairs) == maxShapes {
		c.pairs = map[shape]typePair{}
	}
	c.pairs[key] = pair
	return pair, nil
}
