//go:build interop

package mpi_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/mpijob"
)

func TestInteropScenarios(t *testing.T) {
	for _, mpi := range mpijob.All {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
		defer cancel()
		dir := t.TempDir()
		job := filepath.Join(dir, "job")
		require.NoError(t, mpi.BuildGo(ctx, "./testdata/job", job))
		for _, c := range []struct {
			scenario     string
			ranks, times int
			line         string
		}{
			{"pool", 3, 3, "same true; rank 1: context canceled, true\n"},
			{"leave", 3, 2, "rank 1 left the group: file does not exist; true\n"},
			{"threads", 2, 2, "totals [150 300 450 600]\n"},
			{"farewell", 2, 1, "short true; rank 1 left the group: file does not exist\n"},
			{"long", 2, 1, "2147483653 bytes: abcdefgh\n"},
			{"fault", 1, 1, "the file was truncated"},
			{"adopt", 4, 4, "MPI has not been started; [0 1]; MPI allows only the thread that started it; <nil>; 0\n"},
		} {
			t.Run(string(mpi)+"/"+c.scenario, func(t *testing.T) {
				output, err := mpi.Command(ctx, c.ranks, job, c.scenario, filepath.Join(dir, c.scenario)).CombinedOutput()
				require.NoError(t, err, "%s", output)
				assert.Equal(t, c.times, strings.Count(string(output), c.line), "%s", output)
			})
		}
		woven, err := os.ReadFile(filepath.Join(dir, "pool"))
		require.NoError(t, err)
		assert.True(t, strings.Repeat("abc", 100_000) == string(woven))
	}
}
