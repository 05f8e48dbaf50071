package coord

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUnwrap(t *testing.T) {
	for _, c := range [][2][]float64{
		{{350, 0, 10}, {-10, 0, 10}},
		{{350, 0}, {-10, 0}},
		{{170, -180, -170}, {170, 180, 190}},
		{{10, 0, 350}, {10, 0, -10}},
		{{-170, -180, 170}, {190, 180, 170}},
		{{180, 270, 0, 90}, {-180, -90, 0, 90}},
		{{0, 90, -180, -90}, {0, 90, 180, 270}},
		{{}, {}},
	} {
		Unwrap(c[0])
		assert.Equal(t, c[1], c[0])
	}
}

func TestSeparation(t *testing.T) {
	assert.InDelta(t, 2, Separation(359, 0, 1, 0), 1e-12, "across the seam")
	assert.InDelta(t, 2, Separation(0, 89, 180, 89), 1e-12, "across the pole")
	assert.InDelta(t, 180, Separation(10, 20, 190, -20), 1e-12, "antipodes")
	assert.InEpsilon(t, 0.5e-9, Separation(0, 60, 1e-9, 60), 1e-6, "a tenth of a millimetre")
}
