//go:build interop

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestInteropSelectionsAgreeWithXarray(t *testing.T) {
	dir := t.TempDir()
	python := func(mode string) (commands [][]string) {
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), os.Getenv("DTIO_PYTHON"), "testdata/selections.py", mode, dir)
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		require.NoError(t, err, stderr.String())
		require.NoError(t, json.Unmarshal(out, &commands))
		return commands
	}
	commands := python("make")
	require.NotEmpty(t, commands)
	for _, args := range commands {
		succeed(t, append([]string{"convert"}, args...)...)
	}
	require.Equal(t, commands, python("check"))
}
