package model

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/internal/value"
)

func TestFillsAndRangesNeverWrap(t *testing.T) {
	shorts := []int16{-32768, -1, 0, 1, 2, 32767}
	for name, c := range map[string]struct {
		coding value.Coding
		want   []any
	}{
		"fills out of reach": {value.Coding{Missing: []any{1e20, int64(65535), 0.5, math.NaN(), uint64(1 << 63)}}, []any{-32768., -1., 0., 1., 2., 32767.}},
		"whole float fill":   {value.Coding{Missing: []any{-1.0, uint64(2)}}, []any{-32768., nil, 0., 1., nil, 32767.}},
		"fractional range":   {value.Coding{Min: -0.5, Max: 1.5}, []any{nil, nil, 0., 1., nil, nil}},
		"positive fraction":  {value.Coding{Min: 0.5}, []any{nil, nil, nil, 1., 2., 32767.}},
		"negative fraction":  {value.Coding{Max: -0.5}, []any{-32768., -1., nil, nil, nil, nil}},
		"range beyond":       {value.Coding{Min: int64(-70000), Max: math.Inf(1)}, []any{-32768., -1., 0., 1., 2., 32767.}},
		"minimum above all":  {value.Coding{Min: int64(32768)}, make([]any, 6)},
		"maximum below all":  {value.Coding{Max: -32768.5}, make([]any, 6)},
		"unsigned":           {value.Coding{Unsigned: true, Missing: []any{uint64(65535)}, Min: int64(1)}, []any{32768., nil, nil, 1., 2., 32767.}},
		"flipped":            {value.Coding{FlipSign: true, Missing: []any{int64(0)}}, []any{0., 32767., nil, 32769., 32770., 65535.}},
		"unpacked range":     {value.Coding{Scaled: true, Scale: -2, ScaledMin: -2., ScaledMax: 2.}, []any{nil, 2., 0., -2., nil, nil}},
		"many fills":         {value.Coding{Missing: []any{9., 8., 7., 6., 5., 4., 3., 2., 0.}}, []any{-32768., -1., nil, 1., nil, 32767.}},
	} {
		assert.Equal(t, c.want, all(t, arrayOf(coded(stored("v", shorts), c.coding))), name)
	}
}

func TestWideFillsAreComparedExactly(t *testing.T) {
	v := coded(stored("v", []uint64{math.MaxUint64, math.MaxUint64 - 1, 0}), value.Coding{Missing: []any{uint64(math.MaxUint64 - 1), 0x1p64}})
	assert.Equal(t, []any{0x1p64, nil, 0.}, all(t, arrayOf(v)))
}

func TestFloatFills(t *testing.T) {
	floats := []float32{0.1, float32(math.NaN()), float32(math.Inf(1)), float32(math.Copysign(0, -1))}
	tenth, inf := float64(floats[0]), math.Inf(1)
	for name, c := range map[string]struct {
		coding value.Coding
		want   []any
	}{
		"rounded to the type": {value.Coding{Missing: []any{0.1}}, []any{nil, "NaN", inf, 0.}},
		"NaN where declared":  {value.Coding{Missing: []any{math.NaN()}}, []any{tenth, nil, inf, 0.}},
		"either zero":         {value.Coding{Missing: []any{int64(0)}}, []any{tenth, "NaN", inf, nil}},
		"too large for it":    {value.Coding{Missing: []any{1e300}}, []any{tenth, "NaN", inf, 0.}},
		"NaN is in any range": {value.Coding{Min: 0.1, Max: 0.1}, []any{tenth, "NaN", nil, nil}},
		"a huge bound":        {value.Coding{Max: 1e300}, []any{tenth, "NaN", nil, 0.}},
	} {
		assert.Equal(t, c.want, all(t, arrayOf(coded(stored("v", floats), c.coding))), name)
	}
}

func TestEveryPositionOfANull(t *testing.T) {
	for _, n := range []int{1, 7, 8, 9, 63, 64, 65, 139} {
		for at := range n {
			values, want := make([]int16, n), make([]any, n)
			for i := range values {
				want[i] = 0.
			}
			values[at], want[at] = -9, nil
			if !assert.Equal(t, want, all(t, arrayOf(coded(stored("v", values), value.Coding{Missing: []any{int64(-9)}})))) {
				return
			}
		}
	}
}
