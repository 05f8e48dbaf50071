package plot

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheColourMapGetsLighter(t *testing.T) {
	previous := -1.0
	for step := range 21 {
		c := shade(float64(step) / 20)
		light := 0.2126*float64(c.R) + 0.7152*float64(c.G) + 0.0722*float64(c.B)
		assert.Greater(t, light, previous)
		previous = light
	}
	assert.Equal(t, shade(1), shade(math.Inf(1)))
	assert.Equal(t, blankGrey, shade(math.NaN()))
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
