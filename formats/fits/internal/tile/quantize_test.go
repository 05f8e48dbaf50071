package tile

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

func TestALossyNullThatOvershootsWrapsAsInOtherReaders(t *testing.T) {
	const null = math.MinInt32 + 1
	m := &Image{Codec: Codec{Name: HCompress}, Blank: Number{Exists: true}}
	stored, pixels := []int64{null + 10, null - 2}, make([]float64, 2)
	err := m.dequantize(new(workspace), samples{datatype.Float64, rawbytes.Of(pixels)}, samples{datatype.Int64, rawbytes.Of(stored)},
		&numbers{scale: 1, zero: -null, blank: null}, 0)
	require.NoError(t, err)
	assert.Equal(t, []float64{10, 1<<32 - 2}, pixels)
}
