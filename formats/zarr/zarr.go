// Package zarr reads and writes Zarr stores of versions 2 and 3. Most programs
// read them through dtio.Open, which takes a folder or a zip.
//
// An array's name is its path in the store, or "data" if it lies at the root.
// Values are decoded by the CF conventions, and dimensions are named as xarray
// names them.
//
// [Write] also rechunks. This turns an archive of maps into time series, within
// the dataset's budget of memory however large the array is:
//
//	table, err := ds.Select(ctx, formats.WithVars("sst"))
//	err = zarr.Write(ctx, "series.zarr", table,
//		zarr.WithChunks(map[string]int64{"time": -1, "lat": 32, "lon": 32}))
package zarr

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/blob"
	store "github.com/dtio/dtio/internal/format/zarr"
)

// OpenFS reads the root's metadata of the store whose keys are the files of fsys,
// which must allow concurrent calls. The name appears in messages. Only a file that
// gives an [fs.ErrNotExist] is an absent chunk. Shards are read in parts if their
// files are [io.ReaderAt]s, and else whole.
func OpenFS(ctx context.Context, name string, fsys fs.FS) (*formats.Dataset, error) {
	if fsys == nil {
		return nil, fmt.Errorf("%s: the file system is nil: %w", name, fs.ErrInvalid)
	}
	dataset, err := store.Open(ctx, name, blob.FS{Files: fsys})
	return (*formats.Dataset)(dataset), err
}
