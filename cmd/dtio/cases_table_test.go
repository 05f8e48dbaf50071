package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

// A table is an Arrow stream as Arrow's own reader gives it.
type table struct {
	schema  *arrow.Schema
	records []arrow.Record
}

func readTable(t *testing.T, stream []byte) table {
	r, err := ipc.NewReader(bytes.NewReader(stream), ipc.WithAllocator(memory.NewGoAllocator()))
	require.NoError(t, err)
	tab := table{schema: r.Schema()}
	for r.Next() {
		r.Record().Retain()
		tab.records = append(tab.records, r.Record())
	}
	require.NoError(t, r.Err())
	return tab
}

func (tab table) column(i int) (rows []any) {
	for _, record := range tab.records {
		for row := range int(record.NumRows()) {
			rows = append(rows, plainValue(record.Column(i), row))
		}
	}
	return rows
}

func plainValue(a arrow.Array, i int) any {
	if a.IsNull(i) {
		return nil
	}
	switch a := a.(type) {
	case *array.Timestamp:
		return a.Value(i).ToTime(a.DataType().(*arrow.TimestampType).Unit)
	case *array.Date32:
		return a.Value(i).ToTime()
	case *array.Float16:
		return halfValue(a.Value(i).Uint16())
	case *array.Float32:
		return a.Value(i)
	case *array.Float64:
		return a.Value(i)
	case *array.Int8:
		return a.Value(i)
	case *array.Uint8:
		return a.Value(i)
	case *array.Struct:
		fields := map[string]any{}
		for j, f := range a.DataType().(*arrow.StructType).Fields() {
			fields[f.Name] = plainValue(a.Field(j), i)
		}
		return fields
	case array.ListLike:
		items := []any{}
		for j, end := a.ValueOffsets(i); j < end; j++ {
			items = append(items, plainValue(a.ListValues(), int(j)))
		}
		return items
	}
	return a.GetOneForMarshal(i)
}

func (c fileCase) checkTable(t *testing.T, tab table) {
	last := tab.schema.NumFields() - 1
	rows := tab.column(last)
	values := flatten(rows)
	if c.Values != nil {
		c.checkValues(t, rows)
	}
	if c.Decoded != nil {
		c.checkSummary(t, summarise(values))
	}
	if c.Times != nil {
		values = slices.DeleteFunc(values, func(v any) bool { return v == nil })
		assertSame(t, []any{c.Times[0], c.Times[1]}, []any{values[0], values[len(values)-1]}, 0)
	}
	for name, want := range c.Coords {
		at := tab.schema.FieldIndices(name)
		require.Len(t, at, 1, "column %s of %s", name, tab.schema)
		column := tab.column(at[0])
		assertSame(t, want, []any{column[0], column[len(column)-1]}, 0)
	}
	if c.Units != "" {
		units, _ := tab.schema.Field(last).Metadata.GetValue("units")
		assert.Equal(t, c.Units, units)
	}
}

func (c fileCase) checkValues(t *testing.T, rows []any) {
	want, got, count := c.Values, rows, int64(1)
	if c.Dtype != "list" { // a case nests an array's dimensions, where a table has rows
		want, got = flatten(want), flatten(got)
	}
	for _, n := range c.Shape {
		count *= n
	}
	require.Len(t, got, int(count))
	assertSame(t, want, got[:len(want)], 0)
}

func flatten(nested []any) (flat []any) {
	for _, v := range nested {
		if inner, ok := v.([]any); ok {
			flat = append(flat, flatten(inner)...)
		} else {
			flat = append(flat, v)
		}
	}
	return flat
}

// summarise is a slow and plain twin of dtio stats.
func summarise(values []any) decodedCase {
	s := decodedCase{Nans: new(int64)}
	var least, most *big.Float
	var sum float64
	for _, v := range values {
		if v == nil {
			s.Nulls++
			continue
		}
		s.Count++
		switch v.(type) {
		case time.Time, string, bool, map[string]any:
			continue
		}
		x := exactly(v)
		if x == nil {
			*s.Nans++
			continue
		}
		if least == nil || x.Cmp(least) < 0 {
			least, s.Min = x, v
		}
		if most == nil || x.Cmp(most) > 0 {
			most, s.Max = x, v
		}
		f, _ := x.Float64()
		sum += f
	}
	if least != nil {
		s.Mean = sum / float64(s.Count-*s.Nans)
	}
	return s
}

// exactly returns a number in any of its spellings, or nil for a NaN.
func exactly(v any) *big.Float {
	var f float64
	switch v := v.(type) {
	case float32:
		f = float64(v)
	case float64:
		f = v
	default:
		if n, ok := new(big.Int).SetString(fmt.Sprint(v), 10); ok {
			return new(big.Float).SetInt(n)
		}
		var err error
		if f, err = strconv.ParseFloat(fmt.Sprint(v), 64); err != nil {
			panic(err)
		}
	}
	if math.IsNaN(f) {
		return nil
	}
	return big.NewFloat(f)
}

// assertSame compares a value from a case with one from dtio. The tolerance
// applies unless both are integers.
func assertSame(t *testing.T, want, got any, tolerance float64) {
	t.Helper()
	switch g := got.(type) {
	case nil, bool:
		assert.Equal(t, want, got)
	case string:
		assert.Equal(t, fmt.Sprint(want), got)
	case time.Time:
		assert.WithinDuration(t, shared.Time(t, fmt.Sprint(want)), g, time.Millisecond)
	case []any:
		require.Len(t, want, len(g))
		for i, w := range want.([]any) {
			assertSame(t, w, g[i], tolerance)
		}
	case map[string]any:
		require.Len(t, want, len(g))
		for name, w := range want.(map[string]any) {
			assertSame(t, flatten([]any{w}), flatten([]any{g[name]}), tolerance) // a case may give a field's cell flat
		}
	default:
		require.NotNil(t, want, "got %v", got)
		assertSameNumber(t, want, got, tolerance)
	}
}

func assertSameNumber(t *testing.T, want, got any, tolerance float64) {
	t.Helper()
	w, g := exactly(want), exactly(got)
	if w == nil || g == nil {
		assert.True(t, w == nil && g == nil, "want %v, got %v", want, got)
		return
	}
	wf, _ := w.Float64()
	gf, _ := g.Float64()
	switch got.(type) {
	case half:
		tolerance = max(tolerance, math.Abs(wf)/2048)
	case float32:
		wf = float64(float32(wf))
	case float64:
	default:
		if !strings.ContainsAny(fmt.Sprint(want, got), ".e") {
			assert.Zero(t, w.Cmp(g), "want %v, got %v", want, got)
			return
		}
	}
	assert.True(t, wf == gf || math.Abs(wf-gf) <= tolerance, "want %v, got %v", want, got)
}

// A half is the value of a float16.
type half float64

func halfValue(bits uint16) half {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return half(sign * math.Ldexp(fraction, -24))
	case exponent < 31:
		return half(sign * math.Ldexp(1024+fraction, exponent-25))
	case fraction == 0:
		return half(math.Inf(int(sign)))
	}
	return half(math.NaN())
}

// storedValue decodes one little-endian value of a numpy kind.
func storedValue(kind byte, b []byte) any {
	bits, unused := binary.LittleEndian.Uint64(append(slices.Clone(b), make([]byte, 7)...)), 64-8*len(b)
	switch {
	case kind == 'b':
		return bits == 1
	case kind == 'u':
		return bits
	case kind == 'i':
		return int64(bits<<unused) >> unused
	case len(b) == 2:
		return halfValue(uint16(bits))
	case len(b) == 4:
		return math.Float32frombits(uint32(bits))
	}
	return math.Float64frombits(bits)
}
