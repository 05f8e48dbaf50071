//go:build !mpi

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/checkpoint"
	"github.com/dtio/dtio/comm"
)

const childVariable = "DTIO_HEAT_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) != "" {
		main()
	}
	m.Run()
}

func heatCommand(t *testing.T, ranks int, args ...string) *exec.Cmd {
	program, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), program, append(args, "-ranks", fmt.Sprint(ranks))...)
	cmd.Env = append(os.Environ(), childVariable+"=1")
	return cmd
}

func run(t *testing.T, cmd *exec.Cmd) string {
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%v: %s", cmd, out)
	return string(out)
}

func result(t *testing.T, dir string, step int64) []byte {
	b, err := os.ReadFile(filepath.Join(dir, fmt.Sprintf("heat-%06d.nc", step)))
	require.NoError(t, err)
	return b
}

// checkRestart kills a run on four ranks, carries it on with three, and compares
// the result with that of one rank that was never stopped.
func checkRestart(t *testing.T, command func(ranks int, args ...string) *exec.Cmd) {
	killed, straight := t.TempDir(), t.TempDir()
	series, err := checkpoint.NewSeries(killed, "heat")
	require.NoError(t, err)
	cmd := command(4, "-size", "50", "-steps", "1000000", "-every", "7", "-dir", killed)
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool {
		found, err := series.Latest(t.Context())
		return err == nil && found.Step > 14
	}, time.Minute, time.Millisecond)
	require.NoError(t, cmd.Cancel())
	_ = cmd.Wait() // what a launcher reports of a killed job varies

	found, err := series.Latest(t.Context())
	require.NoError(t, err)
	last := found.Step + 30
	log := run(t, command(3, "-size", "50", "-steps", fmt.Sprint(last), "-every", "11", "-dir", killed))
	assert.Contains(t, log, fmt.Sprintf("resuming at step %d", found.Step))
	run(t, heatCommand(t, 1, "-size", "50", "-steps", fmt.Sprint(last), "-every", "1000000", "-dir", straight))
	assert.True(t, bytes.Equal(result(t, straight, last), result(t, killed, last)))
}

func TestARestartOnOtherRanksEndsWithTheSameBytes(t *testing.T) {
	checkRestart(t, func(ranks int, args ...string) *exec.Cmd { return heatCommand(t, ranks, args...) })
}

func TestADamagedCheckpointIsPassedOver(t *testing.T) {
	dir := t.TempDir()
	args := []string{"-steps", "200", "-every", "50", "-dir", dir}
	run(t, heatCommand(t, 4, args...))
	want := result(t, dir, 200)
	damaged := bytes.Clone(want)
	damaged[len(damaged)/2] ^= 1
	require.NoError(t, os.WriteFile(filepath.Join(dir, "heat-000200.nc"), damaged, 0o666))

	log := run(t, heatCommand(t, 6, args...))
	assert.Regexp(t, `passed over .*heat-000200.nc: variable "temperature" is damaged.*\nresuming at step 150`, log)
	assert.True(t, bytes.Equal(want, result(t, dir, 200)))
	assert.Contains(t, run(t, heatCommand(t, 2, args...)), "reached already")
}

// The scheme conserves heat until some reaches the rim, and makes no new extremes.
func TestHeatSpreadsAndIsConserved(t *testing.T) {
	p, err := newPlate(comm.Self(), 64)
	require.NoError(t, err)
	excess := func() (sum float64) {
		for _, u := range p.now {
			sum += u - rim
		}
		return sum
	}
	before := excess()
	for range 12 {
		require.NoError(t, p.advance(t.Context()))
	}
	assert.InEpsilon(t, before, excess(), 1e-9)
	assert.InDelta(t, rim, slices.Min(p.now), 1e-9)
	assert.InDelta(t, hot, slices.Max(p.now), 1e-3)
	assert.True(t, slices.ContainsFunc(p.now, func(u float64) bool { return u > rim+30 && u < hot-30 }))
}

func TestAllRanksFindTheHottestCell(t *testing.T) {
	args := []string{"-size", "20", "-steps", "40"}
	peak := regexp.MustCompile(`hottest cell has 3[0-6]\d\.\d\d K`)
	serial := peak.FindString(run(t, heatCommand(t, 1, append(args, "-dir", t.TempDir())...)))
	require.NotEmpty(t, serial)
	assert.Contains(t, run(t, heatCommand(t, 9, append(args, "-dir", t.TempDir())...)), serial)
}

func TestAnotherSizeIsRefused(t *testing.T) {
	j := job{dir: t.TempDir(), size: 8, steps: 1, every: 1, keep: 1, log: io.Discard}
	require.NoError(t, j.run(t.Context(), comm.Self()))
	j.size = 9
	assert.ErrorContains(t, j.run(t.Context(), comm.Self()), "float64[8 8], not float64[9 9]")
}
