package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

func TestOffsetOfAComplexNumberIsReal(t *testing.T) {
	got, err := numbers[complex128](arrayOf(coded(stored("v", []complex64{1 + 2i}), value.Coding{Scaled: true, Scale: 2, Offset: 10})))
	require.NoError(t, err)
	assert.Equal(t, []complex128{12 + 4i}, got)
}

func TestEveryShortUnpacksByTheFormula(t *testing.T) {
	shorts := make([]int16, 1<<16)
	for i := range shorts {
		shorts[i] = int16(i * 3)
	}
	for _, c := range []value.Coding{{}, {Single: true}, {Unsigned: true}} {
		c.Scaled, c.Scale, c.Offset, c.Missing = true, 0.1, -7, []any{int64(300)}
		a := arrayOf(coded(stored("v", shorts), c))
		for _, part := range []*Array{a, sliced(t, a, ":1000")} { // by table, and without
			for i, got := range all(t, part) {
				x := float64(shorts[i])
				if c.Unsigned {
					x = float64(uint16(shorts[i]))
				}
				want := any(float64(x*0.1) - 7)
				if x == 300 {
					want = nil
				} else if c.Single {
					want = float64(float32(want.(float64)))
				}
				if got != want {
					t.Fatalf("%+v: %v gave %v, not %v", c, x, got, want)
				}
			}
		}
	}
}

// BenchmarkUnpack decodes int16s of which a quarter, in stretches, are fills.
func BenchmarkUnpack(b *testing.B) {
	values := make([]int16, 1<<16)
	for i := range values {
		if values[i] = int16(i % 3000); i%411 < 103 {
			values[i] = -999
		}
	}
	a := arrayOf(coded(stored("v", values), value.Coding{Missing: []any{int64(-999)}, Scaled: true, Single: true, Scale: 0.01})).compiled()
	var v value.Values
	copy(a.decoder.Prepare(&v, a.Len(), 2, storage.Layout{}).Data, rawbytes.Of(values))
	b.SetBytes(2 * a.Len())
	for b.Loop() {
		a.decoder.Prepare(&v, a.Len(), 2, storage.Layout{})
		if err := a.decoder.Decode(&v); err != nil {
			b.Fatal(err)
		}
	}
}
