package model

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/datatype"
)

func TestLongDoublesRoundToNearest(t *testing.T) {
	// Binary128 has the same exponent as x87, and no explicit leading bit.
	quads := [][2]uint64{
		{0x3FFF << 48, 0}, {0xC000<<48 | 1<<47, 0}, {0x3FFF << 48, 1<<59 | 1<<50}, {0x3FFF << 48, 1 << 59},
		{0x7FFE << 48, 0}, {0x7FFF << 48, 0}, {0x7FFF<<48 | 1<<47, 0}, {(16383-1075)<<48 | 1<<40, 0}, {0, 0},
	}
	v := stored("v", quads)
	v.Type = datatype.LongDouble
	a := arrayOf(v)
	assert.Equal(t, []any{1., -3., 1 + 0x1p-52, 1., math.Inf(1), math.Inf(1), "NaN", 0x1p-1074, 0.}, all(t, a))
	assert.Equal(t, []string{`variable "v": long doubles are rounded to 64 bits`}, a.Notes())
}
