package cell

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAttr(t *testing.T) {
	for want, value := range map[string]any{
		"":                     nil,
		"degree_C":             "degree_C",
		"one":                  []string{"one"},
		`["a","b\"c"]`:         []string{"a", `b"c`},
		"0.01":                 []float32{0.01},
		"[-1.5,1e+20]":         []float64{-1.5, 1e20},
		"18446744073709551615": []uint64{1<<64 - 1},
		"[0,255]":              []uint8{0, 255},
		"true":                 []bool{true},
		"[1,-2]":               []complex128{1 - 2i},
		"[]":                   []int16{},
	} {
		require.Equal(t, want, Attr(value))
	}
}
