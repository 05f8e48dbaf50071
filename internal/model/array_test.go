package model

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

func sourceOf(b []byte) *storage.Source { return storage.NewSource(bytes.NewReader(b), int64(len(b))) }

// stored returns a big-endian variable, 1-D unless dims say otherwise.
func stored[T any](name string, values []T, dims ...Dim) *Variable {
	basic, err := datatype.Of[T]()
	if err != nil {
		panic(err)
	}
	data, _ := binary.Append(nil, binary.BigEndian, values)
	if dims == nil {
		dims = []Dim{{Name: name, Len: int64(len(values))}}
	}
	return &Variable{Name: name, Dims: dims, Type: basic, Rep: datatype.External32, Source: sourceOf(data)}
}

func texts(name, all string, width int64, dims ...Dim) *Variable {
	return &Variable{Name: name, Dims: dims, Kind: value.Text, Type: datatype.Char, Width: width, Source: sourceOf([]byte(all))}
}

func coded(v *Variable, c value.Coding) *Variable {
	v.Coding = func(value.Attrs) value.Coding { return c }
	return v
}

func withAttrs(v *Variable, pairs ...string) *Variable {
	for i := 0; i < len(pairs); i += 2 {
		v.Attrs = append(v.Attrs, value.Attr{Name: pairs[i], Value: pairs[i+1]})
	}
	return v
}

func counting(n int) []int32 {
	values := make([]int32, n)
	for i := range values {
		values[i] = int32(i)
	}
	return values
}

func datasetOf(vars ...*Variable) *Dataset {
	return NewDataset(Header{Name: "test.nc", Vars: vars, Coordinates: true})
}

// arrayOf returns the first of vars.
func arrayOf(vars ...*Variable) *Array { return datasetOf(vars...).Arrays()[0] }

// list returns values as Go values: numbers as float64, and nulls as nil.
func list(t *value.Type, v *value.Values) []any {
	var numbers []float64
	if value.IsReal(t.Number) {
		numbers = v.Float64s(t, nil)
	}
	values := make([]any, v.Len)
	for i := range values {
		switch {
		case v.IsNull(i):
		case t.Kind == value.Text:
			values[i] = string(v.Bytes(i))
		case t.Kind == value.List:
			values[i] = list(t.Item, &v.Children[0])[v.Offsets[i]:v.Offsets[i+1]]
		case math.IsNaN(numbers[i]):
			values[i] = "NaN"
		default:
			values[i] = numbers[i]
		}
	}
	return values
}

func all(t require.TestingT, a *Array) []any {
	var v value.Values
	require.NoError(t, a.Read(context.Background(), &v, 0, a.Len()))
	return list(a.Type(), &v)
}

func numbers[T any](a *Array) ([]T, error) {
	basic, _ := datatype.Of[T]()
	values := make([]T, a.Count())
	return values, a.ReadNumbers(context.Background(), rawbytes.Of(values), basic, nil)
}

func sliced(t require.TestingT, a *Array, text string) *Array {
	a, err := a.Slice(text)
	require.NoError(t, err)
	return a
}

func TestSizesThatOverflowAreRefused(t *testing.T) {
	for name, v := range map[string]*Variable{
		"elements": stored("v", []int32{1}, Dim{Len: 1 << 40}, Dim{Len: 1 << 40}),
		"if empty": stored("v", []int32{1}, Dim{Len: 0}, Dim{Len: 1 << 40}, Dim{Len: 1 << 40}),
		"negative": stored("v", []int32{1}, Dim{Len: -1}),
		"stride":   {Dims: []Dim{{Len: 4}}, Strides: []int64{1 << 62}, Type: datatype.Int8},
		"offset":   {Offset: math.MaxInt64, Type: datatype.Int8},
		"width":    {Kind: value.Text, Type: datatype.Uint32, Width: 1<<62 + 1},
	} {
		a := arrayOf(v)
		assert.ErrorIs(t, a.Err(), errkind.ErrMalformed, name)
		assert.ErrorIs(t, a.Read(t.Context(), new(value.Values), 0, 0), errkind.ErrMalformed, name)
	}
}

func TestFieldsHaveTheRowsAndThenTheirCells(t *testing.T) {
	inner := &Variable{Name: "inner", Kind: value.Struct, Width: 8, Offset: 4, Dims: []Dim{{Len: 2}}, Fields: []*Variable{
		{Name: "b", Offset: 4, Type: datatype.Int32, Rep: datatype.External32},
	}}
	table := &Variable{Name: "t", Kind: value.Struct, Width: 20, Dims: []Dim{{Len: 3}}, Source: stored("", counting(15)).Source,
		Fields: []*Variable{inner, stored("own", []int8{7, 8, 9}, []Dim{}...)}}
	rows := sliced(t, arrayOf(table), "::-2")

	f, err := rows.Field("inner")
	require.NoError(t, err)
	b, err := f.Field("b")
	require.NoError(t, err)
	assert.Equal(t, []Dim{{Name: "dim_0", Len: 2}, {Name: "dim_1", Len: 2}}, b.Dims())
	assert.Equal(t, []any{12., 14., 2., 4.}, all(t, b))

	var v value.Values
	require.NoError(t, rows.Read(t.Context(), &v, 1, 1))
	assert.Equal(t, []int32{2, 4}, rawbytes.As[int32](v.Children[0].Children[0].Data))
	assert.Equal(t, []byte{7}, v.Children[1].Data)
	assert.Equal(t, "struct[2]", rows.Type().Fields[0].Type.String())

	_, err = rows.Field("iner")
	assert.ErrorIs(t, err, errkind.ErrNotFound)
	assert.EqualError(t, err, `test.nc: variable "t": there is no column "iner" (did you mean "inner"?); the columns are inner, own`)
}

func TestStoredNullsFollowTheSlice(t *testing.T) {
	v := stored("v", []float32{1, 2, 3, 4})
	block := storage.Block{Data: rawbytes.Of([]float32{1, 2, 3, 4}), Valid: []byte{1, 0, 1, 1}}
	v.Storage, v.Rep = &storage.Memory{Block: block, Shape: []int64{4}, Size: 4}, datatype.Native
	assert.Equal(t, []any{4., 3., nil}, all(t, sliced(t, arrayOf(v), ":0:-1")))
}

type closeCounter struct {
	io.ReaderAt
	closed int
}

func (c *closeCounter) Close() error { c.closed++; return nil }

func TestLazySourceOpensOnceAndClosesWithTheDataset(t *testing.T) {
	member, opened := &closeCounter{ReaderAt: bytes.NewReader([]byte{1, 2})}, 0
	v := &Variable{Dims: []Dim{{Len: 2}}, Type: datatype.Int8}
	v.Source = storage.LazySource(2, func(context.Context) (io.ReaderAt, error) {
		if opened++; opened == 1 {
			return nil, errors.New("not yet")
		}
		return member, nil
	})
	a := arrayOf(v)
	require.NoError(t, a.Check())
	assert.Zero(t, opened)
	assert.ErrorContains(t, a.Read(t.Context(), new(value.Values), 0, 2), "not yet")
	assert.Equal(t, []any{1., 2.}, all(t, a))
	assert.Equal(t, []any{2.}, all(t, sliced(t, a, "1")))

	require.NoError(t, a.ds.Close())
	require.NoError(t, a.ds.Close())
	assert.Equal(t, [2]int{2, 1}, [2]int{opened, member.closed})
	assert.ErrorIs(t, a.Read(t.Context(), new(value.Values), 0, 2), fs.ErrClosed)
}
