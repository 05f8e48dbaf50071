package input

import (
	"bytes"
	"context"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/netcdf"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/format/hdf5"
)

func openHDF5(ctx context.Context, f *File) (*formats.Dataset, error) {
	dataset, err := hdf5.Open(ctx, f.Name, f.Reader, f.Size, hdf5.Folder{Store: f.Store, Key: f.Key})
	return (*formats.Dataset)(dataset), err
}

// openNetCDF also takes NetCDF-4, which a user who names the format may well mean.
func openNetCDF(ctx context.Context, f *File) (*formats.Dataset, error) {
	if bytes.HasPrefix(f.Start, []byte(h5.Signature)) {
		return openHDF5(ctx, f)
	}
	return netcdf.Open(ctx, f.Name, f.Reader, f.Size)
}

// hasLongUserBlock looks for HDF5's signature at each power of two beyond f's start.
// Where each look is a round trip, it stops early.
func hasLongUserBlock(f *File) bool {
	const farthestRemote = 64 << 10
	end, found := f.Size, make([]byte, len(h5.Signature))
	if blob.IsRemote(f.Reader) {
		end = min(end, 2*farthestRemote)
	}
	for at := int64(startSize); at < end && at > 0; at *= 2 {
		if blob.ReadFull(f.Reader, found, at) == nil && string(found) == h5.Signature {
			return true
		}
	}
	return false
}
