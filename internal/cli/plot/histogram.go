package plot

import (
	"context"
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A Histogram shows how many values lie in each bin.
type Histogram struct {
	Titles
	X    Quantity
	bins bins
	// Series hold a count for each bin.
	Series []Series
}

// Draw renders one series as bars, and several as their outlines.
func (h Histogram) Draw() (*image.RGBA, error) {
	c, err := newCanvas()
	if err != nil {
		return nil, err
	}
	y := ruler{Range{0, max(rangeOf(h.Series).High, 1) * 1.05}, Quantity{Label: "count", Scale: Index}}
	f := c.layOut(h.Titles, ruler{h.bins.padded(0.02), h.X}, []ruler{y}, image.Pt(maxWidth, lineAreaHeight), c.legendWidth(h.Series))[0]
	c.drawGrid(f)
	if len(h.Series) == 1 {
		h.drawBars(c, f, h.Series[0].Values, h.Series[0].Colour)
	} else {
		for _, s := range h.Series {
			c.paint(h.outline(f, s.Values), s.Colour)
		}
		c.drawLegend(f.area, h.Series)
	}
	c.drawRulers(f)
	return c.RGBA, nil
}

func (h Histogram) drawBars(c *canvas, f frame, counts []float64, colour color.Color) {
	const leastHeight = 2 // so that one outlier among millions still shows
	for i, count := range counts {
		if count > 0 {
			top := min(f.row(count), f.area.Max.Y-leastHeight)
			c.fill(image.Rect(f.column(h.bins.edge(i))+1, top, f.column(h.bins.edge(i+1)), f.area.Max.Y), colour)
		}
	}
}

func (h Histogram) outline(f frame, counts []float64) stencil {
	s, pen := newStencil(f.area), f.place(h.bins.Low, 0)
	for i, count := range counts {
		left, right := f.place(h.bins.edge(i), count), f.place(h.bins.edge(i+1), count)
		s.stroke(pen, left)
		s.stroke(left, right)
		pen = right
	}
	s.stroke(pen, f.place(h.bins.High, 0))
	return s
}

// histogram counts every value of some columns, in two passes of which the first
// finds their range.
func (p *plan) histogram(ctx context.Context, columns []*model.Column) (figure, error) {
	first := columns[0]
	columns = slices.DeleteFunc(columns, func(c *model.Column) bool { return !shareAxis(c, first) })
	p.noteLeftOut(columns, len(columns))
	x, wanted, err := p.valueAxis(columns)
	if err != nil {
		return nil, err
	}
	var found tally
	err = p.eachPiece(ctx, columns, func(_ int, values []float64) func() {
		piece := tallyOf(values, wanted)
		return func() { found.add(piece) }
	})
	if err == nil {
		err = p.checkValues(found)
	}
	if err != nil {
		return nil, err
	}
	most := min(max(int(2*math.Sqrt(float64(found.shown)/float64(len(columns)))), 20), 120)
	h := Histogram{X: x, bins: roundBins(found.span(), most, x.Scale)}
	if wanted != (Range{}) {
		h.bins = newBins(wanted, min(most/10*10, 100), x.Scale)
	}
	for i, c := range columns {
		h.Series = append(h.Series, Series{display.Escape(c.Name), seriesColours[i], make([]float64, h.bins.n)})
	}
	err = p.eachPiece(ctx, columns, func(column int, values []float64) func() {
		counts := make([]float64, h.bins.n)
		for _, v := range values {
			if isShown(v, wanted) {
				counts[h.bins.of(v)]++
			}
		}
		return func() {
			for i, n := range counts {
				h.Series[column].Values[i] += n
			}
		}
	})
	if err != nil {
		return nil, err
	}
	h.Titles, err = p.titles(ctx, titleOf(columns), found.describe("value")...)
	return h, err
}

// eachPiece hands all the values of some columns to visit, as the value axis has
// them, from several goroutines at once. What visit returns runs alone.
func (p *plan) eachPiece(ctx context.Context, columns []*model.Column, visit func(column int, values []float64) (merge func())) error {
	var merging sync.Mutex
	return p.table.WithValues(columns).Unordered(ctx, pieceBytes, func(column int, _ int64, v *value.Values) {
		buffer := realBuffers.Get().(*[]float64)
		defer realBuffers.Put(buffer)
		*buffer = p.scaled(reals(columns[column].Array, v, *buffer))
		merge := visit(column, *buffer)
		merging.Lock()
		defer merging.Unlock()
		merge()
	})
}

const pieceBytes = 256 << 10

var realBuffers = sync.Pool{New: func() any { return new([]float64) }}
