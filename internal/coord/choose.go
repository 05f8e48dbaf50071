package coord

import (
	"context"
	"math"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
)

// chooseByValue resolves a value or a range on a coordinate of numbers or times.
func chooseByValue(ctx context.Context, c Coordinate, text string) (Pick, error) {
	s, err := summarize(ctx, c)
	if err != nil {
		return Pick{}, err
	}
	p, isExact, err := s.chooseInteger(ctx, text)
	if !isExact {
		p, err = s.choose(ctx, text)
	}
	if err == nil && len(p.Runs) == 0 {
		err = s.refuse(errkind.ErrEmpty, text, "selects nothing")
	}
	return p, err
}

func (s *axisSummary) choose(ctx context.Context, text string) (p Pick, err error) {
	r, err := s.parse(text)
	if err != nil {
		return Pick{}, err
	}
	if !r.isRange {
		return s.nearest(ctx, text, r.from)
	}
	if arc, ok := s.arc(r, s.circlesEastward()); ok {
		p.Runs, err = s.onArc(ctx, arc)
		return p, err
	}
	within := r.ascending()
	slack := s.slack(within)
	err = s.each(ctx, func(position int64, x float64) {
		if within.holds(x, slack) {
			p.Runs = grid.AppendIndex(p.Runs, position)
		}
	})
	return p, err
}

// nearest takes the nearest value, unless the wanted one lies beyond the cells at
// the ends. Of two that are equally near it takes the first.
func (s *axisSummary) nearest(ctx context.Context, text string, asked interval) (Pick, error) {
	want, slack := asked, s.slack(asked)
	circular := s.jumps() && math.Abs(want.lo) <= turn
	if s.isLongitude() && !s.covers(want) && math.Abs(want.lo) <= turn {
		below, _ := s.margins()
		west := s.least[0] - below
		want = point(west + eastOf(west, want.lo))
	}
	if !circular && !s.covers(want) {
		return Pick{}, s.outOfRange(text)
	}
	// A value within the day or month that a date names beats one outside it.
	var best struct {
		position, matches int64
		x, distance       float64
		inside            bool
	}
	best.distance = math.Inf(1)
	err := s.each(ctx, func(position int64, x float64) {
		distance, inside := math.Abs(x-want.start), want.holds(x, 0)
		if circular {
			distance = apart(x, want.start)
		}
		if inside && !best.inside || inside == best.inside && distance < best.distance {
			best.position, best.x, best.distance, best.inside, best.matches = position, x, distance, inside, 0
		}
		if x == best.x {
			best.matches++
		}
	})
	if err == nil && circular && best.distance > s.widest/2+slack {
		return Pick{}, s.outOfRange(text)
	}
	taken := ""
	// The value that a date's first instant rounds to is as far from it as lo is.
	if math.Abs(best.x-asked.start) > max(slack, asked.start-asked.lo) && (best.x != asked.lo || s.isInteger()) {
		taken = s.format(best.x, asked.isDate)
	}
	p := single(best.position)
	p.Note = noteOnValue(taken, best.matches)
	return p, err
}
