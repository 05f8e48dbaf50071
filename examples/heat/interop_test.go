//go:build interop && !mpi

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/mpijob"
)

func TestInteropRestartUnderMPI(t *testing.T) {
	for _, mpi := range mpijob.All {
		t.Run(string(mpi), func(t *testing.T) {
			program := filepath.Join(t.TempDir(), "heat")
			require.NoError(t, mpi.BuildGo(t.Context(), ".", program))
			checkRestart(t, func(ranks int, args ...string) *exec.Cmd { return mpi.Command(t.Context(), ranks, program, args...) })
		})
	}
}

func TestInteropS390xWritesTheSameBytes(t *testing.T) {
	here, there, program := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "heat")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program)
	build.Env = append(os.Environ(), "GOARCH=s390x")
	run(t, build)
	run(t, heatCommand(t, 1, "-steps", "100", "-dir", here))
	run(t, heatCommand(t, 4, "-steps", "50", "-compress", "-dir", there))
	assert.Contains(t, run(t, exec.CommandContext(t.Context(), "qemu-s390x", program, "-ranks", "3", "-steps", "100", "-dir", there)), "resuming at step 50")
	assert.True(t, bytes.Equal(result(t, here, 100), result(t, there, 100)))
}

func TestInteropOtherToolsOpenTheResult(t *testing.T) {
	const script = `
import sys, netCDF4, xarray
nc, ds = netCDF4.Dataset(sys.argv[1]), xarray.open_dataset(sys.argv[1])
u = ds["temperature"]
print(nc.step, u.dims, u.shape, (nc["temperature"][:] == u.values).all(), 273 < u.values.min() < 274, 370 < u.values.max() < 374)`
	dir := t.TempDir()
	run(t, heatCommand(t, 4, "-steps", "200", "-every", "50", "-dir", dir))
	path := filepath.Join(dir, "heat-000200.nc")
	assert.Contains(t, run(t, exec.CommandContext(t.Context(), "ncdump", "-h", path)), "double temperature(y, x)")
	assert.Contains(t, run(t, exec.CommandContext(t.Context(), os.Getenv("DTIO_PYTHON"), "-c", script, path)), "200 ('y', 'x') (128, 128) True True True")
}
