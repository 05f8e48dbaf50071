package plot

import (
	"image/color"
	"math"
	"slices"
)

var (
	paper     = color.RGBA{0xff, 0xff, 0xff, 0xff}
	ink       = color.RGBA{0x26, 0x26, 0x26, 0xff}
	gridGrey  = color.RGBA{0xe8, 0xe8, 0xe8, 0xff}
	lineBlue  = color.RGBA{0x31, 0x68, 0x8e, 0xff}
	blankGrey = color.RGBA{0xd4, 0xd4, 0xd4, 0xff} // missing values; viridis holds no grey
)

// viridis is that colour map at ten equal steps. Its lightness rises evenly,
// so it survives grey print and colour blindness.
var viridis = [...][3]float64{
	{0x44, 0x01, 0x54}, {0x48, 0x28, 0x78}, {0x3e, 0x49, 0x89}, {0x31, 0x68, 0x8e}, {0x26, 0x82, 0x8e},
	{0x1f, 0x9e, 0x89}, {0x35, 0xb7, 0x79}, {0x6e, 0xce, 0x58}, {0xb5, 0xde, 0x2b}, {0xfd, 0xe7, 0x25},
}

// shade returns the colour at fraction f of the map, or of its nearer end.
func shade(f float64) color.RGBA {
	if math.IsNaN(f) {
		return blankGrey
	}
	at := min(max(f, 0), 1) * float64(len(viridis)-1)
	i := min(int(at), len(viridis)-2)
	mix := func(c int) uint8 {
		return uint8(math.Round(viridis[i][c] + (at-float64(i))*(viridis[i+1][c]-viridis[i][c])))
	}
	return color.RGBA{mix(0), mix(1), mix(2), 0xff}
}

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

// finiteRange returns the least and greatest finite values, if there are any.
func finiteRange(values []float64) (r Range, ok bool) {
	r = Range{math.Inf(1), math.Inf(-1)}
	for _, v := range values {
		if isFinite(v) {
			r = Range{min(r.Low, v), max(r.High, v)}
		}
	}
	if r.Low > r.High {
		return Range{}, false
	}
	return r, true
}

// colourRange returns the values that the colour map should span: all of them,
// unless a few outliers, such as the stars of a sky image, would leave the
// middle 99% with under half of the colours. If most of those still crowd its
// low end, it asks for the low end to be stretched.
func colourRange(values []float64) (r Range, stretch bool) {
	whole, ok := finiteRange(values)
	if !ok {
		return whole.widened(), false
	}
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
