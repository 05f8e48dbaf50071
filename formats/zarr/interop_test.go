//go:build interop

package zarr_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/zarr"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestInteropXarrayZarrPythonAndTensorstore(t *testing.T) {
	args := []string{"testdata/compare.py"}
	add := func(source string, opts ...zarr.Option) {
		path := filepath.Join(t.TempDir(), "out.zarr")
		require.NoError(t, zarr.WriteAll(t.Context(), path, selectAll(t, open(t, source), formats.WithVars("*")), opts...))
		args = append(args, source, path)
	}
	sample := filepath.Join(shared.Root(), "testdata", "sst.nc")
	chunks := zarr.WithChunks(lengths{"time": 1, "lat": 7, "lon": 11})
	for _, version := range []zarr.Option{zarr.WithVersion(2), zarr.WithVersion(3)} {
		for _, compression := range []string{"zstd", "gzip", "none"} {
			add(sample, version, zarr.WithCompression(compression), zarr.WithChunks(lengths{"lat": 50, "lon": 100}))
		}
		add(filepath.Join(shared.Root(), "testdata", "sst4.nc"), version)
		for _, name := range []string{
			"netcdf/oisst_19811231.nc", "netcdf/tos_2001_2002.nc", "awkward/fill_too_big.nc",
			"zarr/made/xarray_v2.zarr", "zarr/made/xarray_v3.zarr",
		} {
			add(shared.Path(t, "files/"+name), version)
		}
	}
	add(shared.Path(t, "files/awkward/float_prof.nc"), zarr.WithVersion(2)) // its characters have a _FillValue
	unwritten := filepath.Join(t.TempDir(), "unwritten.nc")                 // most of its values are default fills
	const script = `import netCDF4, sys
with netCDF4.Dataset(sys.argv[1], "w") as d:
    d.createDimension("x", 4)
    for kind in "i2", "u8", "f4", "f8":
        d.createVariable(kind, kind, "x")[0] = 1`
	require.NoError(t, exec.CommandContext(t.Context(), os.Getenv("DTIO_PYTHON"), "-c", script, unwritten).Run())
	for _, version := range []int{2, 3} {
		add(unwritten, zarr.WithVersion(version), zarr.WithChunks(lengths{"x": 2}))
	}
	add(sample, chunks, zarr.WithShards(lengths{"time": 1, "lat": 49}))

	python := os.Getenv("DTIO_PYTHON")
	require.NotEmpty(t, python, "DTIO_PYTHON must name a Python with xarray, netCDF4, zarr and tensorstore")
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), python, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	compared, err := strconv.Atoi(strings.TrimSpace(string(out)))
	require.NoError(t, err)
	assert.Greater(t, compared, len(args))
}
