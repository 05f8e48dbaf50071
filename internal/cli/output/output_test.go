package output

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func writeNew(f *File) error {
	_, err := io.WriteString(f, "new")
	return err
}

// oldFile returns the path of a file that is alone in its folder, and a check
// that it is still alone and holds the given text.
func oldFile(t *testing.T) (string, func(string)) {
	path := filepath.Join(t.TempDir(), "out")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o666))
	return path, func(want string) {
		t.Helper()
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
		entries, err := os.ReadDir(filepath.Dir(path))
		require.NoError(t, err)
		assert.Len(t, entries, 1)
	}
}

func TestReplacingNeedsForce(t *testing.T) {
	path, holds := oldFile(t)
	err := Target{Name: path}.Write(t.Context(), writeNew)
	assert.ErrorIs(t, err, fs.ErrExist)
	assert.ErrorContains(t, err, "--force")
	holds("old")
	require.NoError(t, Target{Name: path, Force: true}.Write(t.Context(), writeNew))
	holds("new")
}

func TestFailureAndCancellationKeepTheOldFile(t *testing.T) {
	path, holds := oldFile(t)
	target, failure := Target{Name: path, Force: true}, errors.New("no space left")
	assert.ErrorIs(t, target.Write(t.Context(), func(f *File) error { return errors.Join(writeNew(f), failure) }), failure)
	holds("old")
	ctx, cancel := context.WithCancel(t.Context())
	assert.ErrorIs(t, target.Write(ctx, func(f *File) error { cancel(); return writeNew(f) }), context.Canceled)
	holds("old")
}

func TestTheInputIsNeverTheOutput(t *testing.T) {
	path, holds := oldFile(t)
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Link(path, link))
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	require.NoError(t, err)
	defer file.Close()
	for _, target := range []Target{
		{Name: path, Inputs: []string{"absent", link}, Force: true},
		{Name: path, Inputs: []string{"-"}, Stdin: file, Force: true},
		{Name: "-", Inputs: []string{path}, Stdout: file},
	} {
		assert.ErrorContains(t, target.Write(t.Context(), writeNew), "the same file")
		holds("old")
	}
}
