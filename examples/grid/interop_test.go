//go:build interop

package main

import (
	"context"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/mpijob"
)

const transcript = "4 ranks wrote [37 46 58] values, as [1 2 2] blocks\n3 ranks read them back cyclically, and all are right\n"

func output(t *testing.T, cmd *exec.Cmd) string {
	text, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", text)
	return string(text)
}

func TestInteropGoroutines(t *testing.T) {
	assert.Equal(t, transcript, output(t, exec.Command("go", "run", ".")))
}

func TestInteropMPI(t *testing.T) {
	for _, mpi := range mpijob.All {
		t.Run(string(mpi), func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
			defer cancel()
			dir := t.TempDir()
			grid, readAll, path := filepath.Join(dir, "grid"), filepath.Join(dir, "readall"), filepath.Join(dir, "grid.bin")
			require.NoError(t, mpi.BuildGo(ctx, ".", grid))
			require.NoError(t, mpi.BuildC(ctx, filepath.Join("testdata", "readall.c"), readAll))

			assert.Contains(t, output(t, mpi.Command(ctx, 4, grid, path)), transcript)
			requireWholeArray(t, path)
			assert.Contains(t, output(t, mpi.Command(ctx, 2, grid, "-only", "read", "-readers", "2", path)), "2 ranks read")
			assert.Contains(t, output(t, mpi.Command(ctx, 3, readAll, path)), "98716 of 98716 values are right")
		})
	}
}
