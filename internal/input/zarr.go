package input

import (
	"context"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/format/zarr"
)

func isZarrZip(f *File) bool { return zarr.IsZip(f.Reader, f.Size, f.Start) }

// isZarrDocument reports whether the input is a store's metadata, which stands for the store.
func isZarrDocument(f *File) bool { return f.Store != nil && zarr.IsDocument(f.Key) }

func openZarr(ctx context.Context, f *File) (*formats.Dataset, error) {
	if f.Reader == nil || isZarrDocument(f) {
		dataset, err := zarr.Open(ctx, f.Name, f.Store)
		return (*formats.Dataset)(dataset), err
	}
	dataset, err := zarr.OpenZip(ctx, f.Name, f.Reader, f.Size, f.SpoolLimit)
	return (*formats.Dataset)(dataset), err
}
