package plot

import (
	"math"

	"github.com/dtio/dtio/internal/display"
)

// A tally accounts for every value that a picture is made of.
type tally struct {
	shown, missing, outside int64
	// below counts the values of minus infinity, which is also what a log scale
	// makes of zero and less. above counts those of plus infinity.
	below, above int64
	extremes     Range // of those shown, if there are any
}

// isShown reports whether a value has a place within a range, or within any if that is zero.
func isShown(v float64, within Range) bool {
	return isFinite(v) && (within == Range{} || within.holds(v))
}

func tallyOf(values []float64, within Range) tally {
	t := tally{extremes: emptyRange}
	for _, v := range values {
		switch {
		case isShown(v, within):
			t.shown++
			if !t.extremes.holds(v) {
				t.extremes = t.extremes.union(Range{v, v})
			}
		case math.IsNaN(v):
			t.missing++
		case math.IsInf(v, -1):
			t.below++
		case math.IsInf(v, 1):
			t.above++
		default:
			t.outside++
		}
	}
	return t
}

// span returns the range of the values that are shown.
func (t *tally) span() Range {
	if t.shown == 0 {
		return emptyRange
	}
	return t.extremes
}

func (t *tally) add(u tally) {
	*t = tally{t.shown + u.shown, t.missing + u.missing, t.outside + u.outside, t.below + u.below, t.above + u.above, t.span().union(u.span())}
}

// describe returns the parts of a subtitle that say what was counted.
func (t *tally) describe(noun string) []string {
	parts := []string{display.Count(t.shown, noun)}
	if off := t.outside + t.below + t.above; off > 0 {
		parts = append(parts, display.Thousands(off)+" off the scale")
	}
	if t.missing > 0 {
		parts = append(parts, display.Thousands(t.missing)+" missing")
	}
	return parts
}
