package plot

import (
	"math"
	"slices"
)

// A Range is an interval of values. The zero Range means "choose one".
type Range struct{ Low, High float64 }

// fraction returns where v lies between Low (0) and High (1). Halving first
// keeps the differences of the largest floats finite.
func (r Range) fraction(v float64) float64 {
	return (v/2 - r.Low/2) / (r.High/2 - r.Low/2)
}

// at is the inverse of fraction.
func (r Range) at(f float64) float64 { return r.Low*(1-f) + r.High*f }

// widened gives some width to a range that has none.
func (r Range) widened() Range {
	if r.isEmpty() {
		return Range{-1, 1}
	}
	if r.Low/2 != r.High/2 {
		return r
	}
	pad := math.Abs(r.Low) / 20
	if pad < 1e-300 {
		pad = 1
	}
	return Range{max(r.Low-pad, -math.MaxFloat64), min(r.High+pad, math.MaxFloat64)}
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// emptyRange holds no value, and is the start of a search for the extremes.
var emptyRange = Range{math.Inf(1), math.Inf(-1)}

func (r Range) isEmpty() bool { return r.Low > r.High }

func (r Range) holds(v float64) bool { return v >= r.Low && v <= r.High }

func (r Range) union(other Range) Range {
	return Range{min(r.Low, other.Low), max(r.High, other.High)}
}

// finiteRange returns the least and greatest finite values, or the empty range.
func finiteRange(values []float64) Range {
	r := emptyRange
	for _, v := range values {
		if !r.holds(v) && isFinite(v) {
			r = r.union(Range{v, v})
		}
	}
	return r
}

// padded returns the range with a fraction of it added at each end.
func (r Range) padded(fraction float64) Range {
	r = r.widened()
	wider := Range{r.at(-fraction), r.at(1 + fraction)}
	if isFinite(wider.Low) && isFinite(wider.High) {
		return wider
	}
	return r
}

// isBalanced reports whether the range reaches both sides of zero, and the shorter
// side has at least some fraction of the longer.
func (r Range) isBalanced(fraction float64) bool {
	return r.Low < 0 && r.High > 0 && min(-r.Low, r.High) >= fraction*max(-r.Low, r.High)
}

// centred returns the least range that holds this one and has zero in its middle.
func (r Range) centred() Range {
	reach := max(math.Abs(r.Low), math.Abs(r.High))
	return Range{-reach, reach}
}

// colourRange returns the values that the colour map should span: all of them,
// unless a few outliers, such as the stars of a sky image, would leave the
// middle 99% with under half of the colours. If most of those still crowd its
// low end, it asks for the low end to be stretched.
func colourRange(values []float64) (r Range, stretch bool) {
	whole := finiteRange(values)
	const sampleSize = 100_000
	var sample []float64
	for i := 0; i < len(values); i += len(values)/sampleSize | 1 {
		if isFinite(values[i]) {
			sample = append(sample, values[i])
		}
	}
	slices.Sort(sample)
	if tail := len(sample) / 200; tail > 0 {
		middle := Range{sample[tail], sample[len(sample)-1-tail]}
		if middle.Low < middle.High && whole.fraction(middle.High)-whole.fraction(middle.Low) < 0.5 {
			return middle.widened(), middle.fraction(sample[len(sample)/2]) < 0.1
		}
	}
	return whole.widened(), false
}
