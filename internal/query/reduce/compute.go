package reduce

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/parallel"
	"github.com/dtio/dtio/internal/value"
)

const (
	// boxElements of the input are read at a time, unless one chunk has more.
	boxElements = 256 << 10
	// A section gives each cell at least sectionDepth values, which repays merging its totals.
	sectionDepth = 16
	// cellBytes is the most that the totals of one cell take.
	cellBytes = 24
)

// A job is the reduction of one array.
//
// The reduced dimensions are cut into layers, and neighbouring layers make a
// section. The sections of a box of cells are added up side by side, each layer by
// layer, and are then merged in order.
type job struct {
	*reduction
	input   *model.Array
	chosen  grid.Region // the input's indices
	result  *value.Type
	layers  grid.Tiles // whose kept dimensions have the length 1
	depth   int64      // the most values that a layer gives one cell
	section int64      // layers
}

func (r *reduction) computation(a *model.Array, result *value.Type) *model.Computation {
	j := &job{reduction: r, input: a, result: result}
	c := &model.Computation{Type: result, Remote: a.Layout().Remote, Compute: j.compute}
	c.Dims, j.chosen = a.Extent()
	elements := int64(boxElements)
	if c.Remote {
		elements *= 8
	}
	j.cutLayers(a.Chunks(), elements)
	c.Box = max(elements/j.depth, 1)
	if a.Chunks() != nil {
		c.Grid = j.resultGrid(a.Chunks())
	}
	if r.groups != nil {
		kept := c.Box
		c.Box, c.Parts = elements, func(region grid.Region) []grid.Region { return j.acrossGroups(region, c.Grid, kept) }
	}
	return c
}

func (j *job) isReduced(dim int) bool { return dim < len(j.reduced) && j.reduced[dim] }

func (j *job) cutLayers(chunks grid.Grid, elements int64) {
	j.layers, j.depth = j.chosen.Tile(chunks, elements), 1
	for dim := range j.chosen {
		if j.isReduced(dim) {
			j.depth *= max(min(j.layers.Cuts[dim].Longest(), j.chosen[dim].N), 1)
		} else {
			j.layers.Shape[dim], j.layers.Cuts[dim] = 1, grid.Cuts{Len: 1}
		}
	}
	j.section = (sectionDepth-1)/j.depth + 1
}

// scratch is the memory that adding up one section needs.
type scratch struct {
	totals
	values, weightValues value.Values
	floats, weights      []float64
	integers             []int64
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (j *job) compute(ctx context.Context, region grid.Region, dst *value.Values) error {
	b := j.newBox(region)
	all := scratches.Get().(*scratch)
	defer scratches.Put(all)
	all.reset(j.tallying(), region.Len())
	sections := j.sectionsFor(b)
	layer := region.Len() * j.depth // the values that it gives the box
	if j.groups != nil {
		layer /= region[j.groups.axis].N
	}
	room := j.input.Dataset().Resources().Memory() / 4 / (region.Len()*cellBytes + 16*layer)
	for wave := range slices.Chunk(sections, int(min(max(room, 1), 4*int64(runtime.GOMAXPROCS(0))))) {
		if err := j.addSections(ctx, b, wave, &all.totals); err != nil {
			return err
		}
	}
	return j.finish(&all.totals, dst)
}

func (j *job) addSections(ctx context.Context, b box, sections []int64, into *totals) error {
	parts := make([]*scratch, len(sections))
	for i := range parts {
		parts[i] = scratches.Get().(*scratch)
		defer scratches.Put(parts[i])
	}
	err := parallel.Do(ctx, len(sections), func(i int) error {
		parts[i].reset(into.tally, b.region.Len())
		first := sections[i] * j.section
		for layer := first; layer < min(first+j.section, j.layers.Len()); layer++ {
			if err := j.addLayer(ctx, b, j.wanted(b, layer), parts[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	const stretch = 16 << 10 // cells
	return parallel.Do(ctx, int((b.region.Len()-1)/stretch+1), func(i int) error {
		for _, part := range parts {
			into.merge(&part.totals, i*stretch, min((i+1)*stretch, int(b.region.Len())))
		}
		return nil
	})
}

// addLayer reads what one layer holds for a box, and adds it to the totals.
func (j *job) addLayer(ctx context.Context, b box, sides []grid.Run, s *scratch) error {
	if sides == nil {
		return nil
	}
	region, w := slices.Clone(b.region), walk{cells: slices.Clone(b.strides), grouped: -1}
	for dim := range region {
		if j.isReduced(dim) {
			region[dim], w.cells[dim] = j.chosen[dim].Pick(sides[dim]), 0
		}
	}
	w.shape, w.weights = region.Shape(), make([]int64, len(region))
	if g := j.groups; g != nil {
		w.grouped, w.cells[g.axis] = g.axis, b.strides[g.axis]
		w.groups, w.slots = g.of[sides[g.axis].Start:], b.slots
	}
	if err := j.input.Over(region).ReadBox(ctx, &s.values, nil); err != nil {
		return err
	}
	if j.weights != nil {
		strides, err := j.weights.read(ctx, region[:len(j.axes)], s)
		if err != nil {
			return err
		}
		copy(w.weights, strides)
	}
	w.each(s.adder(j.input.Type(), j.weights != nil))
	return nil
}
