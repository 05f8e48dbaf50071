package coord

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dtio/dtio/internal/grid"
)

// turn is the degrees after which longitudes repeat.
const turn = 360

// eastOf returns the degrees east from one longitude to another, less than a turn.
func eastOf(from, to float64) float64 {
	d := math.Mod(to-from, turn)
	if d < 0 {
		d += turn
	}
	return d
}

// apart returns the degrees between two longitudes, the short way round.
func apart(a, b float64) float64 { return math.Abs(math.Remainder(a-b, turn)) }

// Near returns a longitude, moved by whole turns to within half a turn of another.
func Near(degrees, other float64) float64 { return degrees - turn*math.Round((degrees-other)/turn) }

// Unwrap makes longitudes that cross the seam run on: 350, 0, 10 become -10, 0, 10,
// and 170, -180, -170 become 170, 180, 190. It takes each step the short way round.
func Unwrap(degrees []float64) {
	if len(degrees) == 0 {
		return
	}
	for i := 1; i < len(degrees); i++ {
		degrees[i] = Near(degrees[i], degrees[i-1])
	}
	first, last := degrees[0], degrees[len(degrees)-1]
	var shift float64
	switch {
	case max(first, last) >= turn:
		shift = -turn
	case min(first, last) < -turn/2 && max(first, last) <= 0: // a westward axis
		shift = turn
	}
	for i := range degrees {
		degrees[i] += shift
	}
}

// IsMonotonic reports whether values rise or fall at every step.
func IsMonotonic(values []float64) bool {
	rising, falling := true, true
	for i := 1; i < len(values); i++ {
		rising, falling = rising && values[i] > values[i-1], falling && values[i] < values[i-1]
	}
	return rising || falling
}

// jumps reports whether a grid's longitudes run one way, but for one jump at the
// seam, as in 356, 358, 0, 2.
func (s *axisSummary) jumps() bool {
	east, west := s.falls == 1 && s.ends[1] < s.ends[0], s.rises == 2 && s.ends[1] > s.ends[0]
	return (east || west) && s.n > 2 && s.most[0]-s.least[0] > turn/2 && s.isLongitude() && s.OwnsDimension
}

// circlesEastward reports whether an axis runs east round the whole globe.
func (s *axisSummary) circlesEastward() bool {
	below, above := s.margins()
	return !s.descends() && s.most[0]-s.least[0]+below+above >= turn-max(below, s.slack(interval{}))
}

// arc returns a range of longitudes as its western end and, beyond that, its
// eastern one, unless plain comparison finds the same values in the same order.
//
// On a global grid 350:10 crosses the seam. On any other, the ends may as well be
// in the axis's order or the wrong one, so the shorter arc is meant.
func (s *axisSummary) arc(r request, global bool) (interval, bool) {
	from, to := r.from.lo, r.to.hi
	if !s.isLongitude() || math.Abs(from) > turn || math.Abs(to) > 2*turn {
		return interval{}, false
	}
	if from > to {
		width := eastOf(from, to)
		if width > 0 && (global || width < turn/2) {
			return point(from).through(point(from + width)), true
		}
		from, to = to, from
	}
	return point(from).through(point(to)), from < s.least[0] || to > s.most[0]
}

// along returns how far a longitude lies east of an arc's start, and whether it is on the arc.
func (v interval) along(x, slack float64) (east float64, within bool) {
	east = eastOf(v.lo-slack, x)
	return east, east <= v.hi-v.lo+2*slack
}

// onArc takes the longitudes on an arc. Those of an axis are joined across its
// seam, in its direction; those of stations or a track stay in the file's order.
func (s *axisSummary) onArc(ctx context.Context, arc interval) (runs []grid.Run, err error) {
	type meridian struct {
		position int64
		east     float64 // of the arc's start
		turns    float64 // by which the value was moved onto the arc
	}
	var found []meridian
	slack := s.slack(arc)
	isAxis := s.OwnsDimension || s.rises == s.n || s.falls == s.n-1
	err = s.each(ctx, func(position int64, x float64) {
		switch east, within := arc.along(x, slack); {
		case within && isAxis:
			found = append(found, meridian{position, east, math.Round(math.Abs(arc.lo+east-x) / turn)})
		case within:
			runs = grid.AppendIndex(runs, position)
		}
	})
	slices.SortStableFunc(found, func(a, b meridian) int { return cmp.Or(cmp.Compare(a.east, b.east), cmp.Compare(a.turns, b.turns)) })
	if s.OwnsDimension { // a grid may hold the seam twice, as both 0 and 360
		found = slices.CompactFunc(found, func(a, b meridian) bool { return a.turns != b.turns && math.Abs(a.east-b.east) <= slack })
	}
	if s.descends() {
		slices.Reverse(found)
	}
	for _, m := range found {
		runs = grid.AppendIndex(runs, m.position)
	}
	return runs, err
}
