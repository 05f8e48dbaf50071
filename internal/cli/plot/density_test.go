package plot

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/internal/model"
)

// cloud returns n random points in a unit square, of which the first lack an x and a y.
func cloud(t *testing.T, n int, change func(x, y []float64)) *model.Table {
	random, x, y := rand.New(rand.NewPCG(3, 4)), make([]float64, n), make([]float64, n)
	for i := range x {
		x[i], y[i] = random.Float64(), random.Float64()
	}
	x[0], y[1] = math.NaN(), math.NaN()
	change(x, y)
	return selected(t, model.Selection{Vars: []string{"y"}, Coords: []string{"x"}}, series("x", "", x...), series("y", "", y...))
}

// counted returns the number of points in the cells that a density shows.
func counted(h HeatMap) (total float64) {
	seen := map[int32]bool{noCell: true}
	for _, cell := range h.cells {
		if !seen[cell] {
			total, seen[cell] = total+math.Round(math.Pow(10, h.Values[cell])), true
		}
	}
	return total
}

func TestADensityCountsEveryRow(t *testing.T) {
	table := cloud(t, 100_002, func(x, y []float64) { x[77_777], y[77_777] = 3, 2 })
	h := figureOf[HeatMap](t, table, Options{})
	assert.Equal(t, "100,000 points,  2 missing", h.Subtitle)
	assert.Equal(t, 100_000.0, counted(h))
	assert.Equal(t, 0.0, h.Values[h.cellAt(2.999, 1.999)], "a lone outlier shows")
	assert.Equal(t, noCell, h.cellAt(2, 1.5))

	h = figureOf[HeatMap](t, table, Options{Range: Range{0, 1}})
	assert.Equal(t, "99,999 points,  1 off the scale,  2 missing", h.Subtitle)
	assert.Equal(t, 99_999.0, counted(h))
	assert.Equal(t, 99_999.0, counted(figureOf[HeatMap](t, filtered(t, table, "x < 2 and y < 2"), Options{})))
}

func TestPointsStayDotsUnlessTheyCrowd(t *testing.T) {
	assert.True(t, figureOf[Lines](t, cloud(t, 5000, func(_, _ []float64) {}), Options{}).Scatter)
	figureOf[HeatMap](t, cloud(t, 5000, func(x, y []float64) { x[2], y[2] = 10, 10 }), Options{})

	few := filtered(t, cloud(t, 100_000, func(x, _ []float64) { x[5], x[50_001], x[99_999] = 4, 2, 3 }), "x > 1")
	assert.Equal(t, []float64{4, 2, 3}, figureOf[Lines](t, few, Options{}).X.Values)
}

func TestOrderedPointsAreALineHoweverMany(t *testing.T) {
	l := figureOf[Lines](t, cloud(t, 50_000, func(x, _ []float64) {
		for i := range x {
			x[i] = float64(i)
		}
	}), Options{})
	assert.False(t, l.Scatter)
	assert.Equal(t, "sampled 1 in 3", l.Subtitle)
}
