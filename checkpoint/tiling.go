package checkpoint

import (
	"cmp"
	"slices"

	"github.com/dtio/dtio/internal/errkind"
)

// checkTiling returns an error unless the ranks' boxes, each of which lies in the
// shape, cover it exactly once.
func checkTiling(boxes []box, shape []int64) error {
	if len(shape) == 0 && len(boxes) > 1 {
		return overlapError(0, 1, nil)
	}
	if len(shape) > 0 {
		if err := checkApart(boxes, finestAxis(boxes, len(shape))); err != nil {
			return err
		}
	}
	missing := product(shape)
	for _, b := range boxes {
		missing -= product(b.Count)
	}
	if missing != 0 {
		return errkind.Errorf(ErrInvalid, "the parts leave a gap: no rank holds %d of the %d elements of the shape %v", missing, product(shape), shape)
	}
	return nil
}

// finestAxis returns the axis along which the boxes start at the most places.
func finestAxis(boxes []box, axes int) (finest int) {
	most := 0
	for axis := range axes {
		starts := map[int64]bool{}
		for _, b := range boxes {
			starts[b.Start[axis]] = true
		}
		if len(starts) > most {
			finest, most = axis, len(starts)
		}
	}
	return finest
}

// checkApart sweeps along an axis, and compares each box only with those that
// the same plane cuts.
func checkApart(boxes []box, axis int) error {
	var order, cut []int
	for rank, b := range boxes {
		if product(b.Count) > 0 {
			order = append(order, rank)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(boxes[a].Start[axis], boxes[b].Start[axis]) })
	for _, rank := range order {
		b := boxes[rank]
		cut = slices.DeleteFunc(cut, func(other int) bool { return boxes[other].end(axis) <= b.Start[axis] })
		for _, other := range cut {
			if b.overlaps(boxes[other]) {
				return overlapError(other, rank, b.firstShared(boxes[other]))
			}
		}
		cut = append(cut, rank)
	}
	return nil
}

func overlapError(a, b int, index []int64) error {
	return errkind.Errorf(ErrInvalid, "the parts of ranks %d and %d overlap, from index %v on", min(a, b), max(a, b), index)
}

func (b box) end(axis int) int64 { return b.Start[axis] + b.Count[axis] }

// overlaps takes two boxes that are not empty.
func (b box) overlaps(other box) bool {
	for axis := range b.Start {
		if b.end(axis) <= other.Start[axis] || other.end(axis) <= b.Start[axis] {
			return false
		}
	}
	return true
}

func (b box) firstShared(other box) []int64 {
	index := make([]int64, len(b.Start))
	for axis := range index {
		index[axis] = max(b.Start[axis], other.Start[axis])
	}
	return index
}
