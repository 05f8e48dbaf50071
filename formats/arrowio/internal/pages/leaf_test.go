package pages

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/stretchr/testify/require"
)

// patterns make the values that lead to each encoding, and to its edges.
var patterns = map[string]func(r *rand.Rand, i int) uint64{
	"noise":    func(r *rand.Rand, _ int) uint64 { return r.Uint64() },
	"constant": func(*rand.Rand, int) uint64 { return 3 },
	"few":      func(r *rand.Rand, _ int) uint64 { return r.Uint64N(5) * 0x0123456789abcdef },
	"many":     func(r *rand.Rand, _ int) uint64 { return r.Uint64N(700) * 0x0123456789abcdef },
	"runs":     func(r *rand.Rand, i int) uint64 { return uint64(i/37) + r.Uint64N(100)/99 },
	"counter":  func(_ *rand.Rand, i int) uint64 { return uint64(i) },
	"descent":  func(r *rand.Rand, i int) uint64 { return -uint64(i)*1000 + r.Uint64N(30000) },
	"wrap32":   func(_ *rand.Rand, i int) uint64 { return math.MaxInt32 - 70 + uint64(i) },
	"wrap64":   func(_ *rand.Rand, i int) uint64 { return math.MaxInt64 - 70 + uint64(i) },
}

// nullRows picks none, scattered rows, runs of rows or all.
func nullRows(r *rand.Rand, n int) (rows []int) {
	kind, in := r.IntN(7), false
	for i := range n {
		if r.IntN(40) == 0 {
			in = !in
		}
		if kind == 3 || kind == 4 && r.IntN(3) == 0 || kind >= 5 && in {
			rows = append(rows, i)
		}
	}
	return rows
}

func checkNumbers[T physical | int8 | uint8 | int16 | uint16](t *testing.T, typ arrow.DataType) {
	for _, n := range []int{1, 7, 8, 9, 129, 130, 161, 257, 3000} {
		for name, pattern := range patterns {
			t.Run(fmt.Sprint(typ, "/", name, "/", n), func(t *testing.T) {
				r := rand.New(rand.NewPCG(uint64(n*len(name)), uint64(typ.ID())))
				roundTrip(t, numbers(typ, sequence(n, func(i int) T { return T(pattern(r, i)) }), nullRows(r, n)...))
			})
		}
	}
}

func TestNumbersRoundTrip(t *testing.T) {
	p := arrow.PrimitiveTypes
	checkNumbers[int8](t, p.Int8)
	checkNumbers[uint8](t, p.Uint8)
	checkNumbers[int16](t, p.Int16)
	checkNumbers[uint16](t, p.Uint16)
	checkNumbers[int32](t, p.Int32)
	checkNumbers[uint32](t, p.Uint32)
	checkNumbers[int64](t, p.Int64)
	checkNumbers[uint64](t, p.Uint64)
	checkNumbers[float32](t, p.Float32)
	checkNumbers[float64](t, p.Float64)
}

func TestEncodingsOverSeveralPages(t *testing.T) {
	const n = pageBytes + 12345
	for name, want := range map[string]parquet.Encoding{
		"noise":   parquet.Encodings.Plain,
		"many":    parquet.Encodings.RLEDict,
		"counter": parquet.Encodings.DeltaBinaryPacked,
		"descent": parquet.Encodings.DeltaBinaryPacked,
	} {
		r := rand.New(rand.NewPCG(2, 2))
		a := numbers(arrow.PrimitiveTypes.Int64, sequence(n, func(i int) uint64 { return patterns[name](r, i) }), 0, 5, n-1)
		file := write(t, "zstd", a.DataType(), whole(a))
		require.True(t, array.Equal(a, readColumn(t, file)), name)
		require.Equal(t, want, firstChunk(t, file).Encodings()[0], name)
		pages := file.MetaData().RowGroups[0].Columns[0].MetaData.EncodingStats
		require.Greater(t, pages[len(pages)-1].Count, int32(1), name)
	}
}

func TestDictionaryKeepsSignedZeros(t *testing.T) {
	zeros := sequence(64, func(i int) float32 { return float32(math.Copysign(0, float64(i%2)-0.5)) })
	require.True(t, roundTrip(t, numbers(arrow.PrimitiveTypes.Float32, zeros)).HasDictionaryPage())
}

// appendRandom adds a value of any of the types that are written.
func appendRandom(r *rand.Rand, b array.Builder, distinct int) {
	if _, fixed := b.(*array.FixedSizeListBuilder); !fixed && r.IntN(6) == 0 {
		b.AppendNull()
		return
	}
	switch b := b.(type) {
	case *array.BooleanBuilder:
		b.Append(r.IntN(2) == 0)
	case *array.Int16Builder:
		b.Append(int16(r.IntN(distinct)))
	case *array.StringBuilder:
		b.Append(fmt.Sprint(r.IntN(distinct))[1:])
	case *array.StructBuilder:
		b.Append(true)
		for i := range b.NumField() {
			appendRandom(r, b.FieldBuilder(i), distinct)
		}
	case *array.ListBuilder:
		b.Append(true)
		for range r.IntN(4) {
			appendRandom(r, b.ValueBuilder(), distinct)
		}
	case *array.FixedSizeListBuilder:
		b.Append(true)
		for range b.Type().(*arrow.FixedSizeListType).Len() {
			appendRandom(r, b.ValueBuilder(), distinct)
		}
	}
}

func TestTextAndNestedRoundTrip(t *testing.T) {
	number, text, flag := arrow.PrimitiveTypes.Int16, arrow.BinaryTypes.String, arrow.FixedWidthTypes.Boolean
	record := arrow.StructOf(arrow.Field{Name: "a", Type: number, Nullable: true}, arrow.Field{Name: "b", Type: text, Nullable: true})
	for _, typ := range []arrow.DataType{
		flag, text, record, arrow.ListOf(number), arrow.ListOf(text), arrow.ListOf(record), arrow.ListOf(arrow.ListOf(flag)),
		arrow.FixedSizeListOf(3, flag), arrow.FixedSizeListOf(2, arrow.FixedSizeListOf(3, number)), arrow.FixedSizeListOf(2, record),
	} {
		for _, size := range []struct{ rows, distinct int }{{3, 10}, {1000, 30}, {1000, 1e9}, {12_000, 1e9}} {
			t.Run(fmt.Sprint(typ, size), func(t *testing.T) {
				r, b := rand.New(rand.NewPCG(3, 3)), array.NewBuilder(memory.DefaultAllocator, typ)
				for range size.rows {
					appendRandom(r, b, size.distinct)
				}
				roundTrip(t, b.NewArray())
			})
		}
	}
}
