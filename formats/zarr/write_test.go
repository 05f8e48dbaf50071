package zarr_test

import (
	"context"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/zarr"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/value"
)

type lengths = map[string]int64

func selectAll(t testing.TB, ds *dtio.Dataset, opts ...formats.Option) []*formats.Table {
	t.Helper()
	tables, err := ds.SelectAll(t.Context(), opts...)
	require.NoError(t, err)
	return tables
}

// write returns the path of a new store that holds a dataset's default selection.
func write(t testing.TB, ds *dtio.Dataset, opts ...zarr.Option) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out.zarr")
	require.NoError(t, zarr.WriteAll(t.Context(), path, selectAll(t, ds), opts...))
	return path
}

// counting returns a dataset whose variable v counts up, along dimensions a, b, c and so on.
func counting(shape ...int64) (*dtio.Dataset, []int32) {
	v, n := &model.Variable{Name: "v", Type: datatype.Int32}, int64(1)
	for i, length := range shape {
		v.Dims, n = append(v.Dims, model.Dim{Name: string(rune('a' + i)), Len: length}), n*length
	}
	values := make([]int32, n)
	for i := range values {
		values[i] = int32(i + 1)
	}
	v.Storage = &storage.Memory{Block: storage.Block{Data: rawbytes.Of(values)}, Shape: shape, Size: 4}
	return formattest.Dataset(v), values
}

func readV(t *testing.T, ds *dtio.Dataset) (values []int32, chunk []int64) {
	t.Helper()
	a, err := ds.Array("v")
	require.NoError(t, err)
	values, err = dtio.Read[int32](t.Context(), a)
	require.NoError(t, err)
	return values, (*model.Array)(a).ChunkShape()
}

// chunkFiles lists the keys of an array's chunks or shards.
func chunkFiles(t *testing.T, folder string) (keys []string) {
	require.NoError(t, fs.WalkDir(os.DirFS(folder), ".", func(key string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && key != "zarr.json" && !strings.HasPrefix(key, ".") {
			keys = append(keys, key)
		}
		return err
	}))
	return keys
}

func TestAnyChunksToAnyChunks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	ds, want := counting(13, 17, 19)
	for round := range 24 {
		chunks, shards := lengths{}, lengths{}
		for _, name := range []string{"a", "b", "c"} {
			chunks[name] = 3 + random.Int64N(8)
			shards[name] = chunks[name] * (1 + random.Int64N(3))
		}
		opts := []zarr.Option{zarr.WithChunks(chunks), zarr.WithCompression([]string{"blosc", "zstd", "gzip", "none"}[round%4])}
		opts = append(opts, []zarr.Option{zarr.WithVersion(2), zarr.WithVersion(3), zarr.WithShards(shards)}[round%3])
		// Half of the budgets are so small that the array passes through the temporary file.
		ds = open(t, write(t, ds, opts...), dtio.WithMemory(20_000<<(random.IntN(2)*10)))
		got, chunk := readV(t, ds)
		require.Equal(t, []int64{chunks["a"], chunks["b"], chunks["c"]}, chunk)
		require.True(t, slices.Equal(want, got), "round %d", round)
	}
}

func TestMapsBecomeSeriesWithOneDecodeOfEach(t *testing.T) {
	maps := formattest.NewCounted([]int64{40, 30, 60}, []int64{1, 30, 60})
	ds := formattest.Dataset(maps.Variable("v"))
	(*model.Dataset)(ds).LimitMemory(64 << 10) // under a quarter of the array
	path := write(t, ds, zarr.WithChunks(lengths{"d1": 8, "d2": 8}))
	chunks, most := maps.Decodes()
	assert.Equal(t, [2]int{40, 1}, [2]int{chunks, most})
	want, _ := readV(t, ds)
	got, _ := readV(t, open(t, path))
	assert.True(t, slices.Equal(want, got))
}

func TestDefaultChunksAndShards(t *testing.T) {
	ds, _ := counting(3, 700, 700)
	_, chunk := readV(t, open(t, write(t, ds, zarr.WithCompression("none"))))
	assert.Equal(t, []int64{3, 350, 700}, chunk)

	ds, want := counting(70, 70, 2)
	path := write(t, ds, zarr.WithChunks(lengths{"a": 1, "b": 1, "c": -1}))
	assert.Equal(t, []string{"c/0/0/0"}, chunkFiles(t, filepath.Join(path, "v")), "4,900 chunks go in a shard")
	got, chunk := readV(t, open(t, write(t, open(t, path))))
	assert.Equal(t, []int64{1, 1, 2}, chunk, "the input's chunks are kept")
	assert.Equal(t, want, got)
}

func TestChunksOfOnlyTheFillValueAreLeftOut(t *testing.T) {
	values := formattest.Numbers("v", datatype.Int16, []int16{0, 0, 1, 2, 0, 0, 0, 3}, 0, 1, 4, 5, 6)
	chunks := zarr.WithChunks(lengths{"n": 2})
	for _, c := range []struct {
		layout zarr.Option
		files  []string
	}{
		{zarr.WithVersion(2), []string{"1", "3"}},
		{zarr.WithVersion(3), []string{"c/1", "c/3"}},
		{zarr.WithShards(lengths{"n": 2}), []string{"c/1", "c/3"}},
	} {
		path := write(t, formattest.Dataset(values), chunks, c.layout)
		assert.Equal(t, c.files, chunkFiles(t, filepath.Join(path, "v")))
		assert.Equal(t, "null null 1 2 null null null 3", formattest.Values(t, open(t, path), "v"))
	}
}

// TestEveryTypeComesBack copies the arrays of stores that have each type, fill value and convention.
func TestEveryTypeComesBack(t *testing.T) {
	for i, name := range []string{"types_v2", "types_v3", "fills_v2", "fills_v3", "missing_v2", "missing_v3", "xarray_v2", "xarray_v3"} {
		in := open(t, shared.Path(t, "files/zarr/made/"+name+".zarr"))
		for j, array := range in.Names() {
			source, err := formattest.Array(in, array)
			require.NoError(t, err)
			path := filepath.Join(t.TempDir(), "out.zarr")
			require.NoError(t, zarr.WriteAll(t.Context(), path, selectAll(t, in, formats.WithVars(array)), zarr.WithVersion(2+(i/2+j)%2)), array)
			out := open(t, path)
			for _, field := range source.Fields() {
				if field.Type().Kind != value.Struct {
					assert.Equal(t, formattest.Values(t, in, array, field.Name()), formattest.Values(t, out, field.Name()), "%s/%s", name, array)
				}
			}
			if source.Fields() == nil {
				want := formattest.Values(t, in, array)
				if source.Type().Kind == value.Date { // CF has no type for dates alone
					want = strings.ReplaceAll(strings.ReplaceAll(want+" ", " ", "T00:00:00 "), "nullT00:00:00", "null")
				}
				if source.Type().Kind != value.Duration {
					assert.Equal(t, strings.TrimSpace(want), formattest.Values(t, out, array), "%s/%s", name, array)
				}
			}
		}
	}
}

func TestAMissingValueOfNaNIsWrittenAsTheFillValue(t *testing.T) {
	source, err := zarr.OpenFS(t.Context(), "source", fstest.MapFS{
		"zarr.json": {Data: []byte(`{"zarr_format": 3, "node_type": "array", "shape": [3], "data_type": "float32", "fill_value": 0,
			"chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [3]}}, "chunk_key_encoding": "default",
			"codecs": [{"name": "bytes", "configuration": {"endian": "big"}}], "attributes": {"_FillValue": 2, "missing_value": NaN}}`)},
		"c/0": {Data: []byte("\x3f\x80\x00\x00" + "\x40\x00\x00\x00" + "\x7f\xc0\x00\x00")},
	})
	require.NoError(t, err)
	path := write(t, source, zarr.WithVersion(2))
	assert.Equal(t, "1 null null", formattest.Values(t, open(t, path), "data"))
	attrs, err := os.ReadFile(filepath.Join(path, "data", ".zattrs"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"missing_value": 2.0, "_ARRAY_DIMENSIONS": ["dim_0"]}`, string(attrs))
}

func TestAttributesOfTextAndOfPackedValuesComeBack(t *testing.T) {
	for _, version := range []int{2, 3} {
		// The _FillValue of 1e20 is none of its int16s.
		packed := open(t, shared.Path(t, "files/awkward/fill_too_big.nc"))
		copied := open(t, write(t, packed, zarr.WithVersion(version)))
		assert.Equal(t, formattest.Values(t, packed, "tas"), formattest.Values(t, copied, "tas"))
		a, err := copied.Array("tas")
		require.NoError(t, err)
		assert.Equal(t, [2]string{"int16", "float32"}, [2]string{a.Raw().Type(), a.Type()})

		flags := &model.Variable{
			Name: "qc", Kind: value.Text, Type: datatype.Char, Width: 1, Dims: []model.Dim{{Name: "n", Len: 2}},
			Attrs:   value.Attrs{{Name: "_FillValue", Value: " "}},
			Storage: &storage.Memory{Block: storage.Block{Data: []byte("1 ")}, Shape: []int64{2}, Size: 1},
		}
		source := (*formats.Dataset)(model.NewDataset(model.Header{Vars: []*model.Variable{flags}, Coordinates: true}))
		copied = open(t, write(t, source, zarr.WithVersion(version), zarr.WithChunks(lengths{"n": 1})))
		assert.Equal(t, "'1' ' '", formattest.Values(t, copied, "qc"))
		a, err = copied.Array("qc")
		require.NoError(t, err)
		want := map[int][]formats.Attr{2: {{Name: "_FillValue", Value: " "}}, 3: {}}
		assert.Equal(t, want[version], a.Attrs())
	}
}

func TestNamesAndAttributesStayText(t *testing.T) {
	v := formattest.Numbers("../up", datatype.Float32, []float32{1})
	v.Attrs = value.Attrs{{Name: `a"b`, Value: "é\n𝄞"}, {Name: "limit", Value: []float64{math.Inf(1)}}, {Name: "whole", Value: []float32{2}}}
	path := write(t, formattest.Dataset(v, formattest.Numbers("zarr.json", datatype.Int8, []int8{1})))
	ds := open(t, path)
	assert.Equal(t, []string{"_.._up", "_zarr.json"}, ds.Names())
	a, err := ds.Array("_.._up")
	require.NoError(t, err)
	assert.Equal(t, []formats.Attr{{Name: `a"b`, Value: "é\n𝄞"}, {Name: "limit", Value: "Infinity"}, {Name: "whole", Value: []float64{2}}}, a.Attrs())
}

func TestAStoreAppearsWholeOrNotAtAll(t *testing.T) {
	ds, want := counting(4, 4)
	path := write(t, ds)
	other, _ := counting(2)
	assert.ErrorIs(t, zarr.WriteAll(t.Context(), path, selectAll(t, other)), fs.ErrExist)

	ctx, cancel := context.WithCancel(t.Context())
	err := zarr.WriteAll(ctx, path, selectAll(t, other), zarr.WithOverwrite(), zarr.WithProgress(func(float64) { cancel() }))
	assert.ErrorIs(t, err, context.Canceled)
	got, _ := readV(t, open(t, path))
	assert.Equal(t, want, got)
	beside, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, beside, 1)

	assert.ErrorIs(t, zarr.WriteAll(t.Context(), filepath.Dir(path), selectAll(t, other), zarr.WithOverwrite()), fs.ErrExist)
	assert.Error(t, zarr.Write(t.Context(), path, nil, zarr.WithOverwrite()))
	require.NoError(t, zarr.WriteAll(t.Context(), path, selectAll(t, other), zarr.WithOverwrite()))
	got, _ = readV(t, open(t, path))
	assert.Equal(t, []int32{1, 2}, got)
}

func TestAnInputChunkBeyondTheBudgetIsRefused(t *testing.T) {
	ds, _ := counting(100, 100)
	small := open(t, write(t, ds), dtio.WithMemory(100_000))
	err := zarr.WriteAll(t.Context(), filepath.Join(t.TempDir(), "out.zarr"), selectAll(t, small), zarr.WithChunks(lengths{"a": 1}))
	assert.ErrorIs(t, err, formats.ErrUnsupported)
	assert.ErrorContains(t, err, "a chunk of the input")
}

// storeOf returns a store of version 2 with one array of bytes, in one chunk.
func storeOf(t *testing.T, length int, codec string, chunk []byte) *dtio.Dataset {
	folder := t.TempDir()
	document := fmt.Appendf(nil, `{"zarr_format": 2, "shape": [100], "chunks": [%d], "dtype": "|u1", "order": "C",
		"fill_value": 7, "compressor": {"id": %q}}`, length, codec)
	require.NoError(t, os.WriteFile(filepath.Join(folder, ".zarray"), document, 0o666))
	if chunk != nil {
		require.NoError(t, os.WriteFile(filepath.Join(folder, "0"), chunk, 0o666))
	}
	return open(t, folder)
}

func TestTheDefaultBudgetGrowsToHoldAnInputChunk(t *testing.T) {
	ds := storeOf(t, 64<<20, "zstd", nil)
	assert.Equal(t, formattest.Values(t, ds, "data"), formattest.Values(t, open(t, write(t, ds)), "data"))
	assert.Contains(t, fmt.Sprint((*model.Dataset)(ds).ReadNotes()), "raised to 256")
}

func TestAChunkThatCannotFillItsShapeIsRefusedUndecoded(t *testing.T) {
	for _, codec := range []string{"zstd", "zlib", "gzip", "blosc", "lz4"} {
		a, err := storeOf(t, 400<<20, codec, make([]byte, 100)).Array("data")
		require.NoError(t, err)
		_, err = dtio.Read[uint8](t.Context(), a)
		assert.ErrorIs(t, err, formats.ErrMalformed)
		assert.ErrorContains(t, err, `chunk "0": it is damaged: its codecs cannot make 419,430,400 bytes of the 100`)
	}
}

func TestNetCDFsDefaultFillStaysMissingWithoutAFillValue(t *testing.T) {
	for _, version := range []int{2, 3} {
		ds := (*formats.Dataset)(model.NewDataset(model.Header{Coordinates: true, Vars: []*model.Variable{{
			Name: "v", Type: datatype.Int16, Dims: []model.Dim{{Name: "n", Len: 3}},
			Coding:  cf.Variable{Type: datatype.Int16, DefaultFill: true}.Coding,
			Storage: &storage.Memory{Block: storage.Block{Data: rawbytes.Of([]int16{1, -32767, 0})}, Shape: []int64{3}, Size: 2},
		}}}))
		want := formattest.Values(t, ds, "v")
		require.NotContains(t, want, "32767")
		for range 2 { // a copy of the copy too
			ds = open(t, write(t, ds, zarr.WithVersion(version), zarr.WithChunks(lengths{"n": 1})))
			assert.Equal(t, want, formattest.Values(t, ds, "v"))
			a, err := ds.Array("v")
			require.NoError(t, err)
			assert.Empty(t, a.Attrs())
		}
	}
}

func ExampleWrite() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "series.zarr")

	maps, err := dtio.Open("../../testdata/sst.nc")
	if err != nil {
		panic(err)
	}
	defer maps.Close()
	table, err := maps.Select(ctx, formats.WithVars("sst"))
	if err != nil {
		panic(err)
	}
	if err := zarr.Write(ctx, path, table, zarr.WithChunks(map[string]int64{"time": -1, "lat": 32, "lon": 32})); err != nil {
		panic(err)
	}

	series, err := dtio.Open(path)
	if err != nil {
		panic(err)
	}
	defer series.Close()
	fmt.Println(series.Format(), series.Names())
	// Output: zarr [lat lon sst time]
}
