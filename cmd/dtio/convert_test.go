package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

// Groups of a fixed size would hold so few rows that the footer outgrew the values.
func TestAVeryWideTableKeepsItsRowsTogether(t *testing.T) {
	const columns, rows = 2500, 240
	fields := make([]string, columns)
	for i := range fields {
		fields[i] = fmt.Sprintf("c%d: int64", i)
	}
	in, out, values := filepath.Join(t.TempDir(), "in"), filepath.Join(t.TempDir(), "out.parquet"), shared.Pattern(8*columns*rows)
	require.NoError(t, os.WriteFile(in, values, 0o666))
	succeed(t, "convert", in, out, "--from", "raw", "--type", "record{"+strings.Join(fields, ",")+"}", "--datarep", "little-endian")
	assert.Contains(t, string(succeed(t, "info", out).stdout), "row groups: 1,")
	assert.Equal(t, shared.Hash(values), shared.Hash(succeed(t, "convert", out, "-", "--to", "bin").stdout))
}
