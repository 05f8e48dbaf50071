package model

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
)

func bin(t *testing.T, rep datatype.Rep, s Selection, vars ...*Variable) (string, error) {
	var out bytes.Buffer
	err := WriteBin(t.Context(), &out, selected(t, datasetOf(vars...), s), rep)
	return out.String(), err
}

func TestBinPacksRecords(t *testing.T) {
	table := &Variable{Kind: Struct, Width: 10, Dims: []Dim{{Len: 2}}, Source: sourceOf([]byte("ab.cdE.fG." + "hi.j\x00K.lM.")), Fields: []*Variable{
		{Name: "n", Type: datatype.Int16, Rep: datatype.External32},
		{Name: "s", Offset: 3, Kind: Text, Type: datatype.Char, Width: 2},
		{Name: "in", Offset: 4, Kind: Struct, Width: 3, Dims: []Dim{{Len: 2}}, Fields: []*Variable{{Name: "b", Offset: 1, Type: datatype.Uint8}}},
	}}
	got, err := bin(t, datatype.LittleEndian, Selection{}, table)
	require.NoError(t, err)
	assert.Equal(t, "bacdEG"+"ihj\x00KM", got)
	got, err = bin(t, datatype.External32, Selection{Columns: []string{"s", "n"}, Slice: "::-1"}, table)
	require.NoError(t, err)
	assert.Equal(t, "j\x00hi"+"cdab", got)
}

func TestBinAndNulls(t *testing.T) {
	fill := Coding{Missing: []any{int64(9)}}
	got, err := bin(t, datatype.External32, Selection{}, coded(stored("v", []float32{9, 2}), fill))
	require.NoError(t, err)
	assert.Equal(t, "\x7f\xc0\x00\x00\x40\x00\x00\x00", got)

	integers := coded(stored("v", []int8{9, 2}), fill)
	_, err = bin(t, datatype.External32, Selection{}, integers)
	assert.ErrorIs(t, err, ErrValue)
	got, err = bin(t, datatype.External32, Selection{Raw: true}, integers)
	require.NoError(t, err)
	assert.Equal(t, "\x09\x02", got)

	_, err = bin(t, datatype.External32, Selection{}, lists(Variable{Type: datatype.Int8}, "a", 1, 0).v)
	assert.ErrorIs(t, err, ErrValue)
}
