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

// nest returns the datatypes of the two sides of a strided copy, whose levels
// run from the innermost to the outermost.
func nest(unit *datatype.Type, units int64, levels []engine.Level) (src, dst *datatype.Type, err error) {
	src, err = datatype.Contiguous(units, unit)
	dst = src
	for i := 0; err == nil && i < len(levels); i++ {
		src, err = datatype.HVector(levels[i].N, 1, levels[i].Src, src)
		if err == nil {
			dst, err = datatype.HVector(levels[i].N, 1, levels[i].Dst, dst)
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
	levels [maxLevels]engine.Level
}

type typePair struct{ src, dst *datatype.Type }

// A copier has the engine copy boxes from one array in memory to another. Most
// chunks of a read meet it in the same shape, so the copier keeps the datatypes of
// the boxes that need them.
type copier struct {
	pairs    map[shape]typePair
	last     shape
	lastPair typePair

	levels, bytes []engine.Level // scratch
	references    []byte
}

var copiers = sync.Pool{New: func() any { return new(copier) }}

// copy moves the values of a member. The levels count bytes, and are reordered.
func (c *copier) copy(dst, src engine.Side, m *Member, levels []engine.Level) error {
	if copySmall(dst, src, m, levels) {
		return nil
	}
	units, levels := c.simplify(m, levels)
	if len(levels) > maxLevels {
		outer, inner := levels[len(levels)-1], levels[:len(levels)-1]
		joined := Member{Unit: m.Unit, Units: units, Rep: m.Rep}
		for range outer.N {
			if err := c.copy(dst, src, &joined, slices.Clone(inner)); err != nil {
				return err
			}
			dst.Origin, src.Origin = dst.Origin+outer.Dst, src.Origin+outer.Src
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
	return segment.Copy(segment.Buffer{Data: dst.Data, Origin: dst.Origin, Type: c.lastPair.dst, Count: 1},
		segment.Buffer{Data: src.Data, Origin: src.Origin, Type: c.lastPair.src, Count: 1, Rep: m.Rep})
}

// copySmall is copy for a box so small that matching two datatypes would take longer
// than moving it. It reports false if the engine declines the box.
func copySmall(dst, src engine.Side, m *Member, levels []engine.Level) bool {
	// In the destination's order, its cache lines are filled one after another.
	slices.SortFunc(levels, byDst)
	units, levels := mergeDense(m, levels)
	return engine.For((*loop.Loop)(m.Unit.Loop(m.Rep)), basic.Native).MoveBox(dst, src, units, levels)
}

func byDst(a, b engine.Level) int { return cmp.Compare(a.Dst, b.Dst) }

// simplify orders the levels, innermost first, and merges those that are dense
// on both sides into the units. The engine copies in one pass if either side is
// dense, so the order is the source's where that is dense.
func (c *copier) simplify(m *Member, levels []engine.Level) (int64, []engine.Level) {
	slices.SortFunc(levels, func(a, b engine.Level) int { return cmp.Compare(a.Src, b.Src) })
	reach := m.storedSize()
	for _, l := range levels {
		if l.Src != reach {
			slices.SortFunc(levels, byDst)
			break
		}
		reach *= l.N
	}
	return mergeDense(m, levels)
}

// mergeDense takes the innermost levels that are dense on both sides into the units.
func mergeDense(m *Member, levels []engine.Level) (int64, []engine.Level) {
	units, stored, size := m.Units, m.storedSize(), m.Size()
	for len(levels) > 0 && levels[0].Src == stored && levels[0].Dst == size {
		n := levels[0].N
		units, stored, size, levels = units*n, stored*n, size*n, levels[1:]
	}
	return units, levels
}

func (c *copier) types(key shape, levels []engine.Level) (pair typePair, err error) {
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
