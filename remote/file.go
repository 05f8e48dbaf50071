package remote

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
)

// A File is the bytes at a URL: a storage for package fileview, and a reader for
// checkpoint.OpenReader or arrowio.Open. It is safe for concurrent use.
type File struct {
	name  string
	place *blob.Place
}

// OpenFile opens the bytes at a URL. Since [File.ReadAt] takes no context, ctx
// governs the file until it is closed.
func (c *Client) OpenFile(ctx context.Context, url string) (*File, error) {
	if err := checkURL(url); err != nil {
		return nil, err
	}
	name := blob.Redact(url)
	place, err := c.web.Locate(ctx, url, blob.Search{})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &File{name, place}, nil
}

// checkURL does not repeat what it refuses, which may be a mistyped URL with a secret.
func checkURL(url string) error {
	if blob.IsURL(url) {
		return nil
	}
	return errkind.Errorf(errkind.ErrSelection, "a URL must start with http://, https://, s3:// or gs://")
}

// Name returns the URL without its user, password and query.
func (f *File) Name() string { return f.name }

// Size returns the length in bytes.
func (f *File) Size() int64 { return f.place.Size }

// ReadAt implements [io.ReaderAt]. It fetches and keeps blocks of 64 KiB, and
// fetches ahead of a reader that goes straight through.
func (f *File) ReadAt(p []byte, off int64) (int, error) { return f.place.Object.ReadAt(p, off) }

// ReadRanges fills every range, with many requests at once. A range beyond the
// end is an [io.ErrUnexpectedEOF].
func (f *File) ReadRanges(ctx context.Context, ranges []fileview.Range) error {
	return blob.ReadRanges(ctx, f.place.Object, ranges)
}

// Close stops the file's requests, and frees its blocks and any temporary copy.
func (f *File) Close() error { return f.place.Close() }
