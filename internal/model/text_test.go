package model

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

func TestText(t *testing.T) {
	v := texts("v", "ab\x00x"+"\xb0C  "+"é  "+"    ", 4, Dim{Len: 4})
	assert.Equal(t, []any{"ab", "°C  ", "é  ", "    "}, all(t, arrayOf(v)))
	v.TrimBlanks = true
	assert.Equal(t, []any{"ab", "°C", "é", ""}, all(t, arrayOf(v)))

	wide := stored("v", []uint32{'東', 0x1D6FC, 0xD800, 0}, Dim{Len: 2})
	wide.Kind, wide.Width = value.Text, 2
	assert.Equal(t, []any{"東𝛼", "\uFFFD"}, all(t, arrayOf(wide)))
	assert.Equal(t, []any{"", ""}, all(t, arrayOf(texts("v", "", 0, Dim{Len: 2}))))
}

func TestNumerals(t *testing.T) {
	numerals := func(all string, result *datatype.Type) *Array {
		v := coded(texts("v", all, 6, Dim{Len: int64(len(all) / 6)}), value.Coding{Missing: []any{"*"}})
		v.Kind, v.Type, v.Decimals = value.Numeral, result, 2
		return arrayOf(v)
	}
	assert.Equal(t, []any{1.5, 1.25, 150., 0.015, -12., nil, nil, "NaN"},
		all(t, numerals("   1.5"+"125   "+"1.5D+2"+" 1.5-2"+"-12E2 "+"      "+"  *   "+"   NaN", datatype.Float64)))
	assert.Equal(t, []any{7., -12., nil}, all(t, numerals("    +7"+"-12   "+"*     ", datatype.Int64)))
	for _, bad := range []string{"   1.5", "12 34 "} {
		assert.ErrorIs(t, numerals(bad, datatype.Int64).Read(t.Context(), new(value.Values), 0, 1), errkind.ErrMalformed)
	}
	assert.ErrorContains(t, numerals(" 1.5x ", datatype.Float64).Read(t.Context(), new(value.Values), 0, 1), `"1.5x" is not a valid float64`)
}
