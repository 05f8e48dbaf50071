package plot

import (
	"image"
	"image/color"
	"math"
	"slices"
)

const (
	barWidth   = 18
	barOffset  = 22 // from the frame
	arrowWidth = 14
)

// Colours say how a heat map shows its values. What is zero is chosen to suit them.
type Colours struct {
	Quantity
	Range Range
	Map   ColourMap
	Sign  Sign
}

// A Sign is what is known of the part that zero plays among some values.
type Sign int

// The signs.
const (
	MaybeSigned Sign = iota // the values themselves must tell
	Signed                  // departures from zero, as an anomaly's are
	Unsigned                // amounts, of which only noise is negative
)

// A colourBar is the key of a heat map.
type colourBar struct {
	ruler
	colours ColourMap
	marks   []tick
	// An end is pointed if some values lie beyond it.
	below, above bool
	missing      bool
	stretched    bool
}

func newColourBar(c Colours, values []float64, height int) colourBar {
	b := colourBar{ruler: ruler{c.Range, c.Quantity}, colours: c.Map}
	whole := finiteRange(values)
	isPlain := c.Scale == Number || c.Scale == Index
	centred := isPlain && b.Low == -b.High
	if b.Range == (Range{}) {
		b.Range, b.stretched = colourRange(values)
		b.stretched = b.stretched && isPlain
		centred = isPlain && !whole.isEmpty() && c.centresOnZero(values, b.Range, whole)
		if centred {
			b.Range, b.stretched = b.centred(), false
		}
	}
	if c.Map.isZero() {
		b.colours = viridis
		if centred {
			b.colours = redBlue.reversed()
		}
	}
	b.below = slices.ContainsFunc(values, func(v float64) bool { return v < b.Low })
	b.above = slices.ContainsFunc(values, func(v float64) bool { return v > b.High })
	b.missing = slices.ContainsFunc(values, math.IsNaN)
	if !whole.isEmpty() {
		b.marks = b.ticks(height / 45)
	}
	if b.stretched {
		b.Label += ", asinh scale"
		b.marks = b.spaced(b.marks, height)
	}
	return b
}

// centresOnZero reports whether zero belongs in the middle of the colours, given
// the values, their range without the outliers, and their whole range.
func (c Colours) centresOnZero(values []float64, most, whole Range) bool {
	if !c.Map.isZero() {
		return c.Map.diverging && (c.Sign == Signed || most.isBalanced(0))
	}
	// Sea temperatures from -2 to 30 °C are no anomaly, nor are peaks on a noisy zero.
	return c.Sign == Signed || c.Sign == MaybeSigned && most.isBalanced(0.25) && whole.isBalanced(0.1) && bothSignsAreCommon(values)
}

// bothSignsAreCommon reports whether over a tenth of the values other than zero have each sign.
func bothSignsAreCommon(values []float64) bool {
	negative, positive := 0, 0
	for _, v := range values {
		if v < 0 {
			negative++
		} else if v > 0 {
			positive++
		}
	}
	return 10*min(negative, positive) > negative+positive
}

// shade returns the colour of a value.
func (b colourBar) shade(v float64) color.RGBA { return b.colours.at(b.position(v)) }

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
		drawArrow(c, bar, bar.Min.Y, -arrowWidth, b.colours.at(1))
	}
	if b.below {
		bar.Max.Y -= arrowWidth
		drawArrow(c, bar, bar.Max.Y, arrowWidth, b.colours.at(0))
	}
	for y := bar.Min.Y; y < bar.Max.Y; y++ {
		c.fill(image.Rect(bar.Min.X, y, bar.Max.X, y+1), b.colours.at((float64(bar.Max.Y-y)-0.5)/float64(bar.Dy())))
	}
	if b.colours.at(0) == paper || b.colours.at(1) == paper {
		c.outline(bar)
	}
	text := bar.Max.X + tickLength + gap/2
	for _, t := range b.marks {
		y := bar.Max.Y - 1 - int(math.Round(b.position(t.value)*float64(bar.Dy()-1)))
		c.fill(image.Rect(bar.Max.X, y, bar.Max.X+tickLength, y+1), ink)
		c.write(c.body, t.label, text, y, alignLeft)
	}
	c.writeUpwards(c.body.fit(b.Label, area.Dy()), text+c.widest(b.marks)+gap+lineHeight/2, (area.Min.Y+area.Max.Y)/2)
	if b.missing {
		top := area.Max.Y + lineHeight + gap
		c.fill(image.Rect(bar.Min.X, top, bar.Max.X, top+barWidth), b.colours.missing)
		c.write(c.body, missingLabel, text, top+barWidth/2, alignLeft)
	}
}

func drawArrow(c *canvas, bar image.Rectangle, base, length int, colour color.Color) {
	s := newStencil(image.Rect(bar.Min.X, base, bar.Max.X, base+length))
	left, right := float64(bar.Min.X), float64(bar.Max.X)
	s.polygon(point{left, float64(base)}, point{right, float64(base)}, point{(left + right) / 2, float64(base + length)})
	c.paint(s, colour)
}
