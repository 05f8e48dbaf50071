package plot

import (
	"math"

	"github.com/dtio/dtio/internal/coord"
)

// turn is the degrees of a full circle.
const turn = 360

// A mesh is a grid whose cells each have their own longitude and latitude, on
// Earth or in the sky. The axes hold those of the centres, row by row.
type mesh struct {
	lon, lat Axis
	columns  int
}

// A quad is the corners of a cell, in order around it.
type quad [4]point

// maxOverdraw is how often, on average, the cells of a grid may cover a pixel. More
// means that the positions are no grid, and bounds the work that they can cause.
const maxOverdraw = 3

// raster lays the cells out in their places. It fails if those do not make a
// surface, as when they lie along a track or are scattered.
func (m mesh) raster() (r raster, ok bool) {
	m.dropImpossible()
	m.moveSeam()
	lon, lat := m.extent()
	if !(lon.Low < lon.High && lat.Low < lat.High) {
		return r, false
	}
	r = raster{x: m.lon.ruler(lon), y: m.lat.ruler(lat)}
	r.size = areaSize((lon.High - lon.Low) * cosDegrees(lat.at(0.5)) / (lat.High - lat.Low))
	p := newPainter(&r)
	for cell := range m.lon.Values {
		q, ok := m.corners(cell)
		if !ok {
			continue
		}
		for _, shift := range []float64{-turn, 0, turn} { // a cell on the seam shows at both sides
			p.fill(q, shift, int32(cell))
		}
		if p.work > 4*maxOverdraw*len(r.cells) {
			return r, false
		}
	}
	return r, p.covered > len(r.cells)/500 && p.painted <= maxOverdraw*p.covered
}

// dropImpossible makes NaNs of both coordinates of a cell that has no place, such
// as one with a fill value that the file does not declare.
func (m mesh) dropImpossible() {
	for i, lon := range m.lon.Values {
		if !(math.Abs(lon) <= 2*turn && math.Abs(m.lat.Values[i]) <= 90.01) {
			m.lon.Values[i], m.lat.Values[i] = math.NaN(), math.NaN()
		}
	}
}

// moveSeam makes the longitudes of a region that crosses the file's seam run on.
func (m mesh) moveSeam() {
	var taken [turn]bool
	for _, lon := range m.lon.Values {
		if !math.IsNaN(lon) {
			taken[int(math.Floor(lon)+2*turn)%turn] = true
		}
	}
	widest, end, free := 0, 0, 0
	for degree := range 2 * turn {
		free++
		if taken[degree%turn] {
			free = 0
		}
		if free > widest {
			widest, end = free, degree+1
		}
	}
	// A grid round the whole globe has small gaps, of which none is a better seam.
	const worthwhile = 30
	stored := finiteRange(m.lon.Values)
	if stored.High-stored.Low < float64(turn-widest+worthwhile) {
		return
	}
	middle := coord.Near(float64(end)+float64(turn-widest)/2, turn/4)
	for i, lon := range m.lon.Values {
		m.lon.Values[i] = coord.Near(lon, middle)
	}
}

// extent returns the ranges that the cells cover, within one globe.
func (m mesh) extent() (lon, lat Range) {
	lon, lat = emptyRange, emptyRange
	for cell := range m.lon.Values {
		if q, ok := m.corners(cell); ok {
			for _, p := range q {
				lon, lat = lon.union(Range{p.x, p.x}), lat.union(Range{p.y, p.y})
			}
		}
	}
	if lon.High-lon.Low > turn {
		middle := finiteRange(m.lon.Values).at(0.5)
		lon = Range{middle - turn/2, middle + turn/2}
	}
	return lon, Range{max(lat.Low, -90), min(lat.High, 90)}
}

// tear is the square of how many times as far as another a neighbour must be, to
// lie across a tear in the grid.
const tear = 8 * 8

// corners returns those of a cell, each in the middle of the four centres around
// it. Where a neighbour is lacking, the cell is as wide as on its other side. A
// cell has no corners if all its neighbours lie on one side, as when a model puts
// its unused cells at 0, 0.
func (m mesh) corners(cell int) (q quad, ok bool) {
	centre := point{m.lon.Values[cell], m.lat.Values[cell]}
	narrowing := cosDegrees(centre.y)
	dot := func(a, b point) float64 { return a.x*b.x*narrowing*narrowing + a.y*b.y }
	var (
		sides   [2][2]point // before and after the cell, along its row and its column
		lacking [2][2]bool
		flanked bool
	)
	for axis, step := range [2][2]int{{1, 0}, {0, 1}} {
		pair := [2]point{m.towards(cell, -step[0], -step[1]), m.towards(cell, step[0], step[1])}
		flanked = flanked || !(dot(pair[0], pair[1]) >= 0)
		for i, own := range pair {
			other := pair[1-i]
			lacking[axis][i] = math.IsNaN(own.x) || dot(own, own) > tear*dot(other, other) && other != point{}
			sides[axis][i] = own
			if lacking[axis][i] {
				sides[axis][i] = other.mirroredIn(point{})
			}
		}
	}
	for i, side := range [4][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		a, b := sides[0][side[0]], sides[1][side[1]]
		right, up := 2*side[0]-1, 2*side[1]-1
		// At an edge, two cells must come to the same corner, or a crack opens between them.
		diagonal := m.towards(cell, right, up)
		if lacking[1][side[1]] {
			diagonal = m.towards(cell, right, -up).mirroredIn(a)
		} else if lacking[0][side[0]] {
			diagonal = m.towards(cell, -right, up).mirroredIn(b)
		}
		if !(dot(diagonal, diagonal) <= tear*max(dot(a, a), dot(b, b))) {
			diagonal = point{a.x + b.x, a.y + b.y}
		}
		q[i] = point{centre.x + (a.x+b.x+diagonal.x)/4, centre.y + (a.y+b.y+diagonal.y)/4}
	}
	return q, flanked && !math.IsNaN(q[0].x)
}

func (p point) mirroredIn(middle point) point { return point{2*middle.x - p.x, 2*middle.y - p.y} }

// towards returns the degrees from a cell to a neighbour, or NaNs if it has none there.
func (m mesh) towards(cell, right, up int) point {
	column, other := cell%m.columns+right, cell+right+up*m.columns
	if column < 0 || column >= m.columns || other < 0 || other >= len(m.lon.Values) {
		return point{math.NaN(), math.NaN()}
	}
	return point{coord.Near(m.lon.Values[other]-m.lon.Values[cell], 0), m.lat.Values[other] - m.lat.Values[cell]}
}

func cosDegrees(degrees float64) float64 { return math.Cos(degrees * math.Pi / 180) }
