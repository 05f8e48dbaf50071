package zarr_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats/zarr"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func open(t testing.TB, path string, opts ...dtio.Option) *dtio.Dataset {
	t.Helper()
	ds, err := dtio.Open(path, opts...)
	require.NoError(t, err)
	t.Cleanup(func() { ds.Close() })
	return ds
}

// streams is a file system whose files can only be read from their start.
type streams struct{ fs.FS }

func (s streams) Open(name string) (fs.File, error) {
	file, err := s.FS.Open(name)
	return struct{ fs.File }{file}, err
}

func TestOpenFSReadsWhatOpenDoes(t *testing.T) {
	path := shared.Path(t, "files/zarr/made/shards.zarr")
	want := open(t, path)
	for _, fsys := range []fs.FS{os.DirFS(path), streams{os.DirFS(path)}} {
		ds, err := zarr.OpenFS(t.Context(), "shards", fsys)
		require.NoError(t, err)
		for _, name := range want.Names() {
			assert.Equal(t, formattest.Values(t, want, name), formattest.Values(t, ds, name), name)
		}
		require.NoError(t, ds.Close())
	}
	_, err := zarr.OpenFS(t.Context(), "nothing", nil)
	assert.ErrorIs(t, err, fs.ErrInvalid)
}

func TestAStoresMetadataStandsForTheStore(t *testing.T) {
	for _, name := range []string{"xarray_v3.zarr/zarr.json", "xarray_v2.zarr/.zmetadata"} {
		assert.Contains(t, open(t, shared.Path(t, "files/zarr/made/"+name)).Names(), "t2m")
	}
}
