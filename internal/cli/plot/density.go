package plot

import (
	"context"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/model"
)

// The size of a density, and the most cells along each side.
var (
	densitySize  = image.Pt(maxWidth, 600)
	densityCells = densitySize.Div(3)
)

// isCrowded reports whether so many dots would fall on others that a reader could
// not tell where most of them are.
func isCrowded(x, y []float64, within Range) bool {
	const leastPoints = 2000
	if within == (Range{}) {
		within = finiteRange(y)
	}
	across, up := newBins(finiteRange(x), maxWidth/dotRadius, Number), newBins(within, lineAreaHeight/dotRadius, Number)
	points, taken := 0, map[[2]int]bool{}
	for i := range x {
		if isFinite(x[i]) && within.holds(y[i]) {
			points++
			taken[[2]int{across.of(x[i]), up.of(y[i])}] = true
		}
	}
	return points >= leastPoints && 3*len(taken) < 2*points
}

// density counts every row in a cell of the plane, in two passes of which the first
// finds their range.
func (p *plan) density(ctx context.Context, x Axis, xColumn, yColumn *model.Column) (figure, error) {
	y, wanted, err := p.valueAxis([]*model.Column{yColumn})
	if err != nil {
		return nil, err
	}
	var (
		merging sync.Mutex
		found   tally
		xRange  = emptyRange
	)
	err = p.eachPoint(ctx, xColumn, yColumn, func(xs, ys []float64) {
		piece, across := tallyOf(ys, wanted), emptyRange
		for i, v := range xs {
			if isShown(ys[i], wanted) && !across.holds(v) {
				across = across.union(Range{v, v})
			}
		}
		merging.Lock()
		defer merging.Unlock()
		found.add(piece)
		xRange = xRange.union(across)
	})
	if err == nil {
		err = p.checkValues(found)
	}
	if err != nil {
		return nil, err
	}
	yRange := wanted
	if wanted == (Range{}) {
		yRange = found.span()
	}
	// Fewer points get larger cells, or nearly every cell would hold one point or none.
	cells := densityCells
	if found.shown < int64(cells.X*cells.Y) {
		cells = cells.Div(2)
	}
	across, up := newBins(xRange, cells.X, x.Scale), newBins(yRange, cells.Y, y.Scale)
	counts := make([]float64, across.n*up.n)
	err = p.eachPoint(ctx, xColumn, yColumn, func(xs, ys []float64) {
		merging.Lock()
		defer merging.Unlock()
		for i, v := range ys {
			if isShown(v, wanted) {
				counts[up.of(v)*across.n+across.of(xs[i])]++
			}
		}
	})
	if err != nil {
		return nil, err
	}
	h := densityMap(counts, across, up, x.ruler(across.Range), ruler{up.Range, y})
	h.Map = p.ColourMap
	h.Titles, err = p.titles(ctx, p.titleAgainst(xColumn, []*model.Column{yColumn}), found.describe("point")...)
	return h, err
}

// densityMap shows counts on a log scale, and leaves empty cells blank.
func densityMap(counts []float64, across, up bins, x, y ruler) HeatMap {
	h := HeatMap{raster: raster{x: x, y: y, size: densitySize}, Values: make([]float64, len(counts))}
	h.Quantity = Quantity{Label: "points in a cell, log scale", Scale: Logarithm}
	h.Range = Range{0, math.Log10(max(slices.Max(counts), 10))}
	for i, n := range counts {
		h.Values[i] = math.Log10(max(n, 1))
	}
	for row := range h.size.Y {
		first := up.of(y.at((float64(row)+0.5)/float64(h.size.Y))) * across.n
		for column := range h.size.X {
			cell := first + across.of(x.at((float64(column)+0.5)/float64(h.size.X)))
			if counts[cell] == 0 {
				cell = noCell
			}
			h.cells = append(h.cells, int32(cell))
		}
	}
	return h
}

// eachPoint hands all the table's points to visit, from several goroutines at once.
// A point that has no x has a y of NaN.
func (p *plan) eachPoint(ctx context.Context, x, y *model.Column, visit func(xs, ys []float64)) error {
	return p.table.EachBatch(ctx, []*model.Column{x, y}, pieceBytes, func(b *model.Batch, _ int64) {
		xs, ys := realBuffers.Get().(*[]float64), realBuffers.Get().(*[]float64)
		defer realBuffers.Put(xs)
		defer realBuffers.Put(ys)
		*xs, *ys = reals(x.Array, &b.Values[0], *xs), p.scaled(reals(y.Array, &b.Values[1], *ys))
		for i, v := range *xs {
			if !isFinite(v) {
				(*ys)[i] = math.NaN()
			}
		}
		visit(*xs, *ys)
	})
}
