package pages

import (
	"bytes"
	"context"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/apache/arrow/go/v15/parquet/pqarrow"
	"github.com/apache/arrow/go/v15/parquet/schema"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/rawbytes"
)

// A rowGroup adds one row group's only column to an encoder.
type rowGroup struct {
	rows int
	add  func(*Encoder)
}

func whole(a arrow.Array) rowGroup {
	return rowGroup{a.Len(), func(e *Encoder) { e.Add(a.Data()) }}
}

func columnSchema(t arrow.DataType) *arrow.Schema {
	return arrow.NewSchema([]arrow.Field{{Name: "x", Type: t, Nullable: true}}, nil)
}

// write makes a file of one column and opens it with Arrow's own reader.
func write(t require.TestingT, codec string, typ arrow.DataType, groups ...rowGroup) *file.Reader {
	var out bytes.Buffer
	f, err := NewFile(&out, columnSchema(typ), Codecs[codec])
	require.NoError(t, err)
	e, err := NewEncoder(Codecs[codec])
	require.NoError(t, err)
	for _, g := range groups {
		e.Reset(g.rows, 0)
		g.add(e)
		require.NoError(t, f.Append(e))
	}
	require.NoError(t, f.Close())
	r, err := file.NewParquetReader(bytes.NewReader(out.Bytes()))
	require.NoError(t, err)
	return r
}

func readColumn(t require.TestingT, r *file.Reader) arrow.Array {
	reader, err := pqarrow.NewFileReader(r, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
	require.NoError(t, err)
	table, err := reader.ReadTable(context.Background())
	require.NoError(t, err)
	return concat(t, table.Column(0).Data().Chunks()...)
}

func concat(t require.TestingT, arrays ...arrow.Array) arrow.Array {
	joined, err := array.Concatenate(arrays, memory.DefaultAllocator)
	require.NoError(t, err)
	return joined
}

// requireSame compares by text, which tells -0 from 0 and equates NaNs.
func requireSame(t require.TestingT, want, got arrow.Array) {
	require.Equal(t, want.Len(), got.Len())
	if want.String() != got.String() {
		for i := range want.Len() {
			require.Equal(t, array.NewSlice(want, int64(i), int64(i+1)).String(), array.NewSlice(got, int64(i), int64(i+1)).String(), "row %d", i)
		}
	}
}

func roundTrip(t require.TestingT, a arrow.Array) *metadata.ColumnChunkMetaData {
	r := write(t, "zstd", a.DataType(), whole(a))
	requireSame(t, a, readColumn(t, r))
	return firstChunk(t, r)
}

func firstChunk(t require.TestingT, r *file.Reader) *metadata.ColumnChunkMetaData {
	c, err := r.MetaData().RowGroup(0).ColumnChunk(0)
	require.NoError(t, err)
	return c
}

func fromJSON(t require.TestingT, typ arrow.DataType, text string) arrow.Array {
	a, _, err := array.FromJSON(memory.DefaultAllocator, typ, strings.NewReader(text), array.WithUseNumber())
	require.NoError(t, err)
	return a
}

// numbers makes an array in which the values at the given rows are null.
func numbers[T any](typ arrow.DataType, values []T, nulls ...int) arrow.Array {
	valid := bytes.Repeat([]byte{0xff}, len(values)/8+1)
	count := 0
	for _, i := range nulls {
		count += int(valid[i/8] >> (i % 8) & 1)
		valid[i/8] &^= 1 << (i % 8)
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(valid), memory.NewBufferBytes(rawbytes.Of(values))}
	return array.MakeFromData(array.NewData(typ, len(values), buffers, nil, count, 0))
}

func sequence[T any](n int, at func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = at(i)
	}
	return values
}

func TestCodecs(t *testing.T) {
	a := numbers(arrow.PrimitiveTypes.Float64, sequence(50_000, func(i int) float64 { return math.Sqrt(float64(i)) }), 7)
	for name, codec := range Codecs {
		r := write(t, name, a.DataType(), whole(a))
		require.Equal(t, codec, firstChunk(t, r).Compression())
		require.True(t, array.Equal(a, readColumn(t, r)), name)
	}
}

func TestEmptyGroupsAreLeftOut(t *testing.T) {
	a := numbers(arrow.PrimitiveTypes.Int32, []int32{1})
	r := write(t, "zstd", a.DataType(), rowGroup{0, func(*Encoder) {}}, whole(a))
	require.Equal(t, 1, r.NumRowGroups())
	require.Zero(t, write(t, "zstd", a.DataType()).NumRows())
}

func TestMoreGroupsThanAnOrdinalCounts(t *testing.T) {
	a := numbers(arrow.PrimitiveTypes.Int32, []int32{1})
	r := write(t, "none", a.DataType(), sequence(math.MaxInt16+2, func(int) rowGroup { return whole(a) })...)
	require.EqualValues(t, math.MaxInt16+2, r.NumRows())
	require.False(t, r.MetaData().RowGroups[math.MaxInt16+1].IsSetOrdinal())
}

// The tests from here on are the cases that Arrow's own writer gets wrong.

func TestFixedSizeListThatIsNotNullable(t *testing.T) {
	a := fromJSON(t, arrow.FixedSizeListOfNonNullable(2, arrow.PrimitiveTypes.Int32), `[[1,2],[3,4]]`)
	require.Equal(t, "[[1 2] [3 4]]", readColumn(t, write(t, "zstd", a.DataType(), whole(a))).String())
}

func TestFixedSizeListWithNullRows(t *testing.T) {
	a := fromJSON(t, arrow.FixedSizeListOf(2, arrow.PrimitiveTypes.Int32), `[[1,2],null,[null,6]]`)
	column, err := write(t, "zstd", a.DataType(), whole(a)).RowGroup(0).Column(0)
	require.NoError(t, err)
	values, def, rep := make([]int32, 9), make([]int16, 9), make([]int16, 9)
	slots, n, err := column.(*file.Int32ColumnChunkReader).ReadBatch(9, values, def, rep)
	require.NoError(t, err)
	require.Equal(t, []int32{1, 2, 6}, values[:n])
	require.Equal(t, []int16{3, 3, 0, 2, 3}, def[:slots])
	require.Equal(t, []int16{0, 1, 0, 0, 1}, rep[:slots])
}

func TestFixedSizeListAcrossGroups(t *testing.T) {
	typ := arrow.FixedSizeListOf(2, arrow.PrimitiveTypes.Int32)
	r := write(t, "zstd", typ, whole(fromJSON(t, typ, `[[1,2],[3,4]]`)), whole(fromJSON(t, typ, `[[5,6]]`)))
	require.Equal(t, "[[1 2] [3 4] [5 6]]", readColumn(t, r).String())
}

func TestBoundsOfNullableUnsignedColumns(t *testing.T) {
	narrow := footerStats(t, numbers(arrow.PrimitiveTypes.Uint32, []uint32{7, 0, math.MaxUint32 - 1, 5}, 1))
	require.Equal(t, bounds{[]byte{5, 0, 0, 0}, []byte{0xfe, 0xff, 0xff, 0xff}, 1}, narrow)
	wide := footerStats(t, numbers(arrow.PrimitiveTypes.Uint64, []uint64{1 << 63, 0, 5}, 1))
	require.Equal(t, bounds{[]byte{5, 0, 0, 0, 0, 0, 0, 0}, []byte{0, 0, 0, 0, 0, 0, 0, 0x80}, 1}, wide)
}

func TestDistinctFloatsAreHardlyHashed(t *testing.T) {
	values := sequence(100_000, func(i int) float64 { return math.Sin(float64(i)) })
	e := Encoder{indices: sequence(len(values), func(int) uint16 { return math.MaxUint16 })}
	require.Nil(t, hashed(&e, values))
	require.EqualValues(t, math.MaxUint16, e.indices[probed], "values past the probe were hashed")
	require.Equal(t, parquet.Encodings.Plain, roundTrip(t, numbers(arrow.PrimitiveTypes.Float64, values)).Encodings()[0])
}

func TestDictionaryOfTimestamps(t *testing.T) {
	a := numbers(arrow.FixedWidthTypes.Timestamp_us, sequence(100, func(i int) int64 { return int64(i%3) * 1e12 }), 4)
	require.True(t, roundTrip(t, a).HasDictionaryPage())
}

func TestGroupsAreNotHeld(t *testing.T) {
	a := numbers(arrow.PrimitiveTypes.Float64, sequence(1<<17, func(i int) float64 { return math.Sin(float64(i)) }))
	var sink counter
	f, err := NewFile(&sink, columnSchema(a.DataType()), Codecs["none"])
	require.NoError(t, err)
	e, err := NewEncoder(Codecs["none"])
	require.NoError(t, err)
	var before, after runtime.MemStats
	for i := range 21 {
		if i == 1 {
			runtime.ReadMemStats(&before)
		}
		e.Reset(a.Len(), 0)
		e.Add(a.Data())
		require.NoError(t, f.Append(e))
		require.Greater(t, int(sink), (i+1)<<20, "the group was not written at once")
	}
	runtime.ReadMemStats(&after)
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), "20 MiB of groups did not reuse the buffers")
}

type counter int

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

func TestTimestampsKeepTheirLackOfAZone(t *testing.T) {
	for zone, utc := range map[string]bool{"": false, "UTC": true} {
		r := write(t, "zstd", &arrow.TimestampType{Unit: arrow.Nanosecond, TimeZone: zone})
		require.Equal(t, utc, r.MetaData().Schema.Column(0).LogicalType().(*schema.TimestampLogicalType).IsAdjustedToUTC())
	}
}

func TestDurationsAreWritten(t *testing.T) {
	a := numbers(arrow.FixedWidthTypes.Duration_ms, []int64{-5, 0, 7}, 1)
	r := write(t, "zstd", a.DataType(), whole(a))
	require.Equal(t, "[-5 (null) 7]", readColumn(t, r).String())
	manifest, err := pqarrow.NewSchemaManifest(r.MetaData().Schema, r.MetaData().KeyValueMetadata(), nil)
	require.NoError(t, err)
	require.Equal(t, a.DataType(), manifest.OriginSchema.Field(0).Type)
}

func TestTypesThatParquetLacksAreRefused(t *testing.T) {
	for _, typ := range []arrow.DataType{arrow.FixedWidthTypes.Float16, arrow.FixedWidthTypes.Timestamp_s} {
		_, err := NewFile(new(counter), columnSchema(typ), Codecs["zstd"])
		require.ErrorContains(t, err, `column "x": Parquet has no type for `+typ.String())
	}
}
