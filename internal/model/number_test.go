package model

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/datatype"
)

// converts reports whether x can be read as a D.
func converts[D, S any](x S) bool {
	_, err := numbers[D](arrayOf(stored("v", []S{x})))
	return err == nil
}

func TestConversionsAreExactOrRefused(t *testing.T) {
	for i, ok := range []bool{
		converts[int8](int64(-128)), converts[uint8](255.), converts[float32](int32(1 << 24)), converts[float32](0.1),
		converts[int64](-0x1p63), converts[uint64](0x1p63), converts[float64](uint64(1 << 63)), converts[float64](int64(math.MinInt64)),
		converts[float32](math.Inf(1)), converts[float32](math.NaN()), converts[int16](true), converts[complex64](int8(1)),
	} {
		assert.True(t, ok, "case %d", i)
	}
	for i, ok := range []bool{
		converts[int8](int64(128)), converts[uint64](int8(-1)), converts[int64](uint64(1 << 63)), converts[uint8](-1.),
		converts[int32](0.5), converts[int64](math.NaN()), converts[int64](0x1p63), converts[uint64](0x1p64),
		converts[float32](int32(1<<24 + 1)), converts[float64](int64(math.MaxInt64)), converts[float64](uint64(math.MaxUint64)),
		converts[float32](1e300), converts[float64](complex64(1)), converts[bool](int8(1)), converts[complex64](1e300i),
	} {
		assert.False(t, ok, "case %d", i)
	}
}

func TestHalves(t *testing.T) {
	v := stored("v", []uint16{0x3C00, 0xC100, 0x0001, 0x7BFF, 0xFC00, 0x7E00})
	v.Type = datatype.Float16
	assert.Equal(t, []any{1., -2.5, 0x1p-24, 65504., math.Inf(-1), "NaN"}, all(t, arrayOf(v)))
	got, err := numbers[float32](sliced(t, arrayOf(v), ":2"))
	assert.NoError(t, err)
	assert.Equal(t, []float32{1, -2.5}, got)
}
