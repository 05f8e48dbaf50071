package plot

import (
	"image"
	"math"
	"strings"
)

// A Scale says what the numbers along an axis or a colour bar are.
type Scale int

// The scales.
const (
	Number Scale = iota
	Index        // whole numbers
	Time         // seconds from 1970 in UTC
)

// A ruler lays a range of values along one side of the frame, from left to
// right or from bottom to top. Its range may descend.
type ruler struct {
	Range
	label string
	scale Scale
}

func (r ruler) ticks(n int) []tick {
	// Beyond some thirty thousand years a date helps nobody, and may overflow.
	if r.scale == Time && max(math.Abs(r.Low), math.Abs(r.High)) < 1e12 {
		return timeTicks(r.Range, max(n, 2))
	}
	return numberTicks(r.Range, max(n, 2), r.scale == Index)
}

// A frame is the rectangle that holds the data, with its rulers and titles.
type frame struct {
	area           image.Rectangle
	x, y           ruler
	xTicks, yTicks []tick
}

// Titles are the two lines above a picture.
type Titles struct{ Title, Subtitle string }

// layOut begins the picture around a data area of the given size, with spare
// pixels to the right of it, and writes the titles.
func (c *canvas) layOut(titles Titles, x, y ruler, size image.Point, spare int) frame {
	f := frame{x: x, y: y, xTicks: c.horizontalTicks(x, size.X), yTicks: y.ticks(size.Y / 45)}
	left := margin + lineHeight + gap + c.widest(f.yTicks) + gap + tickLength
	top := margin + lineHeight + 2*gap
	if titles.Subtitle != "" {
		top += lineHeight + gap/2
	}
	f.area = image.Rectangle{Max: size}.Add(image.Pt(left, top))
	bottom := tickLength + gap + 2*lineHeight + margin
	if len(f.xTicks) > 0 {
		bottom += strings.Count(f.xTicks[0].label, "\n") * lineHeight
	}
	text := min(max(c.heading.width(titles.Title), c.body.width(titles.Subtitle)), maxWidth)
	width := left + max(size.X+max(spare, c.widest(f.xTicks)/2), text) + margin
	c.begin(width, f.area.Max.Y+bottom)
	c.write(c.heading, c.heading.fit(titles.Title, width-left-margin), left, margin+lineHeight/2, alignLeft)
	c.write(c.body, c.body.fit(titles.Subtitle, width-left-margin), left, margin+lineHeight*3/2+gap/2, alignLeft)
	return f
}

// horizontalTicks returns as many ticks as have room for their labels.
func (c *canvas) horizontalTicks(r ruler, width int) []tick {
	for n := width / 70; ; n-- {
		ticks := r.ticks(n)
		if n <= 2 || len(ticks)*(c.widest(ticks)+3*gap) <= width {
			return ticks
		}
	}
}

func (c *canvas) widest(ticks []tick) int {
	width := 0
	for _, t := range ticks {
		width = max(width, c.body.width(t.label))
	}
	return width
}

// place returns the position in the picture of a pair of values.
func (f frame) place(x, y float64) point {
	return point{
		float64(f.area.Min.X) + f.x.fraction(x)*float64(f.area.Dx()),
		float64(f.area.Max.Y) - f.y.fraction(y)*float64(f.area.Dy()),
	}
}

func (f frame) column(x float64) int { return min(int(f.place(x, 0).x), f.area.Max.X) }
func (f frame) row(y float64) int    { return min(int(f.place(0, y).y), f.area.Max.Y) }

func (c *canvas) drawRulers(f frame) {
	c.outline(f.area)
	left, bottom := f.area.Min.X, f.area.Max.Y
	for _, t := range f.xTicks {
		x := f.column(t.value)
		c.fill(image.Rect(x, bottom, x+1, bottom+tickLength+1), ink)
		c.write(c.body, t.label, x, bottom+tickLength+gap/2+lineHeight/2, alignCentre)
	}
	for _, t := range f.yTicks {
		y := f.row(t.value)
		c.fill(image.Rect(left-tickLength-1, y, left, y+1), ink)
		c.write(c.body, t.label, left-tickLength-gap, y, alignRight)
	}
	middle := f.area.Min.Add(f.area.Max).Div(2)
	c.write(c.body, c.body.fit(f.x.label, f.area.Dx()+4*margin), middle.X, c.Rect.Max.Y-margin-lineHeight/2, alignCentre)
	c.writeUpwards(c.body.fit(f.y.label, f.area.Dy()+4*margin), margin+lineHeight/2, middle.Y)
}
