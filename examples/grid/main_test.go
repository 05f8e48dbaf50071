package main

import (
	"encoding/binary"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
)

func wholeArray() (data []byte) {
	for i := range shape[0] * shape[1] * shape[2] {
		v := value(i/shape[2]/shape[1], i/shape[2]%shape[1], i%shape[2])
		data = binary.BigEndian.AppendUint64(data, math.Float64bits(v))
	}
	return data
}

func requireWholeArray(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.True(t, string(wholeArray()) == string(data))
}

func TestAnyRanksWriteTheSameFile(t *testing.T) {
	for _, n := range []int{1, 4, 6, 31} {
		j := job{path: filepath.Join(t.TempDir(), "grid.bin"), out: io.Discard}
		require.NoError(t, comm.Run(t.Context(), n, j.run))
		requireWholeArray(t, j.path)
	}
}

func TestAWrongValueIsFound(t *testing.T) {
	j, data := job{path: filepath.Join(t.TempDir(), "grid.bin"), only: "read", out: io.Discard}, wholeArray()
	data[len(data)/2]++
	require.NoError(t, os.WriteFile(j.path, data, 0o666))
	assert.ErrorContains(t, comm.Run(t.Context(), 4, j.run), "in place of")
}
