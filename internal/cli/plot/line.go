package plot

import (
	"image"
	"math"
)

// A Line shows values against one axis.
type Line struct {
	Titles
	X Axis
	// Values holds one value for each X. A NaN leaves a gap.
	Values []float64
	Label  string
	Scale  Scale
	Range  Range
	// Scatter marks the points and does not join them.
	Scatter bool
}

const (
	lineAreaHeight = 420
	strokeRadius   = 0.8
	dotRadius      = 3
	// fewPoints is the most that are each marked with a dot.
	fewPoints = 100
)

// Draw renders the line.
func (l Line) Draw() (*image.RGBA, error) {
	c, err := newCanvas()
	if err != nil {
		return nil, err
	}
	y := ruler{l.Range, l.Label, l.Scale}
	if l.Range == (Range{}) {
		y.Range = paddedRange(l.Values, 0.05)
	}
	f := c.layOut(l.Titles, l.X.ruler(paddedRange(l.X.Values, 0.02)), y, image.Pt(maxWidth, lineAreaHeight), 0)
	for _, t := range f.xTicks {
		c.fill(image.Rect(f.column(t.value), f.area.Min.Y, f.column(t.value)+1, f.area.Max.Y), gridGrey)
	}
	for _, t := range f.yTicks {
		c.fill(image.Rect(f.area.Min.X, f.row(t.value), f.area.Max.X, f.row(t.value)+1), gridGrey)
	}
	c.paint(l.trace(f), lineBlue)
	c.drawRulers(f)
	return c.RGBA, nil
}

// trace joins neighbouring points, and marks those that have no neighbour.
func (l Line) trace(f frame) stencil {
	s := newStencil(f.area)
	present := func(i int) bool {
		return i >= 0 && i < len(l.Values) && isFinite(l.Values[i]) && isFinite(l.X.Values[i])
	}
	place := func(i int) point {
		// The rasterizer walks every row of a segment, also those far outside.
		return f.place(l.X.Values[i], min(max(l.Values[i], f.y.at(-4)), f.y.at(5)))
	}
	for i := range l.Values {
		if !present(i) {
			continue
		}
		if present(i+1) && !l.Scatter {
			s.stroke(place(i), place(i+1))
		}
		if len(l.Values) <= fewPoints {
			s.dot(place(i), dotRadius)
		} else if l.Scatter || !present(i-1) && !present(i+1) {
			s.dot(place(i), dotRadius*0.6)
		}
	}
	return s
}

func (s stencil) stroke(a, b point) {
	length := math.Hypot(b.x-a.x, b.y-a.y)
	if length == 0 {
		return
	}
	dx, dy := (b.y-a.y)/length*strokeRadius, (a.x-b.x)/length*strokeRadius
	s.polygon(point{a.x + dx, a.y + dy}, point{b.x + dx, b.y + dy}, point{b.x - dx, b.y - dy}, point{a.x - dx, a.y - dy})
}

func (s stencil) dot(centre point, radius float64) {
	var corners [12]point
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = point{centre.x + radius*cos, centre.y + radius*sin}
	}
	s.polygon(corners[:]...)
}

// paddedRange spans the finite values, and a fraction more at each end.
func paddedRange(values []float64, pad float64) Range {
	r, _ := finiteRange(values)
	r = r.widened()
	if wider := (Range{r.at(-pad), r.at(1 + pad)}); isFinite(wider.Low) && isFinite(wider.High) {
		return wider
	}
	return r
}
