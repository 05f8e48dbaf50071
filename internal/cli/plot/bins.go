package plot

import "math"

// bins cut a range into n equal parts. Each holds its lower edge, and the last its
// upper one too.
type bins struct {
	Range
	n int
}

// newBins returns at most n bins for a range. For whole numbers, each bin holds as
// many of them as the next, or some would look fuller than they are.
func newBins(r Range, n int, scale Scale) bins {
	const exact = 1 << 52
	first, last := math.Ceil(r.Low), math.Floor(r.High)
	if scale != Index || first > last || max(-first, last) >= exact {
		return bins{r.widened(), n}
	}
	width := math.Ceil((last - first + 1) / float64(n))
	count := math.Ceil((last - first + 1) / width)
	return bins{Range{first - 0.5, first - 0.5 + count*width}, int(count)}
}

// roundBins is newBins with edges at round numbers, if the values are plain floats.
func roundBins(r Range, n int, scale Scale) bins {
	step := roundStep(r.High/float64(n) - r.Low/float64(n))
	first, last := math.Floor(r.Low/step), math.Ceil(r.High/step)
	rounded := Range{first * step, last * step}
	if scale != Number || !(first < last && last-first <= float64(n+2)) || !isFinite(rounded.Low) || !isFinite(rounded.High) {
		return newBins(r, n, scale)
	}
	return bins{rounded, int(last - first)}
}

// of returns the bin of a value within the range.
func (b bins) of(v float64) int {
	// The float32 that stands for 0.7 is a little less, but belongs above that edge.
	const nudge = 1e-4
	return min(max(int(b.fraction(v)*float64(b.n)+nudge), 0), b.n-1)
}

// edge returns where bin i starts.
func (b bins) edge(i int) float64 { return b.at(float64(i) / float64(b.n)) }
