package checkpoint

import (
	"context"
	"errors"
	"io"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/mmapio"
)

// A remoteTile is long enough to come over many connections at once.
const remoteTile = 8 << 20

// A Remote reaches URLs. It is a *Client of package remote, which this package
// does not import, so that a program that reads only files links no HTTP.
type Remote interface{ blob.Linked }

// WithRemote lets [Load], [Open] and [Salvage] take an http, https, s3 or gs URL
// as well as a path. Each rank fetches its own part. The context given to Open
// governs such a file until it is closed.
func WithRemote(r Remote) Option { return func(c *config) { c.network = blob.NetworkOf(r) } }

// A storedFile is a checkpoint's bytes, before any decompression.
type storedFile interface {
	io.ReaderAt
	io.Closer
}

type remoteFile struct {
	io.ReaderAt
	io.Closer
}

// openStored opens a path or a URL, and returns its size too.
func openStored(ctx context.Context, location string, network blob.Network) (storedFile, int64, error) {
	if blob.IsURL(location) && network != nil {
		place, err := network.Locate(ctx, location, blob.Search{})
		if err != nil {
			return nil, 0, err
		}
		return remoteFile{place.Object, place}, place.Size, nil
	}
	file, err := mmapio.Open(location)
	switch {
	case err != nil && blob.IsURL(location):
		return nil, 0, errkind.Errorf(errors.ErrUnsupported, "a URL needs the option WithRemote")
	case err != nil:
		return nil, 0, err
	}
	size, err := file.Size()
	return file, size, err
}
