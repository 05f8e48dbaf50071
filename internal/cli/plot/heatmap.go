package plot

import (
	"image"
	"math"
	"slices"
	"sort"
)

// The largest and smallest data area, in pixels.
const (
	maxWidth  = 900
	maxHeight = 720
	minSide   = 240
)

// An Axis gives the position of each row, column or point.
type Axis struct {
	Label  string
	Scale  Scale
	Values []float64
	// Reversed puts the greatest value at the bottom or on the left, as for depth.
	Reversed bool
}

// A HeatMap shows a grid of values as colours.
type HeatMap struct {
	Titles
	// X and Y are not empty, and each strictly ascends or descends.
	X, Y Axis
	// Values holds a row of len(X.Values) for each Y. NaN is a missing value.
	Values []float64
	Label  string
	Scale  Scale
	Range  Range
	// SameUnits draws a unit of X as long as one of Y, unless that makes a sliver.
	SameUnits bool
}

// Draw renders the heat map.
func (h HeatMap) Draw() (*image.RGBA, error) {
	c, err := newCanvas()
	if err != nil {
		return nil, err
	}
	x, y := h.X.cellRuler(), h.Y.cellRuler()
	size := h.size(x, y)
	bar := newColourBar(h, size.Y)
	f := c.layOut(h.Titles, x, y, size, bar.width(c))
	columns, rows := h.X.cells(x, size.X), h.Y.cells(y, size.Y)
	for j, row := range rows {
		values := h.Values[row*len(h.X.Values):]
		for i, column := range columns {
			c.SetRGBA(f.area.Min.X+i, f.area.Max.Y-1-j, shade(bar.position(values[column])))
		}
	}
	c.drawRulers(f)
	bar.draw(c, f.area)
	return c.RGBA, nil
}

func (h HeatMap) size(x, y ruler) image.Point {
	aspect := math.Abs((x.High - x.Low) / (y.High - y.Low))
	if !h.SameUnits || !isFinite(aspect) {
		aspect = 1.6
	}
	width := min(max(maxHeight*aspect, minSide), maxWidth)
	height := min(max(maxWidth/aspect, minSide), maxHeight)
	return image.Pt(int(math.Round(width)), int(math.Round(height)))
}

// cellRuler spans the cells, whose outer edges lie half a step beyond their centres.
func (a Axis) cellRuler() ruler {
	v, n := a.Values, len(a.Values)
	r := Range{v[0] - 0.5, v[0] + 0.5}.widened()
	if n > 1 {
		first, last := v[0]+(v[0]/2-v[1]/2), v[n-1]+(v[n-1]/2-v[n-2]/2)
		r = Range{min(first, last), max(first, last)}
	}
	return a.ruler(r)
}

func (a Axis) ruler(r Range) ruler {
	if a.Reversed {
		r.Low, r.High = r.High, r.Low
	}
	return ruler{r, a.Label, a.Scale}
}

// cells returns, for each pixel along the ruler, the index of the nearest value.
func (a Axis) cells(r ruler, pixels int) []int {
	v := a.Values
	ascends := v[0] < v[len(v)-1]
	cells := make([]int, pixels)
	for p := range cells {
		at := r.at((float64(p) + 0.5) / float64(pixels))
		cells[p] = sort.Search(len(v)-1, func(i int) bool { return (at < v[i]/2+v[i+1]/2) == ascends })
	}
	return cells
}

// monotonic reports whether values are finite and strictly ascend or descend.
func monotonic(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if values[i] == values[i-1] || (values[i] > values[i-1]) != (values[1] > values[0]) {
			return false
		}
	}
	return !slices.ContainsFunc(values, func(v float64) bool { return !isFinite(v) })
}
