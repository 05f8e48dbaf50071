// Package blob is keys and bytes: files, folders, zips and, through package
// remote, URLs. It knows nothing of what the bytes mean.
package blob

import (
	"context"
	"errors"
	"io"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
)

// A Store holds objects under keys, which are clean paths with slashes. No key
// leads outside the store. Only an absent key gives an [io/fs.ErrNotExist].
// A Store is safe for concurrent use.
type Store interface {
	// Get returns a whole object, in buf if it fits. One of over limit bytes is
	// an error, which comes before the memory is taken.
	Get(ctx context.Context, key string, buf []byte, limit int64) ([]byte, error)
	// Open returns an object to read parts of. A remote store sends no request
	// yet, so an absent key may show only at the first read.
	Open(ctx context.Context, key string) (Object, error)
	// List returns the names directly under a prefix, which is "" or ends in a
	// slash. So do the names of folders. A store that has no listings returns
	// an [errors.ErrUnsupported].
	List(ctx context.Context, prefix string) ([]string, error)
}

// An Object is the bytes under one key. It is safe for concurrent use.
type Object interface {
	io.ReaderAt
	io.Closer
	// Size returns the length in bytes.
	Size(ctx context.Context) (int64, error)
	// ReadTail fills p with the last bytes, in one request if the object is remote.
	ReadTail(ctx context.Context, p []byte) error
}

// A Range asks for len(Data) bytes from Offset on. It is the same type as
// package fileview's, so one method serves both packages.
type Range = struct {
	Offset int64
	Data   []byte
}

// A RangeReader is a reader for which every call is a round trip. It merges
// ranges that are near, and has many requests in flight. Its ReadAt is for
// metadata: it fetches whole blocks and keeps some.
type RangeReader interface {
	io.ReaderAt
	// ReadRanges fills every range. One beyond the end is an [io.ErrUnexpectedEOF].
	ReadRanges(ctx context.Context, ranges []Range) error
}

// IsRemote reports whether each call to a reader or a store is a round trip, so
// that calls should be few, or else many at once.
func IsRemote(readerOrStore any) bool {
	switch r := readerOrStore.(type) {
	case interface{ Remote() bool }:
		return r.Remote()
	case RangeReader: // a caller's own
		return true
	}
	return false
}

// ReadRanges fills every range from r, all at once if r is a [RangeReader].
// Bytes beyond the end are an [errkind.ErrTruncated].
func ReadRanges(ctx context.Context, r io.ReaderAt, ranges []Range) error {
	if many, ok := r.(RangeReader); ok {
		err := many.ReadRanges(ctx, ranges)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return errkind.Errorf(errkind.ErrTruncated, "%w", err)
		}
		return err
	}
	for _, one := range ranges {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := ReadFull(r, one.Data, one.Offset); err != nil {
			return err
		}
	}
	return nil
}

// ReadFull fills p from offset on. Bytes beyond the end are an [errkind.ErrTruncated].
func ReadFull(r io.ReaderAt, p []byte, offset int64) error {
	n, err := r.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case err == nil, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errkind.Errorf(errkind.ErrTruncated, "needs bytes up to %s but the file ends before that: it is truncated",
			display.Thousands(offset+int64(len(p))))
	}
	return err
}
