package records_test

import (
	"bytes"
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/value"
)

func bin(v *model.Variable, rep datatype.Rep, opts ...formats.Option) (string, error) {
	data, err := formattest.Convert(formattest.Dataset(v), func(ctx context.Context, w io.Writer, t *formats.Table) error {
		return formats.WriteBin(ctx, w, t, rep)
	}, opts...)
	return string(data), err
}

func sourceOf(data string) *storage.Source {
	return storage.NewSource(bytes.NewReader([]byte(data)), int64(len(data)))
}

func TestBinPacksRecords(t *testing.T) {
	inner := []*model.Variable{{Name: "b", Offset: 1, Type: datatype.Uint8}}
	table := &model.Variable{Kind: value.Struct, Width: 10, Dims: []model.Dim{{Len: 2}}, Source: sourceOf("ab.cdE.fG." + "hi.j\x00K.lM."), Fields: []*model.Variable{
		{Name: "n", Type: datatype.Int16, Rep: datatype.External32},
		{Name: "s", Offset: 3, Kind: value.Text, Type: datatype.Char, Width: 2},
		{Name: "in", Offset: 4, Kind: value.Struct, Width: 3, Dims: []model.Dim{{Len: 2}}, Fields: inner},
	}}
	got, err := bin(table, datatype.LittleEndian)
	require.NoError(t, err)
	assert.Equal(t, "bacdEG"+"ihj\x00KM", got)
	got, err = bin(table, datatype.External32, formats.WithColumns("s", "n"), formats.WithSlice("::-1"))
	require.NoError(t, err)
	assert.Equal(t, "j\x00hi"+"cdab", got)
}

func TestBinPadsStringsToTheLongest(t *testing.T) {
	item := &model.Variable{Kind: value.Text, Type: datatype.Char, Source: sourceOf("abcd")}
	texts := &model.Variable{
		Kind: value.List, Type: datatype.Int32, Rep: datatype.LittleEndian, Dims: []model.Dim{{Len: 2}}, Item: item, HeapSize: 4,
		Source: sourceOf("\x01\x00\x00\x00\x00\x00\x00\x00" + "\x03\x00\x00\x00\x01\x00\x00\x00"),
	}
	got, err := bin(texts, datatype.External32)
	require.NoError(t, err)
	assert.Equal(t, "a\x00\x00bcd", got)
}

func TestBinAndNulls(t *testing.T) {
	got, err := bin(formattest.Numbers("v", datatype.Float32, []float32{9, 2}, 0), datatype.External32)
	require.NoError(t, err)
	assert.Equal(t, "\x7f\xc0\x00\x00\x40\x00\x00\x00", got)

	integers := formattest.Numbers("v", datatype.Int8, []int8{9, 2})
	integers.Coding = func(value.Attrs) value.Coding { return value.Coding{Missing: []any{int64(9)}} }
	_, err = bin(integers, datatype.External32)
	assert.ErrorIs(t, err, formats.ErrValue)
	got, err = bin(integers, datatype.External32, formats.WithRaw())
	require.NoError(t, err)
	assert.Equal(t, "\x09\x02", got)

	item := &model.Variable{Type: datatype.Int8}
	lists := &model.Variable{Kind: value.List, Type: datatype.Int32, Item: item, Source: sourceOf("\x00\x00\x00\x00\x00\x00\x00\x00")}
	_, err = bin(lists, datatype.External32)
	assert.ErrorIs(t, err, formats.ErrValue)
}
