package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dtio/dtio/internal/grid"
)

// turn is the degrees after which longitudes repeat.
const turn = 360

// pickByValue resolves a value or a range on a coordinate of numbers or times.
func pickByValue(ctx context.Context, coordinate *Array, term string) (pick, error) {
	r, err := newRuler(ctx, coordinate)
	if err != nil {
		return pick{}, err
	}
	p, whole, err := r.pickWhole(ctx, term)
	if !whole {
		p, err = r.pick(ctx, term)
	}
	if err == nil && len(p.runs) == 0 {
		err = r.refuse(term, "selects nothing")
	}
	return p, err
}

func (r *ruler) pick(ctx context.Context, term string) (p pick, err error) {
	if value, ok := r.parse(term); ok {
		return r.pickNearest(ctx, term, value)
	}
	from, to, ok := r.parseRange(term)
	switch {
	case !ok && r.isTime():
		return pick{}, r.refuse(term, "is neither a time such as 1981-12-31T06:00 nor a range FROM:TO")
	case !ok:
		return pick{}, r.refuse(term, "is neither a number nor a range LOW:HIGH")
	}
	if arc, ok := r.arc(from.lo, to.hi); ok {
		p.runs, err = r.pickArc(ctx, arc)
	} else if from.lo <= to.hi {
		p.runs, err = r.pickRange(ctx, interval{from.lo, to.hi})
	} else {
		p.runs, err = r.pickRange(ctx, interval{to.lo, from.hi})
	}
	return p, err
}

func (r *ruler) pickRange(ctx context.Context, in interval) (runs []grid.Run, err error) {
	slack := r.slack()
	err = r.each(ctx, func(position int64, x float64) {
		if x >= in.lo-slack && x <= in.hi+slack && len(runs) <= maxRuns {
			runs = grid.AppendIndex(runs, position)
		}
	})
	return runs, err
}

// pickNearest takes the nearest value, unless the wanted one lies beyond the
// cells at the ends. Of two that are equally near it takes the first.
func (r *ruler) pickNearest(ctx context.Context, term string, want interval) (pick, error) {
	circular := r.jumps() && math.Abs(want.lo) <= turn
	if r.isLongitude() && !r.covers(want) && math.Abs(want.lo) <= turn {
		below, _ := r.margins()
		x := r.least[0] - below + eastOf(r.least[0]-below, want.lo)
		want = interval{x, x}
	}
	if !circular && !r.covers(want) {
		return pick{}, r.refuse(term, "is out of range")
	}
	// A value within the day or month that a date names beats one outside it.
	var best struct {
		position    int64
		x, distance float64
		inside      bool
	}
	best.distance = math.Inf(1)
	err := r.each(ctx, func(position int64, x float64) {
		distance, inside := math.Abs(x-want.lo), x >= want.lo && x <= want.hi
		if circular {
			distance = apart(x, want.lo)
		}
		if inside && !best.inside || inside == best.inside && distance < best.distance {
			best.position, best.x, best.distance, best.inside = position, x, distance, inside
		}
	})
	if err == nil && circular && best.distance > r.widest/2+r.slack() {
		return pick{}, r.refuse(term, "is out of range")
	}
	p := pick{runs: []grid.Run{grid.Range(best.position, 1)}, single: true}
	if asked, _ := r.parse(term); math.Abs(best.x-asked.lo) > r.slack() {
		p.note = "took the nearest, " + r.format(best.x)
	}
	return p, err
}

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

// arc returns a range of longitudes as its western end and, beyond that, its
// eastern one, unless plain comparison finds the same values in the same order.
func (r *ruler) arc(from, to float64) (interval, bool) {
	if !r.isLongitude() || math.Abs(from) > turn || math.Abs(to) > 2*turn {
		return interval{}, false
	}
	if from > to {
		// On an axis that runs east round the globe 350:10 crosses the seam. On
		// any other, the ends may as well be in the axis's or the wrong order.
		below, above := r.margins()
		global := !r.descends() && r.most[0]-r.least[0]+below+above >= turn-max(below, r.slack())
		if width := eastOf(from, to); width > 0 && (global || width < turn/2) {
			return interval{from, from + width}, true
		}
		from, to = to, from
	}
	return interval{from, to}, from < r.least[0] || to > r.most[0]
}

// pickArc takes the longitudes on an arc. Those of an axis are joined across its
// seam, in its direction; those of stations or a track stay in the file's order.
func (r *ruler) pickArc(ctx context.Context, arc interval) (runs []grid.Run, err error) {
	type point struct {
		position    int64
		east, shift float64 // from the arc's start; by which the value was moved onto it
	}
	var points []point
	slack, isGrid := r.slack(), r.array.ds.isCoordinate(r.array.v)
	isAxis := isGrid || r.rises == r.n || r.falls == r.n-1
	err = r.each(ctx, func(position int64, x float64) {
		east := eastOf(arc.lo-slack, x)
		switch within := east <= arc.hi-arc.lo+2*slack; {
		case within && isAxis:
			points = append(points, point{position, east, math.Round(math.Abs(arc.lo+east-x) / turn)})
		case within && len(runs) <= maxRuns:
			runs = grid.AppendIndex(runs, position)
		}
	})
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Or(cmp.Compare(a.east, b.east), cmp.Compare(a.shift, b.shift)) })
	if isGrid { // which may hold the seam twice, as both 0 and 360
		points = slices.CompactFunc(points, func(a, b point) bool { return a.shift != b.shift && math.Abs(a.east-b.east) <= slack })
	}
	if r.descends() {
		slices.Reverse(points)
	}
	for _, p := range points {
		runs = grid.AppendIndex(runs, p.position)
	}
	return runs, err
}
