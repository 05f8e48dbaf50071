package model

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/value"
)

func TestTypeOfPackedValues(t *testing.T) {
	single, double := value.Coding{Scaled: true, Scale: 2, Single: true}, value.Coding{Scaled: true, Scale: 2}
	identity := value.Coding{Scaled: true, Scale: 1, Single: true}
	for _, c := range []struct {
		v    *Variable
		want string
	}{
		{coded(stored("v", []int16{1}), single), "float32"},
		{coded(stored("v", []int16{1}), double), "float64"},
		{coded(stored("v", []int32{1}), single), "float64"},
		{coded(stored("v", []float32{1}), single), "float64"},
		{coded(stored("v", []int8{1}), identity), "float32"},
		{coded(stored("v", []float32{1}), identity), "float32"},
		{coded(stored("v", []int64{1}), identity), "int64"},
		{coded(stored("v", []uint8{1}), value.Coding{FlipSign: true}), "int8"},
		{coded(stored("v", []complex64{1}), double), "complex128"},
	} {
		assert.Equal(t, c.want, arrayOf(c.v).Type().String())
		assert.Equal(t, c.v.Type, arrayOf(c.v).Raw().Type().Number)
	}
}

func TestBoolsOfEveryKind(t *testing.T) {
	rows := []Dim{{Len: 2}}
	assert.Equal(t, []any{1., 0., nil}, all(t, arrayOf(&Variable{Kind: value.Logical, Dims: []Dim{{Len: 3}}, Source: sourceOf([]byte("TF\x00"))})))
	assert.Equal(t, []any{0., 1.}, all(t, arrayOf(&Variable{Type: datatype.Bool, Dims: rows, Source: sourceOf([]byte{0, 7})})))
	bits := arrayOf(&Variable{Kind: value.Bits, Width: 9, Dims: rows, Source: sourceOf([]byte{0xA0, 0xFF, 0x01, 0x7F})})
	assert.Equal(t, "bool[9]", bits.Type().String())
	assert.Equal(t, []any{1., 0., 1., 0., 0., 0., 0., 0., 1., 0., 0., 0., 0., 0., 0., 0., 1., 0.}, all(t, bits))
}

func TestLongChangesSizeOnTheWay(t *testing.T) {
	v := stored("v", []int32{-1, 2, -3})
	v.Type = datatype.Long
	assert.Equal(t, []any{-3., -1.}, all(t, sliced(t, arrayOf(v), "::-2")))
}
