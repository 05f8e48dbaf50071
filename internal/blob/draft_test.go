package blob

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func filesUnder(t *testing.T, dir string) (files []string) {
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		files = append(files, path)
		return err
	}))
	return files[1:]
}

func draftWith(t *testing.T, path, key string, verdict error) *Draft {
	d, err := NewDraft(path, func(string) error { return verdict })
	require.NoError(t, err)
	require.NoError(t, d.Put(key, []byte("x")))
	return d
}

func TestDraftAppearsWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	require.NoError(t, draftWith(t, path, "a/b", nil).Close())
	require.Empty(t, filesUnder(t, dir))

	first, late := draftWith(t, path+"/", "a/b", nil), draftWith(t, path, "late", fs.ErrExist)
	require.NoDirExists(t, path)
	require.NoError(t, first.Commit())
	require.ErrorIs(t, late.Commit(), fs.ErrExist)
	require.NoError(t, late.Close())

	second := draftWith(t, path, "c", nil)
	require.Error(t, second.Put("../escape", nil))
	require.ErrorIs(t, second.Put("c", nil), fs.ErrExist)
	require.FileExists(t, filepath.Join(path, "a", "b"))
	require.NoError(t, second.Commit())
	require.NoError(t, second.Close())
	require.Equal(t, []string{"out", "out/c"}, filesUnder(t, dir))
}

func TestDraftThatWasRemovedFails(t *testing.T) {
	d := draftWith(t, filepath.Join(t.TempDir(), "out"), "a/b", nil)
	require.NoError(t, os.RemoveAll(d.hidden))
	require.ErrorIs(t, d.Put("a/c", nil), fs.ErrNotExist)
}
