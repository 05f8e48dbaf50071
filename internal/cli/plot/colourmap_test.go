package plot

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestColourMapsGetLighter(t *testing.T) {
	for _, m := range colourMaps {
		previous := -1.0
		for step := range 21 {
			c := m.at(float64(step) / 20)
			light := 0.2126*float64(c.R) + 0.7152*float64(c.G) + 0.0722*float64(c.B)
			assert.Equal(t, !m.diverging || step <= 10, light > previous, "%s at step %d", m.name, step)
			previous = light
			distance := math.Hypot(math.Hypot(float64(c.R)-float64(m.missing.R), float64(c.G)-float64(m.missing.G)), float64(c.B)-float64(m.missing.B))
			assert.Greater(t, distance, 40.0, "%s at step %d looks like a missing value", m.name, step)
		}
		assert.Equal(t, m.at(1), m.at(math.Inf(1)))
		assert.Equal(t, m.missing, m.at(math.NaN()))
	}
}

func TestColourMapsGoByName(t *testing.T) {
	for name, want := range map[string]ColourMap{"magma": magma, "Grey": grey, "rdbu": redBlue, "RdBu_r": redBlue.reversed()} {
		var m ColourMap
		assert.NoError(t, m.UnmarshalText([]byte(name)))
		assert.Equal(t, want, m)
	}
	assert.Equal(t, magma.at(0), magma.reversed().at(1))
	assert.ErrorContains(t, new(ColourMap).UnmarshalText([]byte("jet")), "viridis, magma")
}

func TestWhenZeroIsInTheMiddle(t *testing.T) {
	for name, c := range map[string]struct {
		colours Colours
		values  []float64
		want    string
	}{
		"both signs":           {Colours{}, []float64{-2, 3}, "RdBu_r {-3 3}"},
		"sea temperatures":     {Colours{}, []float64{-1.8, 30}, "viridis {-1.8 30}"},
		"few below zero":       {Colours{}, []float64{-30, 1, 5, 9, 12, 20, 22, 25, 30, 40}, "viridis {-30 40}"},
		"a warm anomaly":       {Colours{Sign: Signed}, []float64{0.5, 2}, "RdBu_r {-2 2}"},
		"noise in the sky":     {Colours{Sign: Unsigned}, []float64{-2, 3}, "viridis {-2 3}"},
		"logarithms":           {Colours{Quantity: Quantity{Scale: Logarithm}}, []float64{-2, 3}, "viridis {-2 3}"},
		"a symmetric range":    {Colours{Range: Range{-1, 1}}, []float64{0, 3}, "RdBu_r {-1 1}"},
		"another range":        {Colours{Range: Range{-1, 2}}, []float64{-2, 3}, "viridis {-1 2}"},
		"a sequential map":     {Colours{Map: magma, Sign: Signed}, []float64{-2, 3}, "magma {-2 3}"},
		"a diverging map":      {Colours{Map: redBlue}, []float64{-1.8, 30}, "RdBu {-30 30}"},
		"the same, for kelvin": {Colours{Map: redBlue}, []float64{270, 300}, "RdBu {270 300}"},
	} {
		bar := newColourBar(c.colours, c.values, 400)
		assert.Equal(t, c.want, fmt.Sprint(bar.colours.name, " ", bar.Range), name)
	}
}

func TestOutliersDoNotTakeTheColours(t *testing.T) {
	values := make([]float64, 1000)
	for i := range values {
		values[i] = float64(i)
	}
	chosen := func(values []float64) string { return fmt.Sprint(colourRange(values)) }
	assert.Equal(t, "{0 999} false", chosen(values))
	values[999] = 1e6
	assert.Equal(t, "{5 994} false", chosen(values))
	clear(values[:800])
	assert.Equal(t, "{0 994} true", chosen(values))
	assert.Equal(t, "{19 21} false", chosen([]float64{20, math.NaN(), math.Inf(1)}))
}
