//go:build interop

package fileview

import (
	"bytes"
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/mpijob"
)

// filesLeftBy runs a command in an empty folder, and returns all that is then in it.
func filesLeftBy(t *testing.T, cmd *exec.Cmd) map[string][]byte {
	cmd.Dir = t.TempDir()
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	entries, err := os.ReadDir(cmd.Dir)
	require.NoError(t, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = os.ReadFile(filepath.Join(cmd.Dir, entry.Name()))
		require.NoError(t, err)
	}
	return files
}

func TestInteropTheSameFilesAsMPICH(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	const mpich, scenarios = mpijob.MPI("mpich"), "./testdata/scenarios"
	program := filepath.Join(t.TempDir(), "program")
	require.NoError(t, mpich.BuildC(ctx, scenarios+".c", program))
	want := filesLeftBy(t, mpich.Command(ctx, 3, program))
	require.Len(t, want, 9)
	compare := func(t *testing.T, cmd *exec.Cmd) {
		got := filesLeftBy(t, cmd)
		assert.Equal(t, slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got)))
		for name := range want {
			assert.True(t, bytes.Equal(want[name], got[name]), "%q differs", name)
		}
	}
	t.Run("goroutines", func(t *testing.T) {
		output, err := exec.CommandContext(ctx, "go", "build", "-o", program, scenarios).CombinedOutput()
		require.NoError(t, err, "%s", output)
		compare(t, exec.CommandContext(ctx, program))
	})
	for _, mpi := range mpijob.All {
		t.Run(string(mpi), func(t *testing.T) {
			require.NoError(t, mpi.BuildGo(ctx, scenarios, program))
			compare(t, mpi.Command(ctx, 3, program))
		})
	}
}
