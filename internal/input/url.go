package input

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
)

// zarrMarkers are the documents that the root of a Zarr store may have. Asking
// for them tells a folder from a file, and is the first round trip of opening it.
var zarrMarkers = []string{"zarr.json", ".zmetadata", ".zarray", ".zgroup", ".zattrs"}

func (f *File) openURL(ctx context.Context) error {
	url := f.Name
	f.Name = blob.Redact(url)
	if f.Network == nil {
		return errkind.Errorf(errkind.ErrUnsupported, "%s: this is a URL; package remote opens those", f.Name)
	}
	search := blob.Search{SpoolLimit: f.SpoolLimit, MayBeBare: f.Format == "zarr"}
	if f.Format == "" || f.Format == "zarr" {
		search.Markers = zarrMarkers
	}
	place, err := f.Network.Locate(ctx, url, search)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	f.OnClose(place)
	f.checks = append(f.checks, place.Unchanged)
	f.Store, f.Key, f.place = place.Store, place.Key, place
	if place.Object != nil {
		f.Reader, f.Size = place.Object, place.Size
	}
	return nil
}

// Detach lets a remote file outlive the context that it was opened with. Until
// then, the end of that context also stops the reads that take none.
func (f *File) Detach() {
	if f.place != nil {
		f.place.Detach()
	}
}

// fetchFailure returns the error of a request that failed while the file was
// being parsed. Whatever a parser made of that, its result cannot be trusted.
func (f *File) fetchFailure() error {
	if f.place == nil || f.place.Failure() == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Name, f.place.Failure())
}
