package plot

import (
	"math"
	"slices"
)

// A painter gives each pixel of a raster the cell that holds its centre.
type painter struct {
	*raster
	// covered counts the pixels that have a cell, and painted how often they got one.
	// work also counts the rows in which a cell met no pixel.
	covered, painted, work int
}

func newPainter(r *raster) *painter {
	r.cells = slices.Repeat([]int32{noCell}, r.size.X*r.size.Y)
	return &painter{raster: r}
}

// fill paints a cell, moved along x by shift.
func (p *painter) fill(q quad, shift float64, cell int32) {
	across, up := emptyRange, emptyRange
	for i, corner := range q {
		x, y := p.x.fraction(corner.x+shift)*float64(p.size.X), p.y.fraction(corner.y)*float64(p.size.Y)
		q[i], across, up = point{x, y}, across.union(Range{x, x}), up.union(Range{y, y})
	}
	if first, last := pixelsWithin(across, p.size.X); first > last {
		return
	}
	bottom, top := pixelsWithin(up, p.size.Y)
	for row := bottom; row <= top; row++ {
		p.work++
		left, right := pixelsWithin(q.cutAt(min(max(float64(row)+0.5, up.Low), up.High)), p.size.X)
		for at := row*p.size.X + left; at <= row*p.size.X+right; at++ {
			if p.cells[at] == noCell {
				p.covered++
			}
			p.cells[at] = cell
			p.painted++
			p.work++
		}
	}
}

// pixelsWithin returns the first and last of n pixels whose centres lie in a range.
// It errs outwards, lest rounding leave a pixel to neither of two neighbours.
func pixelsWithin(r Range, n int) (first, last int) {
	const slack = 1e-6
	return int(min(max(math.Ceil(r.Low-0.5-slack), 0), float64(n))), int(max(min(math.Floor(r.High-0.5+slack), float64(n-1)), -1))
}

// cutAt returns the range of x that the quad covers at a height.
func (q quad) cutAt(y float64) Range {
	cut := emptyRange
	for i, a := range q {
		b := q[(i+1)%len(q)]
		if a.y != b.y && y >= min(a.y, b.y) && y <= max(a.y, b.y) {
			x := a.x + (b.x-a.x)*(y-a.y)/(b.y-a.y)
			cut = cut.union(Range{x, x})
		}
	}
	return cut
}
