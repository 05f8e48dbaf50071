package grid

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func list(x Indices) (all []int64) {
	for position := range x.N {
		all = append(all, x.At(position))
	}
	return all
}

func TestInverseUndoesPick(t *testing.T) {
	for _, x := range []Indices{All(9), Of(Run{40, -3, 9}), Of(Range(50, 4), Run{2, 5, 5})} {
		for _, positions := range []Indices{All(9), Of(Run{8, -2, 5}), Of(Range(3, 1), Range(0, 2))} {
			assert.Equal(t, list(positions), list(x.Inverse()(x.Pick(positions.Runs...))))
		}
	}
}
