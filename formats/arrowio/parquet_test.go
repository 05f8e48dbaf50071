package arrowio

import (
	"bytes"
	"io"
	"runtime"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet/pqarrow"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

func readParquet(t *testing.T, file []byte) arrow.Table {
	table, err := pqarrow.ReadTable(t.Context(), bytes.NewReader(file), nil, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
	require.NoError(t, err)
	return table
}

// requireParquetMatches compares every route to a page with the plain decoding.
func requireParquetMatches(t *testing.T, table *formats.Table, opts ...Option) {
	all := recordsOf(t, table, opts...)
	want, got := array.NewTableFromRecords(all[0].Schema(), all), readParquet(t, written(t, Parquet, table, opts...))
	require.Equal(t, want.NumCols(), got.NumCols())
	for i, f := range want.Schema().Fields() {
		require.True(t, array.ChunkedEqual(want.Column(i).Data(), got.Column(i).Data()), "column %s differs", f.Name)
	}
}

func TestParquetRoutes(t *testing.T) {
	ds := grid(7, 161, 1013)
	for _, s := range []model.Selection{{}, {Slice: ":,1:"}, {Slice: "::-1,:0:-1,1::2", Raw: true}, {Slice: "1:3,1:,:3"}, {Slice: "3,5,7"}} {
		requireParquetMatches(t, choose(t, ds, s), WithSourceColumn("file"))
	}
	requireParquetMatches(t, choose(t, ds, model.Selection{Slice: ":3"}), WithDropNull())
	table := choose(t, ds, model.Selection{Slice: ":,1:9,:40"})
	require.Equal(t, string(written(t, CSV, table)), asCSV(t, Parquet, written(t, Parquet, table)))
}

func TestSmallIntegersUnderEveryCoding(t *testing.T) {
	const rows = 1 << 17
	for _, c := range []value.Coding{
		{}, {Unsigned: true}, {FlipSign: true, Missing: []any{int64(5)}}, {Min: int64(-3), Max: int64(100)},
		{Scaled: true, Scale: -0.5}, {Scaled: true, Scale: 0, Offset: 4}, {Unsigned: true, Scaled: true, Scale: 1e38, Single: true},
	} {
		requireParquetMatches(t, tableOf(t, "a", rows,
			coded(variable("i8", datatype.Int8, sequence(rows, func(i int) int8 { return int8(i * 7) })), c),
			coded(variable("u8", datatype.Uint8, sequence(rows, func(i int) uint8 { return uint8(i % 200) })), c),
			coded(variable("i16", datatype.Int16, sequence(rows, func(i int) int16 { return int16(i * 6) })), c)))
	}
}

func TestParquetBytesDoNotDependOnTheCores(t *testing.T) {
	table := choose(t, grid(4, 1001, 1000), model.Selection{Slice: ":,1:"})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := written(t, Parquet, table)
	runtime.GOMAXPROCS(16)
	require.True(t, bytes.Equal(one, written(t, Parquet, table)))
}

func TestParquetKeepsTypesAndMetadata(t *testing.T) {
	schema := readParquet(t, written(t, Parquet, everyKind(t))).Schema()
	require.Equal(t, arrow.PrimitiveTypes.Float32, schema.Field(2).Type, "float16 is widened")
	require.Equal(t, arrow.FIXED_SIZE_LIST, schema.Field(4).Type.ID())
	require.Equal(t, arrow.FixedWidthTypes.Timestamp_ms, schema.Field(9).Type)
	schema = readParquet(t, written(t, Parquet, choose(t, grid(1, 2, 2), model.Selection{}))).Schema()
	require.Equal(t, "K", schema.Field(3).Metadata.ToMap()["units"])
}

func TestSecondsThatMillisecondsCannotHold(t *testing.T) {
	seconds, err := value.NumpyTime("s", false)
	require.NoError(t, err)
	err = Write(t.Context(), io.Discard, Parquet, tableOf(t, "a.npy", 1, coded(variable("t", datatype.Int64, []int64{1 << 60}), seconds)))
	require.ErrorIs(t, err, formats.ErrValue)
	require.ErrorContains(t, err, `a.npy: column "t"`)
}
