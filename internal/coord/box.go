package coord

import (
	"context"
	"math/bits"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/value"
)

// A Condition is the text of a term, beside the coordinate that it names.
type Condition struct {
	Coordinate
	Text string
}

func (c Condition) String() string { return Term{c.Name, c.Text}.String() }

// maxBoxCells bounds the marks that Box keeps, a bit for each cell, to 512 MiB.
const maxBoxCells = 1 << 31

// Box returns the smallest box of positions that holds every cell that is in all
// the ranges. The coordinates have the same shape.
func Box(ctx context.Context, shape []int64, ranges []Condition) ([]Pick, error) {
	var (
		inAll          []uint64
		terms, extents []string
	)
	for i, c := range ranges {
		s, marks, err := cellsInRange(ctx, c)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			inAll = marks
		}
		for j := range marks {
			inAll[j] &= marks[j]
		}
		terms, extents = append(terms, c.String()), append(extents, s.extent())
	}
	if !slices.ContainsFunc(inAll, func(word uint64) bool { return word != 0 }) {
		return nil, errkind.Errorf(errkind.ErrEmpty, "%s selects nothing: %s", strings.Join(terms, ","), strings.Join(extents, ", and "))
	}
	return boxAround(inAll, shape), nil
}

// cellsInRange returns a bit for each value, which is set if that is in the range.
func cellsInRange(ctx context.Context, c Condition) (*axisSummary, []uint64, error) {
	if c.Len > maxBoxCells {
		return nil, nil, errkind.Errorf(errkind.ErrUnsupported, "%v: the coordinate has %d values, over the limit of %d for one of several dimensions",
			c, c.Len, int64(maxBoxCells))
	}
	if c.Type.Kind == value.Text {
		return nil, nil, errkind.Errorf(errkind.ErrSelection, "%v: text that varies along several dimensions selects no box", c)
	}
	s, err := summarize(ctx, c.Coordinate)
	if err != nil {
		return nil, nil, err
	}
	r, err := s.parse(c.Text)
	if err != nil {
		return nil, nil, err
	}
	if !r.isRange {
		return nil, nil, s.refuse(errkind.ErrSelection, c.Text, "selects no box, since the coordinate varies along several dimensions; "+
			"give a range, or a place by one longitude and one latitude")
	}
	const nearlyATurn = 0.9 * turn
	within := r.ascending()
	arc, isArc := s.arc(r, s.most[0]-s.least[0] > nearlyATurn)
	slack, marks := s.slack(within), make([]uint64, (c.Len+63)/64)
	err = s.each(ctx, func(position int64, x float64) {
		holds := within.holds(x, slack)
		if isArc {
			_, holds = arc.along(x, slack)
		}
		if holds {
			marks[position/64] |= 1 << (position % 64)
		}
	})
	return s, marks, err
}

// boxAround returns the smallest box that holds the marked cells, of which there are some.
func boxAround(marks []uint64, shape []int64) []Pick {
	lo, hi := slices.Clone(shape), make([]int64, len(shape))
	for i, word := range marks {
		for ; word != 0; word &= word - 1 {
			cell := int64(i)*64 + int64(bits.TrailingZeros64(word))
			for dim, n := range slices.Backward(shape) {
				lo[dim], hi[dim] = min(lo[dim], cell%n), max(hi[dim], cell%n)
				cell /= n
			}
		}
	}
	picks := make([]Pick, len(shape))
	for dim := range picks {
		picks[dim].Runs = []grid.Run{grid.Range(lo[dim], hi[dim]-lo[dim]+1)}
	}
	return picks
}
