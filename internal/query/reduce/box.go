package reduce

import (
	"slices"

	"github.com/dtio/dtio/internal/grid"
)

// A box is the cells of the result that are being worked out.
type box struct {
	region  grid.Region
	strides []int64
	// If there are groups: the position in the box of each that it has, and where their times lie.
	slots slots
	times span
}

// slots hold a position, or -1, for each group from the first on.
type slots struct {
	first     int32
	positions []int32
}

// of returns the position of a group, or -1. That is also the group of a missing time.
func (s slots) of(group int32) int {
	if group < s.first || int(group-s.first) >= len(s.positions) {
		return -1
	}
	return int(s.positions[group-s.first])
}

func (j *job) newBox(region grid.Region) box {
	b := box{region: region, strides: grid.DenseStrides(region.Shape(), 1)}
	if g := j.groups; g != nil {
		first, last := region[g.axis].Bounds()
		b.slots = slots{int32(first), slices.Repeat([]int32{-1}, int(last-first+1))}
		for position := range region[g.axis].N {
			group := region[g.axis].At(position)
			b.slots.positions[group-first], b.times = int32(position), b.times.with(g.spans[group])
		}
	}
	return b
}

// sectionsFor returns the sections that hold values for a box.
func (j *job) sectionsFor(b box) (sections []int64) {
	// In C order, the layers that meet the box's times are stretches at equal steps.
	from, to, step := int64(0), j.layers.Len(), j.layers.Len()
	if g := j.groups; g != nil {
		inner := grid.Tiles{Shape: j.layers.Shape[g.axis+1:], Cuts: j.layers.Cuts[g.axis+1:]}.Len()
		cuts := j.layers.Cuts[g.axis]
		from, to, step = cuts.Chunk(b.times.first)*inner, (cuts.Chunk(b.times.end-1)+1)*inner, j.layers.Along(g.axis)*inner
	}
	for start := int64(0); start < j.layers.Len(); start += step {
		for layer := start + from; layer < start+to; layer++ {
			isNew := len(sections) == 0 || sections[len(sections)-1] != layer/j.section
			if isNew && j.wanted(b, layer) != nil {
				sections = append(sections, layer/j.section)
			}
		}
	}
	return sections
}

// wanted returns a layer's positions along the reduced dimensions, less the times at
// either end that the box has no group for. It returns nil if none is left.
func (j *job) wanted(b box, layer int64) []grid.Run {
	sides := j.layers.Sides(layer)
	if j.groups == nil {
		return sides
	}
	times := &sides[j.groups.axis]
	first := max(times.Start, b.times.first)
	*times = grid.Range(first, max(min(times.Start+times.N, b.times.end)-first, 0))
	isWanted := func(position int64) bool { return b.slots.of(j.groups.of[position]) >= 0 }
	for times.N > 0 && !isWanted(times.Start) {
		*times = grid.Range(times.Start+1, times.N-1)
	}
	for times.N > 0 && !isWanted(times.Last()) {
		times.N--
	}
	if times.N == 0 {
		return nil
	}
	return sides
}

// acrossGroups cuts a region of the result into parts with all its groups, each of which
// has about so many cells. More groups in a box take no more values from a layer, and
// save passes over the input.
func (j *job) acrossGroups(region grid.Region, chunks grid.Grid, cells int64) (parts []grid.Region) {
	axis, one := j.groups.axis, slices.Clone(region)
	one[axis] = grid.All(1)
	tiles, positions := one.Tile(chunks, cells), grid.Whole(region.Shape()...)
	for i := range tiles.Len() {
		sides := tiles.Sides(i)
		sides[axis] = grid.Range(0, region[axis].N)
		parts = append(parts, positions.Part(sides))
	}
	return parts
}

// resultGrid returns the boxes of the result that need the same chunks of the input.
func (j *job) resultGrid(chunks grid.Grid) grid.Grid {
	cuts, cells := slices.Clone(chunks), int64(1)
	for dim, x := range j.chosen {
		if j.isReduced(dim) {
			cuts[dim] = grid.Cuts{Len: 1}
		} else {
			cells *= max(x.Thickest(chunks[dim]), 1)
		}
	}
	if g := j.groups; g != nil && g.count() > 0 {
		room := j.input.Dataset().Resources().Memory() / 8 / cellBytes / cells
		cuts[g.axis] = g.cuts(j.chosen[g.axis], chunks[g.axis], max(room, 1))
	}
	return cuts
}

// cuts parts the groups wherever no chunk holds times from both sides, and at least
// after every so many.
func (g *grouping) cuts(times grid.Indices, chunks grid.Cuts, most int64) grid.Cuts {
	// reach[i] is the last group that shares a chunk with group i.
	reach := make([]int32, g.count())
	for position := int64(0); position < times.N; {
		_, end := times.Around(position, chunks)
		if first, last := extremes(g.of[position:end]); first <= last {
			reach[first] = max(reach[first], last)
		}
		position = end
	}
	edges, tied := []int64{0}, int32(0)
	for i, last := range reach {
		tied = max(tied, last)
		if next := int64(i + 1); int(tied) <= i || next-edges[len(edges)-1] >= most {
			edges = append(edges, next)
		}
	}
	return grid.Cuts{Edges: edges}
}

// extremes returns the least and the greatest group, the first above the last if there is none.
func extremes(groups []int32) (first, last int32) {
	first, last = 1<<31-1, -1
	for _, group := range groups {
		if group >= 0 {
			first, last = min(first, group), max(last, group)
		}
	}
	return first, last
}
