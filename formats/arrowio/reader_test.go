package arrowio

import (
	"context"
	"fmt"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

func recordsOf(t testing.TB, table *formats.Table, opts ...Option) (all []arrow.Record) {
	r, err := NewRecordReader(t.Context(), table, opts...)
	require.NoError(t, err)
	defer r.Release()
	for r.Next() {
		r.Record().Retain()
		all = append(all, r.Record())
	}
	require.NoError(t, r.Err())
	return all
}

func requireSameColumns(t testing.TB, want, got []arrow.Array) {
	require.Len(t, got, len(want))
	for i := range want {
		require.True(t, array.Equal(want[i], got[i]), "column %d differs", i)
	}
}

func TestTypesAndValues(t *testing.T) {
	record := recordsOf(t, everyKind(t))[0]
	var got []string
	for _, column := range record.Columns() {
		got = append(got, fmt.Sprint(column.DataType(), " ", column))
	}
	require.Equal(t, []string{
		"bool [true false true]",
		"uint64 [18446744073709551615 0 (null)]",
		"float32 [5.9604645e-08 -5 +Inf]",
		"struct<real: float32, imag: float32> {[1 -0.5 0] [-2 3 0]}",
		"fixed_size_list<item: fixed_size_list<item: int32, nullable>[2], nullable>[2] [[[1 2] [3 4]] [[5 (null)] [7 8]] [[(null) (null)] [(null) (null)]]]",
		"list<item: float32, nullable> [[] [] []]",
		`utf8 ["Zürich" "" (null)]`,
		"list<item: int16, nullable> [[1 2] [] [3]]",
		`struct<i: int8, s: utf8> {[-1 2 (null)] ["a\"b" "" (null)]}`,
		"timestamp[s, tz=UTC] [-1 1500 (null)]",
		"timestamp[ns, tz=UTC] [-1 1500 (null)]",
		"date32 [-1 1500 (null)]",
		"duration[ms] [-1 1500 (null)]",
	}, got)
}

func TestMetadata(t *testing.T) {
	schema := recordsOf(t, choose(t, grid(1, 2, 2), model.Selection{}))[0].Schema()
	require.Equal(t, map[string]string{"title": "a grid"}, schema.Metadata().ToMap())
	require.Equal(t, map[string]string{"units": "K"}, schema.Field(3).Metadata.ToMap(), "decoding has used up the scale")
	schema = recordsOf(t, choose(t, grid(1, 2, 2), model.Selection{Raw: true}))[0].Schema()
	require.Equal(t, map[string]string{"units": "K", "scale_factor": "0.25"}, schema.Field(3).Metadata.ToMap())

	v := variable("v", datatype.Int8, []int8{1})
	v.Unit, v.Attrs = "Jy", value.Attrs{
		{Name: "HISTORY", Value: "one"}, {Name: "HISTORY", Value: "two"}, {Name: "ARROW:extension:name", Value: "x"},
	}
	require.Equal(t, map[string]string{"units": "Jy", "HISTORY": "one\ntwo"},
		recordsOf(t, tableOf(t, "a", 1, v))[0].Schema().Field(0).Metadata.ToMap())
}

func TestRecordsOutliveTheNextOne(t *testing.T) {
	all := recordsOf(t, choose(t, grid(3, 200, 1000), model.Selection{}))
	require.Greater(t, len(all), 2)
	require.Zero(t, all[0].Column(0).(*array.Timestamp).Value(0))
}

func TestReaderStopsAtAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, err := NewRecordReader(ctx, choose(t, grid(3, 200, 1000), model.Selection{}))
	require.NoError(t, err)
	require.True(t, r.Next())
	cancel()
	require.False(t, r.Next())
	require.Nil(t, r.Record())
	require.ErrorIs(t, r.Err(), context.Canceled)
}
