package zarr

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
)

// IsZip reports whether a zip archive, which begins with start, holds a store.
// The first member's name mostly tells, which spares reading a long directory.
func IsZip(r io.ReaderAt, size int64, start []byte) bool {
	switch name := firstMember(start); {
	case strings.HasSuffix(name, ".npy"):
		return false
	case IsDocument(path.Base(name)), strings.Contains(name, ".zarr/"):
		return true
	}
	archive, err := blob.OpenZip(r, size, 0)
	return err == nil && hasDocument(archive)
}

// firstMember returns the name in a zip's first local header (APPNOTE 4.3.7), or "".
func firstMember(start []byte) string {
	const lengthAt, nameAt = 26, 30
	if len(start) < nameAt {
		return ""
	}
	end := nameAt + int(binary.LittleEndian.Uint16(start[lengthAt:]))
	return string(start[nameAt:min(end, len(start))])
}

func hasDocument(archive *blob.Zip) bool {
	return slices.ContainsFunc(archive.Names(), func(name string) bool { return IsDocument(path.Base(name)) })
}

// OpenZip is [Open] for a store in a zip archive. Deflated members that are read
// in parts go to a temporary file of at most spoolLimit bytes.
func OpenZip(ctx context.Context, name string, r io.ReaderAt, size, spoolLimit int64) (*model.Dataset, error) {
	archive, err := blob.OpenZip(r, size, spoolLimit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if !hasDocument(archive) {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "%s: the zip archive holds no Zarr store: it has no zarr.json, .zgroup or .zarray", name)
	}
	dataset, err := Open(ctx, name, unwrapped(ctx, archive))
	if err != nil {
		archive.Close()
		return nil, err
	}
	dataset.OnClose(archive)
	return dataset, nil
}

// unwrapped enters the folders that "zip -r" puts around a store: each is the only
// one in a folder without metadata.
func unwrapped(ctx context.Context, archive *blob.Zip) *blob.Zip {
	for range maxDepth {
		names, _ := archive.List(ctx, "") // a zip's listing cannot fail
		if slices.ContainsFunc(names, IsDocument) {
			break
		}
		folders := slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, "/") })
		if len(folders) != 1 {
			break
		}
		archive = archive.Within(folders[0])
	}
	return archive
}
