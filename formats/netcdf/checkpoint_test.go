package netcdf

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/checkpoint"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

func savedCheckpoint(t *testing.T, u []int16) []byte {
	path, dt := filepath.Join(t.TempDir(), "run.nc"), 0.5
	require.NoError(t, checkpoint.Save(t.Context(), path, []checkpoint.Item{checkpoint.Slice("u", &u), checkpoint.Scalar("dt", &dt)}))
	b, err := os.ReadFile(path)
	require.NoError(t, err)
	return b
}

func readCheckpoint(t *testing.T, b []byte, names ...string) error {
	ds, err := Open(t.Context(), "run.nc", bytes.NewReader(b), int64(len(b)))
	for i := 0; i < len(names) && err == nil; i++ {
		var a *model.Array
		if a, err = (*model.Dataset)(ds).Array(names[i]); err == nil {
			err = a.Read(t.Context(), new(value.Values), 0, a.Len())
		}
	}
	return err
}

func TestEveryFlippedBitOfACheckpointIsAnError(t *testing.T) {
	b := savedCheckpoint(t, []int16{1, 2, 3})
	require.NoError(t, readCheckpoint(t, b, "u", "dt", "dtio_crc32c"))
	for bit := range 8 * len(b) {
		b[bit/8] ^= 1 << (bit % 8)
		require.ErrorContains(t, readCheckpoint(t, b, "u", "dt"), "run.nc", "byte %d, bit %d", bit/8, bit%8)
		b[bit/8] ^= 1 << (bit % 8)
	}
}

func TestTheKindsOfACheckpointsErrors(t *testing.T) {
	b := savedCheckpoint(t, make([]int16, 50_000))
	assert.ErrorIs(t, readCheckpoint(t, b[:len(b)-1]), errkind.ErrTruncated)

	b[len(b)/2] ^= 1
	assert.NoError(t, readCheckpoint(t, b, "dt"))
	err := readCheckpoint(t, b, "u")
	assert.ErrorIs(t, err, errkind.ErrMalformed)
	assert.ErrorIs(t, err, checkpoint.ErrDamaged)
	assert.ErrorContains(t, err, `run.nc: variable "u": it is damaged in bytes`)

	b[bytes.Index(b, []byte(checkpointAttr))+16+4+8+3] = 2
	err = readCheckpoint(t, b)
	assert.ErrorIs(t, err, errkind.ErrUnsupported)
	assert.ErrorContains(t, err, "format version 2")
}
