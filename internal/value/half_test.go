package value

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

func TestNearestHalfKeepsEveryHalfAndRoundsBetweenThem(t *testing.T) {
	const greatest = 0x7BFF
	for h := range uint16(greatest) {
		x, next := float64(fromHalf(h)), float64(fromHalf(h+1))
		require.Equal(t, x, nearestHalf(x))
		require.Equal(t, -next, nearestHalf(-(x + 0.6*(next-x))))
		require.Equal(t, float64(fromHalf(h+h%2)), nearestHalf((x+next)/2))
	}
}

func TestHalvesAreMaskedAndScaled(t *testing.T) {
	stored := []uint16{0x3C00, 0xF0E2, 0x4000, 0x5640} // 1, -10000, 2, 100
	d := NewDecoder(Stored{Type: datatype.Float16}, Coding{Missing: []any{-9999.0}, Max: int64(50), Scaled: true, Scale: 0.5, Offset: 1})
	var v Values
	copy(d.Prepare(&v, 4, 2, storage.Layout{}).Data, rawbytes.Of(stored))
	require.NoError(t, d.Decode(&v))
	got := v.Float64s(new(d.Type()), nil)
	assert.Equal(t, []float64{1.5, 2}, []float64{got[0], got[2]})
	assert.True(t, v.Nulls == 2 && math.IsNaN(got[1]) && math.IsNaN(got[3]))
}
