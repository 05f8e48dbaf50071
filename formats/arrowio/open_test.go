package arrowio

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/pqarrow"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/npy"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/value"
)

var inputFormats = []Format{Parquet, IPCFile, IPCStream}

// foreign has Arrow's own writers make a file with a column x, then a column n
// that counts each batch's rows. A batch is a JSON array.
func foreign(t testing.TB, format Format, typ arrow.DataType, batches ...string) []byte {
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: typ, Nullable: true}, {Name: "n", Type: arrow.PrimitiveTypes.Int8}}, nil)
	var out bytes.Buffer
	var w interface {
		Write(arrow.Record) error
		Close() error
	} = ipc.NewWriter(&out, ipc.WithSchema(schema), ipc.WithDictionaryDeltas(true))
	if format == Parquet {
		var err error
		w, err = pqarrow.NewFileWriter(schema, &out, parquet.NewWriterProperties(), pqarrow.DefaultWriterProps())
		require.NoError(t, err)
	}
	for _, batch := range batches {
		x, _, err := array.FromJSON(memory.DefaultAllocator, typ, strings.NewReader(batch))
		require.NoError(t, err)
		n := array.NewInt8Builder(memory.DefaultAllocator)
		n.AppendValues(sequence(int64(x.Len()), func(i int) int8 { return int8(i) }), nil)
		require.NoError(t, w.Write(array.NewRecord(schema, []arrow.Array{x, n.NewArray()}, int64(x.Len()))))
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

// convert returns the selected rows of a file as CSV.
func convert(t testing.TB, file []byte, s model.Selection) (string, error) {
	ds, err := Open(t.Context(), "in", bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return "", err
	}
	table, err := (*model.Dataset)(ds).Select(t.Context(), s)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = Write(t.Context(), &out, CSV, (*formats.Table)(table))
	return out.String(), err
}

func TestForeignColumns(t *testing.T) {
	p := arrow.PrimitiveTypes
	point := arrow.StructOf(arrow.Field{Name: "a", Type: p.Int16, Nullable: true}, arrow.Field{Name: "b", Type: arrow.BinaryTypes.String, Nullable: true})
	for _, c := range []struct {
		typ     arrow.DataType
		batches []string
		want    string
	}{
		{p.Uint16, []string{`[65535,null]`, `[]`, `[7]`}, "65535,0 ,1 7,0"},
		{p.Float32, []string{`["NaN",null]`}, "NaN,0 ,1"},
		{arrow.FixedWidthTypes.Boolean, []string{`[true,null,false]`}, "true,0 ,1 false,2"},
		{arrow.BinaryTypes.LargeString, []string{`["a",null]`, `["","bc"]`}, `a,0 ,1 "",0 bc,1`},
		{arrow.ListOf(p.Int8), []string{`[[1],null,[]]`, `[[2,-3]]`}, `[1],0 ,1 [],2 "[2,-3]",0`},
		{point, []string{`[{"a":1,"b":"x"},null]`}, `"{""a"":1,""b"":""x""}",0 ,1`},
		{&arrow.Decimal128Type{Precision: 9, Scale: 2}, []string{`["-1.25",null]`}, "-1.25,0 ,1"},
		{arrow.ListOf(arrow.ListOf(p.Int8)), []string{`[[[1,null],null,[]],null]`}, `"[[1,null],null,[]]",0 ,1`},
		{arrow.ListOf(arrow.BinaryTypes.String), []string{`[["a",null,""]]`}, `"[""a"",null,""""]",0`},
		{arrow.BinaryTypes.Binary, []string{`["AQI=",null,""]`}, `"[1,2]",0 ,1 [],2`},
		{arrow.BinaryTypes.String, []string{`["a\u0000b","c\u0000"]`}, "a\x00b,0 c\x00,1"},
		{arrow.Null, []string{`[null,null]`}, ",0 ,1"},
		{&arrow.FixedSizeBinaryType{ByteWidth: 2}, []string{`["AQI=",null]`}, `"[1,2]",0 "[null,null]",1`},
		{&arrow.DictionaryType{IndexType: p.Int8, ValueType: arrow.BinaryTypes.String},
			[]string{`["a",null]`, `["a","b"]`, `["c"]`}, "a,0 ,1 a,0 b,1 c,0"},
		{arrow.FixedWidthTypes.Time64us, []string{`["01:00:00.5"]`}, "3600.5,0"},
		{arrow.FixedWidthTypes.Date32, []string{`["1600-03-01",null]`}, "1600-03-01,0 ,1"},
	} {
		for _, format := range []Format{Parquet, IPCStream} {
			batches := slices.DeleteFunc(slices.Clone(c.batches), func(b string) bool { return b == "[]" && format == Parquet })
			require.Equal(t, "x,n "+c.want+" ", strings.ReplaceAll(asCSV(t, format, foreign(t, format, c.typ, batches...)), "\n", " "), "%s %s", format, c.typ)
		}
	}
}

func TestANullStructInOtherOutputs(t *testing.T) {
	cell := arrow.FixedSizeListOf(1, arrow.PrimitiveTypes.Float32)
	file := foreign(t, IPCStream, arrow.StructOf(arrow.Field{Name: "a", Type: cell, Nullable: true}), `[{"a":[1]},null]`)
	table := choose(t, opened(t, file), model.Selection{Columns: []string{"x"}})
	var out bytes.Buffer
	require.NoError(t, npy.Write(t.Context(), &out, table))
	require.True(t, strings.HasSuffix(out.String(), "\x00\x00\x80\x3f"+"\x00\x00\xc0\x7f"), "1 and NaN")
	require.Equal(t, "x\n"+`"{""a"":[1]}"`+"\n"+`"{""a"":[null]}"`+"\n", asCSV(t, Parquet, written(t, Parquet, table)))
}

func TestColumnsThatCannotBeRead(t *testing.T) {
	p := arrow.PrimitiveTypes
	for _, c := range []struct {
		typ         arrow.DataType
		batch, want string
	}{
		{arrow.ListOf(arrow.StructOf(arrow.Field{Name: "a", Type: p.Int8})), `[[{"a":1}]]`, "list<struct> cannot be read"},
		{arrow.MapOf(p.Int8, p.Int8), `[[{"key":1,"value":2}]]`, "map cannot be read"},
	} {
		for _, format := range []Format{Parquet, IPCStream} {
			file := foreign(t, format, c.typ, c.batch)
			_, err := convert(t, file, model.Selection{})
			require.ErrorIs(t, err, formats.ErrUnsupported, "%s %s", format, c.typ)
			require.ErrorContains(t, err, `column "x"`)
			require.ErrorContains(t, err, c.want)
			rest, err := convert(t, file, model.Selection{Columns: []string{"n"}})
			require.NoError(t, err)
			require.Equal(t, "n\n0\n", rest)
		}
	}
}

func TestTimesWithoutAZoneAreNoted(t *testing.T) {
	for _, format := range []Format{Parquet, IPCStream} {
		file := foreign(t, format, &arrow.TimestampType{Unit: arrow.Millisecond, TimeZone: "UTC"}, `[0]`)
		require.Empty(t, (*model.Table)(choose(t, opened(t, file), model.Selection{})).Notes())
	}
	file := foreign(t, IPCStream, &arrow.TimestampType{Unit: arrow.Millisecond}, `[0]`)
	require.Contains(t, (*model.Table)(choose(t, opened(t, file), model.Selection{})).Notes()[0], "taken as UTC")
}

func TestTimesLoseTheUnitsOfTheirFirstFile(t *testing.T) {
	file := written(t, Parquet, choose(t, grid(1, 2, 2), model.Selection{}))
	columns := (*model.Table)(choose(t, opened(t, file), model.Selection{Raw: true})).Columns()
	require.Equal(t, []string{"", "K"}, []string{columns[0].Units, columns[3].Units})
}

func TestOnlyColumnsWithNullsAreNullable(t *testing.T) {
	missing := value.Coding{Missing: []any{int64(9)}}
	table := tableOf(t, "a", 2,
		coded(variable("full", datatype.Int8, []int8{1, 2, 3, 4}, model.Dim{Len: 2}), missing),
		coded(variable("holed", datatype.Int8, []int8{1, 9}), missing))
	for _, format := range inputFormats {
		columns := (*model.Table)(choose(t, opened(t, written(t, format, table)), model.Selection{})).Columns()
		require.Equal(t, []bool{false, true}, []bool{columns[0].Type.Nullable, columns[1].Type.Nullable}, format)
	}
}

func TestSlicesAcrossGroups(t *testing.T) {
	for _, format := range inputFormats {
		var out bytes.Buffer
		w, err := NewWriter(&out, format)
		require.NoError(t, err)
		for i := range int16(100) {
			require.NoError(t, w.Append(t.Context(), tableOf(t, "a", 2, texts("s", "a", strings.Repeat("b", int(i%5))), lists("l", nil, []int16{i}))))
		}
		require.NoError(t, w.Close())
		got, err := convert(t, out.Bytes(), model.Selection{Slice: "::-67"})
		require.NoError(t, err)
		require.Equal(t, "s,l\nbbbb,[99]\na,[]\nbb,[32]\n", got, format)
	}
}

// A countingReader adds up the bytes that are read.
type countingReader struct {
	io.ReaderAt
	bytes atomic.Int64
}

func (c *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes.Add(int64(len(p)))
	return c.ReaderAt.ReadAt(p, offset)
}

func TestOnlyTheWantedGroupIsRead(t *testing.T) {
	table := choose(t, grid(5, 1001, 1000), model.Selection{Slice: ":,1:"})
	for _, format := range inputFormats {
		file := written(t, format, table)
		r := &countingReader{ReaderAt: bytes.NewReader(file)}
		ds, err := Open(t.Context(), "in", r, int64(len(file)))
		require.NoError(t, err)
		require.Less(t, int(r.bytes.Load()), len(file)/100, "opening reads only headers")
		last := written(t, CSV, choose(t, (*model.Dataset)(ds), model.Selection{Slice: "-1:", Columns: []string{"lon"}}))
		require.Equal(t, "lon\n249.75\n", string(last))
		require.Less(t, int(r.bytes.Load()), len(file)/10)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for _, format := range inputFormats {
		file := written(t, format, everyKind(t))
		for n := 8; n < len(file); n++ {
			_, err := convert(t, file[:n], model.Selection{})
			require.ErrorIs(t, err, formats.ErrTruncated, "%s cut at %d", format, n)
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	stream := written(t, IPCStream, everyKind(t))
	for want, file := range map[string][]byte{
		"does not start as": []byte("a,b\n1,2\n"),
		"encrypted":         []byte("PARE....PARE"),
		"a second stream":   slices.Concat(stream, stream),
	} {
		_, err := convert(t, file, model.Selection{})
		require.ErrorContains(t, err, "in: ")
		require.ErrorContains(t, err, want)
	}
}

// readDamaged reads the first rows, and requires any error to be of a known kind.
func readDamaged(t *testing.T, file []byte) {
	_, err := convert(t, file, model.Selection{Slice: ":10"})
	kinds := []error{formats.ErrMalformed, formats.ErrTruncated, formats.ErrUnsupported, formats.ErrValue, formats.ErrNotFound}
	if err != nil && !slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) }) {
		t.Fatalf("an error of no kind: %v", err)
	}
}

func TestDamagedBytes(t *testing.T) {
	step := 7
	if testing.Short() {
		step = 101
	}
	for _, format := range inputFormats {
		file := written(t, format, everyKind(t))
		for i := 0; i < len(file); i += step {
			damaged := slices.Clone(file)
			damaged[i] ^= 0x7f << (i % 2)
			readDamaged(t, damaged)
		}
	}
}

func FuzzOpen(f *testing.F) {
	for _, format := range inputFormats {
		f.Add(written(f, format, everyKind(f), WithCompression("none")))
		f.Add(written(f, format, choose(f, grid(2, 3, 60), model.Selection{}), WithCompression("zstd")))
	}
	counter := variable("id", datatype.Int64, sequence(200, func(i int) int64 { return int64(i * i) }))
	f.Add(written(f, Parquet, tableOf(f, "a", 200, counter), WithCompression("none")))
	f.Fuzz(readDamaged)
}

// FuzzOpenForeign starts from what other writers use and dtio's does not.
func FuzzOpenForeign(f *testing.F) {
	for _, name := range []string{
		"parquet/alltypes_dictionary.parquet", "parquet/datapage_v2.snappy.parquet", "parquet/hadoop_lz4_compressed.parquet",
		"parquet/int96_from_spark.parquet", "parquet/byte_array_decimal.parquet", "parquet/nested_lists.snappy.parquet",
		"awkward/nested_gaps.parquet", "awkward/from_polars.arrow", "awkward/polars.arrows", "awkward/polars_lz4.arrow",
	} {
		file, err := os.ReadFile(shared.Path(f, "files/"+name))
		require.NoError(f, err)
		f.Add(file)
	}
	labels := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}
	f.Add(foreign(f, IPCStream, labels, `["a",null]`, `["a","b"]`, `["c"]`))
	f.Add(foreign(f, IPCStream, arrow.ListOf(arrow.ListOf(arrow.BinaryTypes.String)), `[[["a",null],[]],null]`))
	f.Fuzz(readDamaged)
}
