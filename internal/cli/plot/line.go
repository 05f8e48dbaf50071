package plot

import (
	"image"
	"image/color"
	"math"
)

// Lines show series of values against one axis.
type Lines struct {
	Titles
	X Axis
	// Panels lie one above the other.
	Panels []Panel
	// Scatter marks the points and does not join them.
	Scatter bool
}

// A Panel is the series that share a vertical axis.
type Panel struct {
	Quantity
	Range  Range
	Series []Series
}

// A Series is one line, or one histogram.
type Series struct {
	Name   string
	Colour color.RGBA
	// Values holds one value for each position. A NaN leaves a gap.
	Values []float64
}

const (
	lineAreaHeight = 420
	minPanelHeight = 180
	strokeRadius   = 0.8
	dotRadius      = 3
	// fewPoints is the most that are each marked with a dot.
	fewPoints = 100
)

// Draw renders the lines.
func (l Lines) Draw() (*image.RGBA, error) {
	c, err := newCanvas()
	if err != nil {
		return nil, err
	}
	var (
		ys  []ruler
		all []Series
	)
	for _, p := range l.Panels {
		ys, all = append(ys, p.ruler()), append(all, p.Series...)
	}
	size := image.Pt(maxWidth, min(max(maxHeight*3/4/len(ys), minPanelHeight), lineAreaHeight))
	for i, f := range c.layOut(l.Titles, l.X.ruler(finiteRange(l.X.Values).padded(0.02)), ys, size, c.legendWidth(all)) {
		c.drawGrid(f)
		for _, s := range l.Panels[i].Series {
			c.paint(l.trace(f, s.Values), s.Colour)
		}
		c.drawRulers(f)
		if len(all) > 1 {
			c.drawLegend(f.area, l.Panels[i].Series)
		}
	}
	return c.RGBA, nil
}

func (p Panel) ruler() ruler {
	if p.Range != (Range{}) {
		return ruler{p.Range, p.Quantity}
	}
	return ruler{rangeOf(p.Series).padded(0.05), p.Quantity}
}

func rangeOf(series []Series) Range {
	r := emptyRange
	for _, s := range series {
		r = r.union(finiteRange(s.Values))
	}
	return r
}

// trace joins neighbouring points, and marks those that have no neighbour.
func (l Lines) trace(f frame, values []float64) stencil {
	s := newStencil(f.area)
	present := func(i int) bool {
		return i >= 0 && i < len(values) && isFinite(values[i]) && isFinite(l.X.Values[i])
	}
	place := func(i int) point {
		// The rasterizer walks every row of a segment, also those far outside.
		return f.place(l.X.Values[i], min(max(values[i], f.y.at(-4)), f.y.at(5)))
	}
	for i := range values {
		if !present(i) {
			continue
		}
		if present(i+1) && !l.Scatter {
			s.stroke(place(i), place(i+1))
		}
		if len(values) <= fewPoints {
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
