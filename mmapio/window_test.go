//go:build unix

package mmapio

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestWindowStopsWhereTheFileDoes(t *testing.T) {
	data, f := shared.Pattern(100_000), fileOf(t, nil)
	for _, size := range []int{0, 3, 10, 5000, 9000, 100_000} {
		require.NoError(t, os.WriteFile(f.Name(), data[:size], 0o666))
		for _, access := range []Access{Dense, Sparse} {
			w, err := f.Map(5, 1<<40, access)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(data[5:max(size, 5)], w.Data), size)
			require.NoError(t, w.Close())
		}
	}
	for _, bad := range [][2]int64{{-1, 1}, {0, -1}, {1, math.MaxInt64}} {
		_, err := f.Map(bad[0], bad[1], Dense)
		assert.ErrorIs(t, err, fs.ErrInvalid)
	}
}

func TestWindowNoticesTruncation(t *testing.T) {
	for _, fill := range []byte{0, 1} {
		for _, size := range []int64{0, 4999, 5000, 5001, 8192, 9000} {
			f := fileOf(t, bytes.Repeat([]byte{fill}, 1<<20))
			w, err := f.Map(100, 4900, Dense)
			require.NoError(t, err)
			require.NoError(t, os.Truncate(f.Name(), size))
			assert.Equal(t, size < 5000, errors.Is(w.Close(), ErrTruncated), size)

			w, err = f.Map(100, 4900, Dense)
			require.NoError(t, err)
			assert.Len(t, w.Data, int(max(min(size, 5000)-100, 0)), "the new size is known")
			assert.NoError(t, w.Close())
		}
	}
}

func TestCloseLeavesWindowsMapped(t *testing.T) {
	f := fileOf(t, []byte("still here"))
	var readers sync.WaitGroup
	for range 4 {
		w, err := f.Map(0, 10, Dense)
		require.NoError(t, err)
		readers.Go(func() {
			for err == nil {
				assert.Equal(t, "still here", string(w.Data))
				err = w.Close()
				if err == nil {
					w, err = f.Map(0, 10, Dense)
				}
			}
			assert.ErrorIs(t, err, fs.ErrClosed)
		})
	}
	m := f.standing.mappings[Dense].Load()
	require.NoError(t, f.Close())
	readers.Wait()
	assert.Zero(t, m.users.Load(), "the last window unmaps")
}

func TestWriteWindowNeverShortens(t *testing.T) {
	f := fileOf(t, []byte("abc"), WithWrite())
	if !f.local {
		shared.Skip(t, "needs Linux, and a temporary folder on a local file system")
	}
	for _, off := range []int64{4, 1} {
		w, err := f.Map(off, 1, Write)
		require.NoError(t, err)
		w.Data[0] = 'X'
		require.NoError(t, w.Close())
	}
	assert.Equal(t, "aXc\x00X", contents(t, f.Name()))

	f.local = false
	_, err := f.Map(0, 1, Write)
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}

func TestPipesAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, unix.Mkfifo(path, 0o666))
	_, err := Open(path)
	assert.ErrorContains(t, err, "is a pipe")
	_, err = Replace(path)
	assert.ErrorContains(t, err, "must not replace")
}
