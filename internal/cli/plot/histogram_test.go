package plot

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func TestAHistogramCountsEveryValueOfAnyShape(t *testing.T) {
	counted := formattest.NewCounted([]int64{30, 40, 100}, []int64{30, 7, 10})
	table := grid(t, "hdf5", "", counted.Variable("v"))
	h := figureOf[Histogram](t, table, Options{Histogram: true})
	assert.Equal(t, bins{Range{-0.5, 119_999.5}, 120}, h.bins)
	assert.Equal(t, slices.Repeat([]float64{1000}, 120), h.Series[0].Values)
	_, most := counted.Decodes()
	assert.Equal(t, 2, most, "once for the range, and once to count")

	h = figureOf[Histogram](t, filtered(t, table, "v < 7"), Options{Histogram: true})
	assert.Equal(t, slices.Repeat([]float64{1}, 7), h.Series[0].Values)
}

func TestBinsHaveRoundEdges(t *testing.T) {
	v := series("v", "m", 0.03, float64(float32(0.7)), 0.71, 2, math.NaN(), math.Inf(1))
	h := figureOf[Histogram](t, grid(t, "netcdf", "", v), Options{Histogram: true})
	assert.Equal(t, bins{Range{0, 2}, 20}, h.bins)
	want := make([]float64, 20)
	want[0], want[7], want[19] = 1, 2, 1
	assert.Equal(t, want, h.Series[0].Values)
	assert.Equal(t, "4 values,  1 off the scale,  1 missing", h.Subtitle)

	picture, err := h.Draw()
	require.NoError(t, err)
	bars := inked(picture, picture.Rect, seriesColours[0])
	first := inked(picture, image.Rect(0, 0, bars.Min.X+5, bars.Max.Y), seriesColours[0])
	assert.InDelta(t, bars.Dy(), 2*first.Dy(), 2, "a bar of two values is twice as tall as a bar of one")

	h = figureOf[Histogram](t, grid(t, "netcdf", "", v), Options{Histogram: true, Log: true, Range: Range{0.1, 10}})
	assert.Equal(t, Range{-1, 1}, roughly(h.bins.Range))
	assert.Equal(t, 2.0, h.Series[0].Values[8])
	assert.Equal(t, "3 values,  2 off the scale,  1 missing", h.Subtitle)
}

func TestHistogramsShareAnAxisOnlyInOneUnit(t *testing.T) {
	var notes []string
	table := selected(t, model.Selection{Vars: []string{"a", "rain", "b"}}, series("a", "K", 0, 1), series("rain", "mm", 50, 60), series("b", "K", 2, 2))
	h := figureOf[Histogram](t, table, Options{Histogram: true, Note: func(text string) { notes = append(notes, text) }})
	require.Len(t, h.Series, 2)
	assert.Equal(t, []float64{1, 2}, []float64{h.Series[0].Values[0], h.Series[1].Values[19]})
	assert.Equal(t, []string{"drew a, b, which are 2 of 3; --var or --columns chooses others"}, notes)
}

func TestANamedCoordinateIsNotCounted(t *testing.T) {
	table := sampleFile(t, "catalogue.fits", model.Selection{Columns: []string{"mag"}, Coords: []string{"ra"}})
	assert.Equal(t, "mag", figureOf[Histogram](t, table, Options{Histogram: true, Named: true, Note: func(string) {}}).Title)
}
