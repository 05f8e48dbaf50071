package mmapio

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func fileOf(t *testing.T, data []byte, opts ...Option) *File {
	path := filepath.Join(t.TempDir(), "data")
	require.NoError(t, os.WriteFile(path, data, 0o666))
	f, err := Open(path, opts...)
	require.NoError(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func contents(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestOpen(t *testing.T) {
	dir := t.TempDir()
	_, err := Open(dir)
	assert.ErrorContains(t, err, "is a directory")
	_, err = Open(filepath.Join(dir, "absent"), WithWrite())
	assert.ErrorIs(t, err, fs.ErrNotExist)

	for at, text := range []string{"a", "b"} {
		f, err := Open(filepath.Join(dir, "new"), WithCreate())
		require.NoError(t, err)
		_, err = f.WriteAt([]byte(text), int64(at))
		require.NoError(t, errors.Join(err, f.Close()))
	}
	assert.Equal(t, "ab", contents(t, filepath.Join(dir, "new")))
}

func TestReadOnlyByDefault(t *testing.T) {
	f := fileOf(t, []byte("kept"))
	_, writeErr := f.WriteAt([]byte("x"), 0)
	_, vectorErr := f.WriteVectors([][]byte{{'x'}}, 0)
	_, mapErr := f.Map(0, 1, Write)
	_, lockErr := f.LockShared(t.Context())
	for _, err := range []error{writeErr, vectorErr, mapErr, lockErr, f.Truncate(0)} {
		assert.ErrorIs(t, err, fs.ErrPermission)
		assert.ErrorContains(t, err, f.Name())
	}
	assert.Equal(t, "kept", contents(t, f.Name()))
}

func TestReadAtFollowsTheFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a mapped file cannot be truncated")
	}
	data := bytes.Repeat([]byte("0123456789"), 20_000)
	for _, opts := range [][]Option{nil, {WithPortableReads()}} {
		f := fileOf(t, data[:100_000], opts...)
		require.Equal(t, opts != nil, f.portable != nil)
		for _, size := range []int{100_000, 99_990, 10, 200_000} {
			require.NoError(t, os.WriteFile(f.Name(), data[:size], 0o666))
			for _, length := range []int{99_995, 150_000} {
				got := make([]byte, length)
				n, err := f.ReadAt(got, 3)
				require.Equal(t, min(length, size-3), n)
				assert.True(t, bytes.Equal(data[3:3+n], got[:n]))
				assert.Equal(t, n < length, errors.Is(err, io.EOF))
			}
		}
		require.NoError(t, f.Close())
		_, err := f.ReadAt(make([]byte, 1), 0)
		assert.ErrorIs(t, err, fs.ErrClosed)
		_, err = f.ReadVectors([][]byte{{0}}, 0)
		assert.ErrorIs(t, err, fs.ErrClosed)
		assert.ErrorIs(t, f.Close(), fs.ErrClosed)
	}
}

func TestOpenRefusesPromisesThatOnlyReplaceKeeps(t *testing.T) {
	for _, opt := range []Option{WithSync(), WithoutOverwrite()} {
		_, err := Open(fileOf(t, nil).Name(), WithCreate(), opt)
		assert.ErrorIs(t, err, fs.ErrInvalid)
	}
}
