//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func filesIn(t *testing.T, dir string) int {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	return len(entries)
}

func TestASignalLeavesNoOutput(t *testing.T) {
	for _, args := range [][]string{{"convert", "-", "out.parquet"}, {"pack", "-", "out.bin", "--type", "int32"}} {
		var stderr strings.Builder
		cmd := exec.Command("dtio", args...)
		cmd.Dir, cmd.Stderr = t.TempDir(), &stderr
		stdin, err := cmd.StdinPipe() // stays open and silent
		require.NoError(t, err)
		defer stdin.Close()
		require.NoError(t, cmd.Start())
		require.Eventually(t, func() bool { return filesIn(t, cmd.Dir) == 1 }, time.Minute, 5*time.Millisecond)
		require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
		require.Error(t, cmd.Wait())
		assert.Equal(t, syscall.SIGTERM, cmd.ProcessState.Sys().(syscall.WaitStatus).Signal())
		assert.Equal(t, "dtio: interrupted\n", stderr.String())
		assert.Zero(t, filesIn(t, cmd.Dir))
	}
}

func TestAClosedPipeIsSilent(t *testing.T) {
	for _, args := range [][]string{
		{"convert", sample("sst.nc"), "-", "--to", "csv"},
		{"head", sample("sst.nc"), "-n", "1000000"},
		{"type", "vector(1000000000000,1,2,byte)", "--blocks"},
	} {
		var stderr strings.Builder
		cmd := exec.Command("dtio", args...)
		cmd.Stderr = &stderr
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		_, err = bufio.NewReader(stdout).ReadString('\n')
		require.NoError(t, err)
		stdout.Close()
		assert.NoError(t, cmd.Wait())
		assert.Empty(t, stderr.String())
	}
}

// A limit on the size of files fails a write as a full disk does.
func TestAFailedWriteKeepsTheOldOutput(t *testing.T) {
	for _, name := range []string{"out.parquet", "out.csv", "out.nc", "out.npy.gz", "out.png"} {
		dir := t.TempDir()
		out, command := filepath.Join(dir, name), []string{"convert"}
		if name == "out.png" {
			command = []string{"plot", "--slice", "0"}
		}
		require.NoError(t, os.WriteFile(out, []byte("old"), 0o666))
		cmd := exec.Command("sh", append([]string{"-c", `ulimit -f 8; exec dtio "$@"`, "sh"}, append(command, sample("sst.nc"), out, "--force")...)...)
		message, _ := cmd.CombinedOutput()
		assert.Equal(t, exitFailure, cmd.ProcessState.ExitCode())
		assert.Contains(t, string(message), name+": file too large")
		kept, err := os.ReadFile(out)
		require.NoError(t, err)
		assert.Equal(t, "old", string(kept))
		assert.Equal(t, 1, filesIn(t, dir))
	}
}
