package pages

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/rawbytes"
)

func checkLookup[T int8 | int16](t *testing.T, keys int, scale float32) {
	typ, flip := arrow.PrimitiveTypes.Float32, uint16(keys/2)
	const fill = 3
	decode := func(stored T) float32 { return float32(stored)*scale + 1 }
	all := sequence(keys, func(key int) float32 { return decode(T(uint16(key) ^ flip)) })
	lookup := NewLookup(numbers(typ, all, int(fill^flip), 0).Data(), flip)
	require.NotNil(t, lookup)
	for _, n := range []int{1, 8, 13, 3000} {
		for _, spread := range []int{1, 9, keys} {
			t.Run(fmt.Sprint(keys, scale, n, spread), func(t *testing.T) {
				r := rand.New(rand.NewPCG(uint64(n), uint64(spread)))
				stored := sequence(n, func(int) T { return T(fill + r.IntN(spread) - spread/2) })
				var nulls []int
				for i, v := range stored {
					if v == fill || int(v) == -keys/2 {
						nulls = append(nulls, i)
					}
				}
				want := numbers(typ, sequence(n, func(i int) float32 { return decode(stored[i]) }), nulls...)
				file := write(t, "zstd", typ, rowGroup{n, func(e *Encoder) { e.AddStored(lookup, rawbytes.Of(stored)) }})
				requireSame(t, want, readColumn(t, file))
				stats := file.MetaData().RowGroups[0].Columns[0].MetaData.Statistics
				require.Equal(t, footerStats(t, want), bounds{stats.MinValue, stats.MaxValue, *stats.NullCount})
			})
		}
	}
}

func TestStoredValuesMatchDecodedOnes(t *testing.T) {
	for _, scale := range []float32{0.01, -2} {
		checkLookup[int8](t, 1<<8, scale)
		checkLookup[int16](t, 1<<16, scale)
	}
}

func TestLookupNeedsOrder(t *testing.T) {
	for _, odd := range []float64{-1, math.NaN()} {
		values := sequence(256, func(i int) float64 { return float64(i) })
		values[100] = odd
		require.Nil(t, NewLookup(numbers(arrow.PrimitiveTypes.Float64, values).Data(), 0))
	}
}
