package mmapio

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func replacement(t *testing.T, path, text string, opts ...Option) *Replacement {
	r, err := Replace(path, opts...)
	require.NoError(t, err)
	_, err = io.WriteString(r, text)
	require.NoError(t, err)
	return r
}

func entries(t *testing.T, dir string) int {
	list, err := os.ReadDir(dir)
	require.NoError(t, err)
	return len(list)
}

func TestCommitAndAbort(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, strings.Repeat("é", 127))
	r := replacement(t, path, "old", WithSync())
	assert.NoFileExists(t, path)
	require.NoError(t, r.Commit())
	require.NoError(t, r.Close())

	r = replacement(t, path, "lost")
	assert.Equal(t, "lost", contents(t, r.TempPath()))
	require.NoError(t, r.Close())
	assert.ErrorIs(t, r.Commit(), fs.ErrClosed)
	assert.Equal(t, "old", contents(t, path))

	r = replacement(t, path, "new")
	_, err := r.Seek(-2, io.SeekEnd)
	require.NoError(t, err)
	_, err = io.WriteString(r, "o")
	require.NoError(t, err)
	require.NoError(t, r.Commit())
	assert.Equal(t, "now", contents(t, path))
	assert.Equal(t, 1, entries(t, dir))
}

func TestWithoutOverwrite(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	first, second := replacement(t, path, "first", WithoutOverwrite()), replacement(t, path, "second", WithoutOverwrite())
	assert.NoError(t, first.Commit())
	assert.ErrorIs(t, linkAndRemove(second.TempPath(), path), fs.ErrExist)
	assert.ErrorIs(t, second.Commit(), fs.ErrExist)
	_, err := Replace(path, WithoutOverwrite())
	assert.ErrorIs(t, err, fs.ErrExist)

	require.NoError(t, linkAndRemove(path, path+"2"))
	assert.Equal(t, "first", contents(t, path+"2"))
	assert.Equal(t, 1, entries(t, dir))
}

func TestErrorsNameTheTarget(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "absent", "out"), ""} {
		_, err := Replace(path)
		assert.ErrorContains(t, err, "create "+path+": ")
		assert.NotContains(t, err.Error(), ".tmp")
	}
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and modes")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	require.NoError(t, os.Symlink("target", link))
	require.NoError(t, replacement(t, link, "made").Commit())
	require.NoError(t, os.Chmod(target, 0o460))
	require.NoError(t, replacement(t, link, "replaced").Commit())

	assert.Equal(t, "replaced", contents(t, target))
	info, err := os.Stat(target)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o460), info.Mode())
	_, err = os.Readlink(link)
	assert.NoError(t, err)
}

func TestReplaceFindsTheParentOfALinkedWorkingDirectory(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "scratch", "job"), 0o777))
	if err := os.Symlink(filepath.Join("scratch", "job"), filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	t.Chdir(filepath.Join(dir, "link"))
	require.NoError(t, replacement(t, "../out", "new").Commit())
	assert.FileExists(t, "../out")
}
