package plot

import (
	"image"
	"math"
	"slices"
)

const (
	barWidth   = 18
	barOffset  = 22 // from the frame
	arrowWidth = 14
)

// A colourBar is the key of a heat map.
type colourBar struct {
	ruler
	marks []tick
	// An end is pointed if some values lie beyond it.
	below, above bool
	missing      bool
	stretched    bool
}

func newColourBar(h HeatMap, height int) colourBar {
	b := colourBar{ruler: ruler{h.Range, h.Label, h.Scale}}
	if b.Range == (Range{}) {
		b.Range, b.stretched = colourRange(h.Values)
	}
	b.below = slices.ContainsFunc(h.Values, func(v float64) bool { return v < b.Low })
	b.above = slices.ContainsFunc(h.Values, func(v float64) bool { return v > b.High })
	b.missing = slices.ContainsFunc(h.Values, math.IsNaN)
	if _, ok := finiteRange(h.Values); ok {
		b.marks = b.ticks(height / 45)
	}
	if b.stretched {
		b.label += ", asinh scale"
		b.marks = b.spaced(b.marks, height)
	}
	return b
}

// position returns the fraction of the colour map at which a value lies.
func (b colourBar) position(v float64) float64 {
	const softening = 30 // the lowest thirtieth of the range stays about linear
	if b.stretched {
		return math.Asinh(softening*b.fraction(v)) / math.Asinh(softening)
	}
	return b.fraction(v)
}

// spaced leaves out the ticks that would crowd the one below.
func (b colourBar) spaced(ticks []tick, height int) (kept []tick) {
	for _, t := range ticks {
		if len(kept) == 0 || (b.position(t.value)-b.position(kept[len(kept)-1].value))*float64(height) > 1.5*lineHeight {
			kept = append(kept, t)
		}
	}
	return kept
}

const missingLabel = "missing"

func (b colourBar) width(c *canvas) int {
	text := c.widest(b.marks) + gap + lineHeight
	if b.missing {
		text = max(text, c.body.width(missingLabel))
	}
	return barOffset + barWidth + tickLength + gap/2 + text
}

// draw puts the bar to the right of area.
func (b colourBar) draw(c *canvas, area image.Rectangle) {
	bar := image.Rect(area.Max.X+barOffset, area.Min.Y, area.Max.X+barOffset+barWidth, area.Max.Y)
	if b.above {
		bar.Min.Y += arrowWidth
		drawArrow(c, bar, bar.Min.Y, -arrowWidth, 1)
	}
	if b.below {
		bar.Max.Y -= arrowWidth
		drawArrow(c, bar, bar.Max.Y, arrowWidth, 0)
	}
	for y := bar.Min.Y; y < bar.Max.Y; y++ {
		c.fill(image.Rect(bar.Min.X, y, bar.Max.X, y+1), shade((float64(bar.Max.Y-y)-0.5)/float64(bar.Dy())))
	}
	text := bar.Max.X + tickLength + gap/2
	for _, t := range b.marks {
		y := bar.Max.Y - 1 - int(math.Round(b.position(t.value)*float64(bar.Dy()-1)))
		c.fill(image.Rect(bar.Max.X, y, bar.Max.X+tickLength, y+1), ink)
		c.write(c.body, t.label, text, y, alignLeft)
	}
	c.writeUpwards(c.body.fit(b.label, area.Dy()), text+c.widest(b.marks)+gap+lineHeight/2, (area.Min.Y+area.Max.Y)/2)
	if b.missing {
		top := area.Max.Y + lineHeight + gap
		c.fill(image.Rect(bar.Min.X, top, bar.Max.X, top+barWidth), blankGrey)
		c.write(c.body, missingLabel, text, top+barWidth/2, alignLeft)
	}
}

func drawArrow(c *canvas, bar image.Rectangle, base, length int, fraction float64) {
	s := newStencil(image.Rect(bar.Min.X, base, bar.Max.X, base+length))
	left, right := float64(bar.Min.X), float64(bar.Max.X)
	s.polygon(point{left, float64(base)}, point{right, float64(base)}, point{(left + right) / 2, float64(base + length)})
	c.paint(s, shade(fraction))
}
