package arrowio

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/value"
)

var allFormats = []Format{Parquet, IPCFile, IPCStream, CSV}

func source(data []byte) *storage.Source {
	return storage.NewSource(bytes.NewReader(data), int64(len(data)))
}

// variable returns a variable, or a column, with a source of its own.
func variable[T any](name string, typ *datatype.Type, values []T, dims ...model.Dim) *model.Variable {
	return &model.Variable{Name: name, Type: typ, Dims: dims, Source: source(rawbytes.Of(values))}
}

func coded(v *model.Variable, c value.Coding, attrs ...value.Attr) *model.Variable {
	v.Coding, v.Attrs = func(value.Attrs) value.Coding { return c }, attrs
	return v
}

// texts returns a column of strings; one that is "null" is a null.
func texts(name string, values ...string) *model.Variable {
	const width = 24
	data, valid := make([]byte, width*len(values)), make([]byte, len(values))
	for i, text := range values {
		if text != "null" {
			copy(data[i*width:], text)
			valid[i] = 1
		}
	}
	array := &storage.Memory{Block: storage.Block{Data: data, Valid: valid}, Shape: []int64{int64(len(values))}, Size: width}
	return &model.Variable{Name: name, Kind: value.Text, Type: datatype.Char, Width: width, Storage: array}
}

// lists returns a column of lists of int16.
func lists(name string, values ...[]int16) *model.Variable {
	var descriptors []int64
	var heap []int16
	for _, list := range values {
		descriptors, heap = append(descriptors, int64(len(list)), int64(2*len(heap))), append(heap, list...)
	}
	v := variable(name, datatype.Int64, descriptors)
	v.Kind, v.Item, v.HeapSize = value.List, variable("", datatype.Int16, heap), int64(2*len(heap))
	return v
}

func choose(t testing.TB, ds *model.Dataset, s model.Selection) *formats.Table {
	table, err := ds.Select(t.Context(), s)
	require.NoError(t, err)
	return (*formats.Table)(table)
}

// tableOf returns a table of records from a file of the given name.
func tableOf(t testing.TB, file string, rows int64, columns ...*model.Variable) *formats.Table {
	data := &model.Variable{Name: "data", Kind: value.Struct, Dims: []model.Dim{{Name: "row", Len: rows}}, Fields: columns}
	return choose(t, model.NewDataset(model.Header{Name: file, Vars: []*model.Variable{data}}), model.Selection{})
}

func sequence[T any](n int64, at func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = at(i)
	}
	return values
}

// grid returns a dataset with packed values over three coordinates. The
// latitude -80 is missing.
func grid(times, lats, lons int64) *model.Dataset {
	dims := []model.Dim{{Name: "time", Len: times}, {Name: "lat", Len: lats}, {Name: "lon", Len: lons}}
	hours := value.Coding{Clock: &value.Clock{Kind: value.Time, Unit: time.Microsecond, Step: 3600e6}}
	r := rand.New(rand.NewPCG(1, 1))
	stored := sequence(times*lats*lons, func(i int) int16 {
		if i/50%3 == 0 {
			return -999
		}
		return int16(r.IntN(3000) - 1500)
	})
	packing := value.Coding{Missing: []any{int64(-999)}, Scaled: true, Scale: 0.25, Offset: 10, Single: true}
	return model.NewDataset(model.Header{
		Name: "grid.nc", Dims: dims, Coordinates: true, Attrs: value.Attrs{{Name: "title", Value: "a grid"}},
		Vars: []*model.Variable{
			coded(variable("time", datatype.Int64, sequence(times, func(i int) int64 { return int64(24 * i) }), dims[0]), hours,
				value.Attr{Name: "units", Value: "hours since 1970-01-01"}),
			coded(variable("lat", datatype.Float32, sequence(lats, func(i int) float32 { return float32(i) - 80 }), dims[1]),
				value.Coding{Missing: []any{-80.0}}),
			variable("lon", datatype.Float64, sequence(lons, func(i int) float64 { return float64(i) / 4 }), dims[2]),
			coded(variable("sst", datatype.Int16, stored, dims...), packing,
				value.Attr{Name: "units", Value: "K"}, value.Attr{Name: "scale_factor", Value: []float32{0.25}}),
		},
	})
}

// everyKind returns three rows with a column of each kind. The last row is all
// missing where that can be.
func everyKind(t testing.TB) *formats.Table {
	clock := func(unit string, duration bool) *model.Variable {
		c, err := value.NumpyTime(unit, duration)
		require.NoError(t, err)
		name := map[bool]string{false: "at_", true: "for_"}[duration] + unit
		return coded(variable(name, datatype.Int64, []int64{-1, 1500, -1 << 63}), c)
	}
	missing := value.Coding{Missing: []any{int64(9)}}
	nested := &model.Variable{Name: "nested", Kind: value.Struct, Fields: []*model.Variable{
		coded(variable("i", datatype.Int8, []int8{-1, 2, 9}), missing), texts("s", `a"b`, "", "null"),
	}}
	return tableOf(t, "kinds", 3,
		variable("flag", datatype.Bool, []byte{1, 0, 1}),
		coded(variable("u64", datatype.Uint64, []uint64{1<<64 - 1, 0, 9}), missing),
		variable("half", datatype.Float16, []uint16{0x0001, 0xC500, 0x7C00}),
		variable("wave", datatype.Complex64, []complex64{1 - 2i, -0.5 + 3i, 0}),
		coded(variable("cube", datatype.Int32, []int32{1, 2, 3, 4, 5, 9, 7, 8, 9, 9, 9, 9}, model.Dim{Len: 2}, model.Dim{Len: 2}), missing),
		variable("none", datatype.Float32, []float32{}, model.Dim{Len: 1 << 30}, model.Dim{Len: 0}),
		texts("name", "Zürich", "", "null"), lists("hits", []int16{1, 2}, nil, []int16{3}), nested,
		clock("s", false), clock("ns", false), clock("D", false), clock("ms", true))
}

const everyKindCSV = `flag,u64,half,wave,cube,none,name,hits,nested,at_s,at_ns,at_D,for_ms
true,18446744073709551615,5.9604645e-08,(1-2j),"[[1,2],[3,4]]",[],Zürich,"[1,2]","{""i"":-1,""s"":""a\""b""}",1969-12-31T23:59:59Z,1969-12-31T23:59:59.999999999Z,1969-12-31,-0.001
false,0,-5,(-0.5+3j),"[[5,null],[7,8]]",[],"",[],"{""i"":2,""s"":""""}",1970-01-01T00:25:00Z,1970-01-01T00:00:00.0000015Z,1974-02-09,1.5
true,,Infinity,(0+0j),"[[null,null],[null,null]]",[],,[3],"{""i"":null,""s"":null}",,,,
`

func written(t testing.TB, format Format, table *formats.Table, opts ...Option) []byte {
	var out bytes.Buffer
	require.NoError(t, Write(t.Context(), &out, format, table, opts...))
	return out.Bytes()
}

func opened(t testing.TB, file []byte) *model.Dataset {
	ds, err := Open(t.Context(), "in", bytes.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	return (*model.Dataset)(ds)
}

// asCSV returns the rows of a file of any format.
func asCSV(t testing.TB, format Format, file []byte) string {
	if format == CSV {
		return string(file)
	}
	return string(written(t, CSV, choose(t, opened(t, file), model.Selection{})))
}

func TestEveryKindInEveryFormat(t *testing.T) {
	for _, format := range allFormats {
		require.Equal(t, everyKindCSV, asCSV(t, format, written(t, format, everyKind(t))), format)
	}
}

func TestTableWithoutRows(t *testing.T) {
	for _, format := range allFormats {
		table := choose(t, grid(0, 2, 2), model.Selection{Vars: []string{"sst"}})
		require.Equal(t, "time,lat,lon,sst\n", asCSV(t, format, written(t, format, table)), format)
	}
}

func TestDropNull(t *testing.T) {
	missing := value.Coding{Missing: []any{int64(9)}}
	table := tableOf(t, "a", 5,
		coded(variable("v", datatype.Int16, []int16{9, 9, 9, 1, 9, 9, 9, 9, 9, 9}, model.Dim{Len: 2}), missing),
		texts("s", "null", "null", "null", "", "last"))
	for _, format := range allFormats {
		require.Equal(t, "v,s\n\"[null,1]\",\n\"[null,null]\",\"\"\n\"[null,null]\",last\n",
			asCSV(t, format, written(t, format, table, WithDropNull())), format)
		land := choose(t, grid(1, 2, 60), model.Selection{Slice: "0,:,:20"})
		require.Equal(t, 1+20, bytes.Count([]byte(asCSV(t, format, written(t, format, land, WithDropNull()))), []byte("\n")))
		none := choose(t, grid(1, 2, 60), model.Selection{Slice: "0,0,:20"})
		require.Equal(t, "time,lat,lon,sst\n", asCSV(t, format, written(t, format, none, WithDropNull(), WithProgress(nil))))
	}
}

func packed(name string, scale float64, units string, stored ...int16) *model.Variable {
	return coded(variable(name, datatype.Int16, stored), value.Coding{Scaled: true, Scale: scale, Missing: []any{int64(9)}},
		value.Attr{Name: "units", Value: units}, value.Attr{Name: "scale_factor", Value: []float64{scale}},
		value.Attr{Name: "TSCAL", Value: []float64{scale}})
}

func TestManyTables(t *testing.T) {
	for _, format := range allFormats {
		var out bytes.Buffer
		w, err := NewWriter(&out, format, WithSourceColumn("file"))
		require.NoError(t, err)
		require.NoError(t, w.Append(t.Context(), tableOf(t, "a.nc", 2, packed("v", 0.5, "K", 1, 9), texts("s", "x", "y"))))
		require.NoError(t, w.Append(t.Context(), tableOf(t, "empty.nc", 0, packed("v", 1, "K"), texts("s"))))
		require.NoError(t, w.Append(t.Context(), tableOf(t, "b\xe9.nc", 1, texts("s", "z"), packed("v", 10, "K", 1))))
		require.NoError(t, w.Close())
		require.Equal(t, "v,s,file\n0.5,x,a.nc\n,y,a.nc\n10,z,bé.nc\n", asCSV(t, format, out.Bytes()), format)
		require.ErrorIs(t, w.Close(), fs.ErrClosed)
	}
}

func TestMismatches(t *testing.T) {
	for want, columns := range map[string][]*model.Variable{
		`it has no column "v"`:              {packed("w", 1, "K", 1)},
		`it has an extra column "w"`:        {packed("v", 1, "K", 1), packed("w", 1, "K", 1)},
		`column "v" is int16, not float64`:  {variable("v", datatype.Int16, []int16{1})},
		`column "v" has units "C", not "K"`: {packed("v", 1, "C", 1)},
	} {
		w, err := NewWriter(io.Discard, Parquet)
		require.NoError(t, err)
		require.NoError(t, w.Append(t.Context(), tableOf(t, "a.nc", 1, packed("v", 1, "K", 1))))
		err = w.Append(t.Context(), tableOf(t, "b.nc", 1, columns...))
		require.ErrorIs(t, err, ErrMismatch)
		require.ErrorContains(t, err, "b.nc does not match a.nc: "+want)
		require.Equal(t, err, w.Close(), "a failed file must not be completed")
	}
}

func TestStoredValuesMustSharePacking(t *testing.T) {
	raw := func(file string, scale float64) *formats.Table {
		v := packed("v", scale, "K", 1)
		return choose(t, model.NewDataset(model.Header{Name: file, Vars: []*model.Variable{v}}), model.Selection{Raw: true})
	}
	w, err := NewWriter(io.Discard, CSV)
	require.NoError(t, err)
	require.NoError(t, w.Append(t.Context(), raw("a", 0.5)))
	require.ErrorContains(t, w.Append(t.Context(), raw("b", 2)), `has scale_factor "2", not "0.5"`)
}

func TestMisuse(t *testing.T) {
	_, err := NewWriter(io.Discard, "orc")
	require.ErrorIs(t, err, formats.ErrUnsupported)
	_, err = NewWriter(io.Discard, IPCFile, WithCompression("snappy"))
	require.EqualError(t, err, `arrow output has no compression "snappy": use none, zstd, lz4`)
	w, err := NewWriter(io.Discard, Parquet)
	require.NoError(t, err)
	require.ErrorContains(t, w.Close(), "no table")
	require.ErrorIs(t, Write(t.Context(), io.Discard, CSV, everyKind(t), WithSourceColumn("name")), formats.ErrSelection)
}

// A fullDisk takes so many bytes.
type fullDisk int

var errFull = errors.New("no space left")

func (d *fullDisk) Write(p []byte) (int, error) {
	n := min(len(p), int(*d))
	if *d -= fullDisk(n); n < len(p) {
		return n, errFull
	}
	return n, nil
}

func TestEveryFailedWriteIsReported(t *testing.T) {
	table := everyKind(t)
	for _, format := range allFormats {
		size := len(written(t, format, table))
		for _, room := range []int{0, 5, size / 4, size / 2, size - 9, size - 1} {
			disk := fullDisk(room)
			require.ErrorIs(t, Write(t.Context(), &disk, format, table), errFull, "%s with room for %d", format, room)
		}
	}
}

func TestTruncatedInput(t *testing.T) {
	table := tableOf(t, "cut.npy", 3, variable("v", datatype.Int32, []int32{1, 2}))
	for _, format := range allFormats {
		var out bytes.Buffer
		require.ErrorIs(t, Write(t.Context(), &out, format, table), formats.ErrTruncated)
		require.Zero(t, out.Len())
	}
}

func TestProgressAndCancellation(t *testing.T) {
	table := choose(t, grid(3, 400, 1000), model.Selection{})
	var reports []int64
	written(t, IPCStream, table, WithProgress(func(done, total int64) {
		require.EqualValues(t, 1_200_000, total)
		reports = append(reports, done)
	}))
	require.Greater(t, len(reports), 2)
	require.IsIncreasing(t, reports)
	require.EqualValues(t, 1_200_000, reports[len(reports)-1])
	for _, format := range allFormats {
		ctx, cancel := context.WithCancel(t.Context())
		rows := choose(t, grid(12, 400, 1000), model.Selection{})
		require.ErrorIs(t, Write(ctx, io.Discard, format, rows, WithProgress(func(_, _ int64) { cancel() })), context.Canceled)
	}
}

func TestMemoryDoesNotGrowWithTheTable(t *testing.T) {
	shared.NeedPools(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(64))
	allocated := func(format Format, table *formats.Table) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		require.NoError(t, Write(t.Context(), io.Discard, format, table))
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	ds := grid(20, 1001, 1000)
	for _, format := range []Format{Parquet, IPCStream} {
		require.Less(t, allocated(format, choose(t, ds, model.Selection{Slice: ":,1:"})), uint64(64<<20), "%s, for 440 MB of rows", format)
	}
}

func TestNilArguments(t *testing.T) {
	_, err := Open(t.Context(), "in", nil, 8)
	require.EqualError(t, err, "in: the reader is nil")
	_, err = Open(t.Context(), "in", bytes.NewReader(nil), -1)
	require.EqualError(t, err, "in: the size -1 is negative")
	_, err = NewRecordReader(t.Context(), nil)
	require.EqualError(t, err, "the table is nil")
	for _, format := range allFormats {
		require.EqualError(t, Write(t.Context(), nil, format, everyKind(t)), "the writer is nil")
		require.EqualError(t, Write(t.Context(), (*bytes.Buffer)(nil), format, everyKind(t)), "the writer is nil")
		require.EqualError(t, Write(t.Context(), new(bytes.Buffer), format, nil), "the table is nil")
	}
}
