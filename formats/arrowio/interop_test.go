//go:build interop

package arrowio

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/value"
)

// python runs a script of testdata on a folder.
func python(t *testing.T, script, dir string) []byte {
	interpreter := os.Getenv("DTIO_PYTHON")
	require.NotEmpty(t, interpreter, "set DTIO_PYTHON to a Python with pyarrow, duckdb, pandas and astropy")
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), interpreter, "-B", filepath.Join("testdata", script), dir)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s", &stderr)
	return out
}

// edges returns a table of several row groups, with the values that make
// statistics and encodings hard.
func edges(t *testing.T) *formats.Table {
	const rows = 300_000
	quietNaN := math.Float64frombits(0x7ff8 << 48) // the one that text reads back as
	r := rand.New(rand.NewPCG(1, 1))
	missing := value.Coding{Missing: []any{int64(9)}}
	orNull := func(v uint64) uint64 { return []uint64{v, v, 9}[r.IntN(3)] }
	return tableOf(t, "edges", rows,
		variable("id", datatype.Int64, sequence(rows, func(i int) int64 { return int64(i) - 1000 })),
		coded(variable("clock", datatype.Uint32, sequence(rows, func(i int) uint32 { return uint32(orNull(1<<31 + uint64(100*i+r.IntN(99)))) })), missing),
		coded(variable("u64", datatype.Uint64, sequence(rows, func(i int) uint64 { return orNull(uint64(i) * (math.MaxUint64 / rows)) })), missing),
		coded(variable("u8", datatype.Uint8, sequence(rows, func(i int) uint8 { return uint8(orNull(uint64(i * 256 / rows))) })), missing),
		variable("nan", datatype.Float64, sequence(rows, func(i int) float64 { return []float64{5, quietNaN}[i%(rows/2)/(rows/2-1)] })),
		variable("zero", datatype.Float32, sequence(rows, func(i int) float32 { return float32(math.Copysign(0, float64(i)-rows/2)) })),
		variable("noise", datatype.Float32, sequence(rows, func(i int) float32 { return float32(i) + r.Float32() })),
		variable("flag", datatype.Bool, sequence(rows, func(i int) byte { return byte(i / (rows - 3)) })),
		texts("name", sequence(rows, func(i int) string { return []string{"null", "", "é", fmt.Sprint("n", i/1000)}[r.IntN(4)] })...))
}

func TestInteropPeersReadOurFiles(t *testing.T) {
	dir := t.TempDir()
	save := func(name string, format Format, table *formats.Table, opts ...Option) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+"."+string(format)), written(t, format, table, opts...), 0o600))
	}
	odd := variable("a: 'b', é😀", datatype.Int8, []int8{1})
	odd.Attrs = value.Attrs{{Name: "units", Value: "km/s"}, {Name: "long_name", Value: "two\nlines, \"quoted\" #"}}
	for name, table := range map[string]*formats.Table{
		"kinds": everyKind(t), "edges": edges(t), "odd": tableOf(t, "odd", 1, odd),
		"grid":  choose(t, grid(3, 701, 1013), model.Selection{Slice: ":,1:"}),
		"empty": choose(t, grid(0, 2, 2), model.Selection{}),
	} {
		for _, format := range inputFormats {
			save(name, format, table)
		}
	}
	save("edges", CSV, edges(t))
	for _, codec := range []string{"snappy", "gzip", "brotli", "none"} {
		save("kinds-"+codec, Parquet, everyKind(t), WithCompression(codec))
	}
	for _, codec := range []string{"zstd", "lz4"} {
		save("kinds-"+codec, IPCFile, everyKind(t), WithCompression(codec))
	}
	python(t, "check_output.py", dir)
}

func TestInteropWeReadPeersFiles(t *testing.T) {
	dir := t.TempDir()
	python(t, "make_input.py", dir)
	files, err := filepath.Glob(filepath.Join(dir, "*.in"))
	require.NoError(t, err)
	require.Greater(t, len(files), 10)
	for _, name := range files {
		t.Run(filepath.Base(name), func(t *testing.T) {
			file, err := os.ReadFile(name)
			require.NoError(t, err)
			want, err := os.ReadFile(name + ".want")
			require.NoError(t, err)
			got, err := convert(t, file, model.Selection{})
			require.NoError(t, err)
			require.Equal(t, string(want), got)
		})
	}
}

func TestInteropSharedParquetFiles(t *testing.T) {
	recorded, err := os.ReadFile(sharedDigests)
	require.NoError(t, err)
	dir := shared.Path(t, "files/parquet")
	digests := python(t, "digest.py", dir)
	require.Equal(t, string(recorded), string(digests), "testdata/digest.py prints the file that the plain test reads")
	checkDigests(t, dir, digests)
}

func TestInteropRandomTables(t *testing.T) {
	dir := t.TempDir()
	python(t, "make_random.py", dir)
	checkDigests(t, dir, python(t, "digest.py", dir))
}
