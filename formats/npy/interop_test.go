//go:build interop

package npy

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func TestInteropNumpy(t *testing.T) {
	out := t.TempDir()
	written := map[string]formattest.Sights{}
	for path, want := range formattest.Peer(t, "make", t.TempDir()) {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		ds, got := mustOpen(t, data), formattest.Sights{}
		for _, a := range (*model.Dataset)(ds).Arrays() {
			got.Add(t, a.Name(), a)
		}
		assert.Equal(t, want, got, "reading %s", path)

		if filepath.Ext(path) == ".npy" {
			data, err := formattest.Convert(ds, Write)
			require.NoError(t, err, path)
			path = filepath.Join(out, filepath.Base(path))
			require.NoError(t, os.WriteFile(path, data, 0o600))
			written[path] = want
		}
	}
	seen := formattest.Peer(t, slices.AppendSeq([]string{"show"}, maps.Keys(written))...)
	for path, want := range written {
		assert.Equal(t, want, seen[path], "numpy reading %s", path)
	}
}
