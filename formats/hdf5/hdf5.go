// Package hdf5 reads HDF5 files, and so NetCDF-4, in pure Go. Most programs read
// them through dtio.Open.
//
// A variable is named by its path, such as "beams/left/height". Nothing is parsed
// before it is wanted, a read decodes only the chunks that it meets, on all
// cores, and any number of goroutines may read one file at once.
//
// Values are decoded by the CF conventions, as in a classic NetCDF file. An axis
// takes its name and its coordinates from its dimension scale. A compound dataset
// is a table, and an enum gives its labels.
package hdf5

import (
	"context"
	"io"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/format/hdf5"
)

// Open reads the superblock and the root's attributes of a file of the given size.
// The name appears in messages. The caller keeps r open while the dataset is in use.
//
// A reader has no folder, so external links, external storage and virtual datasets
// that need another file are a [formats.ErrUnsupported]. dtio.Open reads them.
func Open(ctx context.Context, name string, r io.ReaderAt, size int64) (*formats.Dataset, error) {
	dataset, err := hdf5.Open(ctx, name, r, size, hdf5.Folder{})
	return (*formats.Dataset)(dataset), err
}
