//go:build interop

package fits

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func openPath(t *testing.T, path string) *formats.Dataset {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return mustOpen(t, data)
}

func writePath(t *testing.T, ds *formats.Dataset, opts ...formats.Option) string {
	data, err := formattest.Convert(ds, Write, opts...)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "out.fits")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func TestInteropAstropy(t *testing.T) {
	written := map[string]formattest.Sights{}
	for path, want := range formattest.Peer(t, "make", t.TempDir()) {
		ds, got := openPath(t, path), formattest.Sights{}
		for i, a := range (*model.Dataset)(ds).Arrays() {
			if !hasData(a.Variable()) {
				continue
			}
			got.Add(t, strconv.Itoa(i), a)
			alone := formattest.Sights{}
			alone.Add(t, strconv.Itoa(min(len(a.Fields()), 1)), a)
			written[writePath(t, ds, formats.WithVars(a.Name()))] = alone
			written[writePath(t, ds, formats.WithVars(a.Name()), formats.WithRaw())] = alone
		}
		require.ElementsMatch(t, slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(got)))
		for name := range want {
			assert.Equal(t, want[name], got[name], "reading %s of %s", name, path)
		}
	}
	seen := formattest.Peer(t, slices.AppendSeq([]string{"show"}, maps.Keys(written))...)
	for path, want := range written {
		assert.Equal(t, want, seen[path], "astropy reading %s", path)
	}
}

func TestInteropAstropySeesNulls(t *testing.T) {
	var paths []string
	for _, c := range nullCases {
		paths = append(paths, writePath(t, formattest.Dataset(c.values)))
	}
	seen := formattest.Peer(t, append([]string{"show"}, paths...)...)
	for i, c := range nullCases {
		assert.Equal(t, c.want, strings.Join(seen[paths[i]]["0"].Values, " "), c.values.Name)
	}
}

func TestInteropCutoutStaysOnTheSky(t *testing.T) {
	dir := t.TempDir()
	formattest.Peer(t, "make", dir)
	cube := filepath.Join(dir, "cube.fits")
	sky := func(path string, x, y, z int) []string {
		return formattest.Peer(t, "sky", path, fmt.Sprint(x), fmt.Sprint(y), fmt.Sprint(z))[""]["sky"].Values
	}
	assert.Equal(t, sky(cube, 5, 2, 3), sky(writePath(t, openPath(t, cube), formats.WithSlice("3,2:4,5:")), 0, 0, 0))
}
