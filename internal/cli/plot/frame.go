package plot

import (
	"image"
	"math"
	"strings"

	"github.com/dtio/dtio/internal/cf/calendar"
)

// A Scale says what the numbers along an axis or a colour bar are.
type Scale int

// The scales.
const (
	Number         Scale = iota
	Index                // whole numbers
	Time                 // seconds from 1970 of a calendar
	Logarithm            // common logarithms, labelled as the numbers that they stand for
	RightAscension       // degrees, labelled from 0 up to 360
)

// A Quantity is what an axis or a colour bar measures.
type Quantity struct {
	Label    string
	Scale    Scale
	Calendar calendar.Calendar // of a Time
}

// A ruler lays a range of values along one side of the frame, from left to
// right or from bottom to top. Its range may descend.
type ruler struct {
	Range
	Quantity
}

func (r ruler) ticks(n int) []tick {
	n = max(n, 2)
	switch {
	// Beyond some thirty thousand years a date helps nobody, and may overflow.
	case r.Scale == Time && max(math.Abs(r.Low), math.Abs(r.High)) < 1e12:
		return timeTicks(r.Range, n, r.Calendar)
	case r.Scale == Logarithm:
		return logTicks(r.Range, n)
	case r.Scale == RightAscension:
		return turnTicks(r.Range, n)
	}
	return numberTicks(r.Range, n, r.Scale == Index)
}

// A frame is the rectangle that holds the data, with its rulers and titles.
type frame struct {
	area           image.Rectangle
	x, y           ruler
	xTicks, yTicks []tick
	// stacked says that there are other frames, and upper that one lies below, which
	// labels the ticks of both.
	stacked, upper bool
}

// Titles are the two lines above a picture.
type Titles struct{ Title, Subtitle string }

// layOut begins the picture around a stack of data areas, one for each of ys, and
// writes the titles. Each area has the given size, and spare pixels to its right.
func (c *canvas) layOut(titles Titles, x ruler, ys []ruler, size image.Point, spare int) []frame {
	xTicks, frames, widest := c.horizontalTicks(x, size.X), make([]frame, len(ys)), 0
	for i, y := range ys {
		frames[i] = frame{x: x, y: y, xTicks: xTicks, yTicks: y.ticks(size.Y / 45), stacked: len(ys) > 1, upper: i < len(ys)-1}
		widest = max(widest, c.widest(frames[i].yTicks))
	}
	left := margin + lineHeight + gap + widest + gap + tickLength
	top := margin + lineHeight + 2*gap
	if titles.Subtitle != "" {
		top += lineHeight + gap/2
	}
	for i := range frames {
		frames[i].area = image.Rectangle{Max: size}.Add(image.Pt(left, top+i*(size.Y+margin+gap)))
	}
	bottom := tickLength + gap + 2*lineHeight + margin
	if len(xTicks) > 0 {
		bottom += strings.Count(xTicks[0].label, "\n") * lineHeight
	}
	text := min(max(c.heading.width(titles.Title), c.body.width(titles.Subtitle)), maxWidth)
	width := left + max(size.X+max(spare, c.widest(xTicks)/2), text) + margin
	c.begin(width, frames[len(frames)-1].area.Max.Y+bottom)
	c.write(c.heading, c.heading.fit(titles.Title, width-left-margin), left, margin+lineHeight/2, alignLeft)
	c.write(c.body, c.body.fit(titles.Subtitle, width-left-margin), left, margin+lineHeight*3/2+gap/2, alignLeft)
	return frames
}

// horizontalTicks returns as many ticks as have room for their labels.
func (c *canvas) horizontalTicks(r ruler, width int) []tick {
	for n := width / 70; ; n-- {
		ticks := r.ticks(n)
		if n <= 2 || len(ticks)*(c.widest(ticks)+3*gap) <= width && c.standApart(ticks, r, width) {
			return ticks
		}
	}
}

// standApart reports whether labels leave a gap, which uneven ticks may not.
func (c *canvas) standApart(ticks []tick, r ruler, width int) bool {
	for i := 1; i < len(ticks); i++ {
		distance := math.Abs(r.fraction(ticks[i].value)-r.fraction(ticks[i-1].value)) * float64(width)
		if distance < float64(c.widest(ticks[i-1:i+1])+2*gap) {
			return false
		}
	}
	return true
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

func (c *canvas) drawGrid(f frame) {
	for _, t := range f.xTicks {
		c.fill(image.Rect(f.column(t.value), f.area.Min.Y, f.column(t.value)+1, f.area.Max.Y), gridGrey)
	}
	for _, t := range f.yTicks {
		c.fill(image.Rect(f.area.Min.X, f.row(t.value), f.area.Max.X, f.row(t.value)+1), gridGrey)
	}
}

func (c *canvas) drawRulers(f frame) {
	c.outline(f.area)
	left, bottom := f.area.Min.X, f.area.Max.Y
	for _, t := range f.xTicks {
		x := f.column(t.value)
		c.fill(image.Rect(x, bottom, x+1, bottom+tickLength+1), ink)
		if !f.upper {
			c.write(c.body, t.label, x, bottom+tickLength+gap/2+lineHeight/2, alignCentre)
		}
	}
	for _, t := range f.yTicks {
		y := f.row(t.value)
		c.fill(image.Rect(left-tickLength-1, y, left, y+1), ink)
		c.write(c.body, t.label, left-tickLength-gap, y, alignRight)
	}
	middle := f.area.Min.Add(f.area.Max).Div(2)
	if !f.upper {
		c.write(c.body, c.body.fit(f.x.Label, f.area.Dx()+4*margin), middle.X, c.Rect.Max.Y-margin-lineHeight/2, alignCentre)
	}
	// A label may overhang its frame, but not as far as that of the next.
	overhang := 4 * margin
	if f.stacked {
		overhang = margin
	}
	c.writeUpwards(c.body.fit(f.y.Label, f.area.Dy()+overhang), margin+lineHeight/2, middle.Y)
}
