package plot

import (
	"image"
	"math"
	"slices"
	"sort"

	"github.com/dtio/dtio/internal/coord"
)

// The largest and smallest data area, in pixels.
const (
	maxWidth  = 900
	maxHeight = 720
	minSide   = 240
)

// An Axis gives the position of each row, column or point.
type Axis struct {
	Quantity
	Values []float64
	// Reversed puts the greatest value at the bottom or on the left, as for depth.
	Reversed bool
}

// A HeatMap shows values as colours.
type HeatMap struct {
	Titles
	Colours
	// Values are those of the raster's cells. NaN is a missing value.
	Values []float64
	raster
}

// A raster says which cell each pixel of a data area shows.
type raster struct {
	x, y ruler
	size image.Point
	// cells has the rows of pixels from the bottom up.
	cells []int32
}

// noCell marks a pixel that stays blank.
const noCell = -1

// Draw renders the heat map.
func (h HeatMap) Draw() (*image.RGBA, error) {
	c, err := newCanvas()
	if err != nil {
		return nil, err
	}
	bar := newColourBar(h.Colours, h.Values, h.size.Y)
	f := c.layOut(h.Titles, h.x, []ruler{h.y}, h.size, bar.width(c))[0]
	c.drawGrid(f)
	for pixel, cell := range h.cells {
		if cell != noCell {
			c.SetRGBA(f.area.Min.X+pixel%h.size.X, f.area.Max.Y-1-pixel/h.size.X, bar.shade(h.Values[cell]))
		}
	}
	c.drawRulers(f)
	bar.draw(c, f.area)
	return c.RGBA, nil
}

// gridRaster lays out a row of len(x.Values) cells for each of y.Values. Each axis
// strictly ascends or descends. With sameUnits, a unit of x is as long as one of y.
func gridRaster(x, y Axis, sameUnits bool) raster {
	r := raster{x: x.cellRuler(), y: y.cellRuler()}
	aspect := math.Abs((r.x.High - r.x.Low) / (r.y.High - r.y.Low))
	if !sameUnits || !isFinite(aspect) {
		aspect = 1.6
	}
	r.size = areaSize(aspect)
	columns := x.cells(r.x, r.size.X)
	for _, row := range y.cells(r.y, r.size.Y) {
		for _, column := range columns {
			r.cells = append(r.cells, int32(row*len(x.Values)+column))
		}
	}
	return r
}

// areaSize returns the largest data area of a width for its height, unless that is a sliver.
func areaSize(aspect float64) image.Point {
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
	return ruler{r, a.Quantity}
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
	return coord.IsMonotonic(values) && !slices.ContainsFunc(values, func(v float64) bool { return !isFinite(v) })
}
