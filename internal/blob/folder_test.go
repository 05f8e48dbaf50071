package blob

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
)

// sampleFolder returns a store that lies beside a file "secret".
func sampleFolder(t *testing.T) (store *Folder, dir string) {
	parent := t.TempDir()
	dir = filepath.Join(parent, "store")
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "c", "0"), 0o700))
	for name, text := range map[string]string{"../secret": "secret", "c/0/1": "chunk", "empty": ""} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	links := map[string]string{"inside": "c/0", "up": "..", "out": "../secret", "absolute": filepath.Join(parent, "secret"), "broken": "gone"}
	for name, target := range links {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip("no symbolic links:", err)
		}
	}
	store = NewFolder(dir)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	return store, dir
}

func TestFolderKeepsKeysInside(t *testing.T) {
	store, _ := sampleFolder(t)
	ctx := t.Context()
	for range maxWatched { // the later rounds take the quick way
		for key, want := range map[string]string{"c/0/1": "chunk", "inside/1": "chunk", "empty": ""} {
			got, err := store.Get(ctx, key, nil, 5)
			require.NoError(t, err)
			assert.Equal(t, want, string(got))
		}
		for _, key := range []string{"c/0/2", "c/1/0", "c/0/1/0", "inside/2"} {
			_, err := store.Get(ctx, key, nil, 5)
			assert.ErrorIs(t, err, fs.ErrNotExist, key)
		}
		for _, key := range []string{"../secret", "c/../../secret", "/etc", "", "up/secret", "out", "absolute", "broken", "broken/0", "c"} {
			_, getErr := store.Get(ctx, key, nil, 99)
			_, openErr := store.Open(ctx, key)
			for _, err := range []error{getErr, openErr} {
				assert.Error(t, err, key)
				assert.NotErrorIs(t, err, fs.ErrNotExist, key)
			}
		}
		_, err := store.Get(ctx, "c/0/1", nil, 4)
		assert.ErrorIs(t, err, errkind.ErrMalformed)
	}
}

func TestFolderListsAndOpens(t *testing.T) {
	store, _ := sampleFolder(t)
	ctx := t.Context()
	names, err := store.List(ctx, "")
	require.NoError(t, err)
	assert.Equal(t, []string{"absolute", "broken", "c/", "empty", "inside/", "out", "up"}, names)
	_, err = store.List(ctx, "up/")
	assert.ErrorContains(t, err, "symbolic link")
	_, err = store.List(ctx, "d/")
	assert.ErrorIs(t, err, fs.ErrNotExist)

	object, err := store.Open(ctx, "c/0/1")
	require.NoError(t, err)
	defer object.Close()
	tail := make([]byte, 2)
	require.NoError(t, object.ReadTail(ctx, tail))
	assert.Equal(t, "nk", string(tail))
	assert.ErrorIs(t, object.ReadTail(ctx, make([]byte, 6)), errkind.ErrTruncated)
}

func TestFolderNoticesAChange(t *testing.T) {
	store, dir := sampleFolder(t)
	_, err := store.Get(t.Context(), "c/0/1", nil, 5)
	require.NoError(t, err)
	require.NoError(t, store.Unchanged())
	require.NoError(t, os.Chtimes(filepath.Join(dir, "c/0/1"), time.Time{}, time.Now().Add(time.Second)))
	assert.ErrorIs(t, store.Unchanged(), ErrChanged)
}
