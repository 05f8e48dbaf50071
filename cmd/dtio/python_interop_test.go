//go:build interop && unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/manual"
	"github.com/dtio/dtio/internal/testkit/shared"
)

// failingInput shows that the recipe raises where pyarrow alone would give a short table.
const failingInput = `
try:
    with dtio("testdata/catalogue.fits", "testdata/sst.nc") as rows:
        rows.read_all()
except subprocess.CalledProcessError as error:
    print("status", error.returncode)
`

// TestInteropPythonRecipe runs the Python of docs/python.md as one program, which
// must print the page's blocks of text.
func TestInteropPythonRecipe(t *testing.T) {
	python := os.Getenv("DTIO_PYTHON")
	require.NotEmpty(t, python, "set DTIO_PYTHON to a Python with pyarrow, pandas and duckdb")
	text, err := os.ReadFile(filepath.Join(shared.Root(), "docs", "python.md"))
	require.NoError(t, err)
	blocks := map[string]string{}
	for _, block := range (manual.Page{Text: string(text)}).Blocks() {
		blocks[block.Language] += block.Text
	}
	require.Contains(t, blocks["python"], "duckdb")
	printed := execute(t, shared.Root(), nil, python, "-B", "-c", blocks["python"]+failingInput)
	assert.Equal(t, blocks["text"]+"status 1", strings.TrimSpace(printed))
}
