//go:build interop

package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/mpijob"
)

func TestInteropPartsUnderEachLauncher(t *testing.T) {
	program, err := exec.LookPath("dtio")
	require.NoError(t, err)
	whole := succeed(t, "convert", sample("sst.nc"), "-", "--to", "csv").stdout
	for _, mpi := range mpijob.All {
		t.Run(string(mpi), func(t *testing.T) {
			folder := filepath.Join(t.TempDir(), "sst.parquet")
			output, err := mpi.Command(t.Context(), 3, program, "convert", sample("sst.nc"), folder, "--part", "auto").CombinedOutput()
			require.NoError(t, err, "%s", output)
			parts, err := filepath.Glob(filepath.Join(folder, "*"))
			require.NoError(t, err)
			assert.Len(t, parts, 3)
			joined := succeed(t, "convert", filepath.Join(folder, "*.parquet"), "-", "--to", "csv").stdout
			assert.True(t, string(whole) == string(joined))
		})
	}
}
