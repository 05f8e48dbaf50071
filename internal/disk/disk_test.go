package disk

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestReserveChangesNoByte(t *testing.T) {
	f, err := os.Create(filepath.Join(t.TempDir(), "data"))
	require.NoError(t, err)
	defer f.Close()
	if !Local(f) {
		shared.Skip(t, "needs Linux, and a temporary folder on a local file system")
	}
	_, err = f.WriteAt([]byte("abc"), 0)
	require.NoError(t, err)
	require.NoError(t, Reserve(f, 0, 1<<20, false))
	require.NoError(t, Reserve(f, 0, 1, true))
	require.NoError(t, Reserve(f, 3, 1, true))
	data, err := io.ReadAll(f)
	require.NoError(t, err)
	assert.Equal(t, "abc\x00", string(data))

	require.NoError(t, f.Close())
	assert.ErrorIs(t, Reserve(f, 0, 1, true), fs.ErrClosed)
	assert.False(t, Local(f))
}
