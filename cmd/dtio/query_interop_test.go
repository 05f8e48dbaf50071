//go:build interop

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runComparison runs a script of testdata that drives dtio and fails on a difference.
func runComparison(t *testing.T, script string) {
	python := os.Getenv("DTIO_PYTHON")
	require.NotEmpty(t, python, "set DTIO_PYTHON to a Python with duckdb, xarray and cftime")
	path, err := filepath.Abs(filepath.Join("testdata", script))
	require.NoError(t, err)
	assert.Regexp(t, `^[1-9][0-9]* cases agree`, execute(t, t.TempDir(), nil, python, "-B", "-W", "ignore", path))
}

func TestInteropConditionsAgreeWithDuckDB(t *testing.T) { runComparison(t, "conditions.py") }

func TestInteropJoinsAndReductionsAgreeWithXarray(t *testing.T) { runComparison(t, "reductions.py") }
