package columnar

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
)

// A File is the bytes of an input.
type File struct {
	Reader io.ReaderAt
	Size   int64
}

// IsRemote reports whether every read is a round trip.
func (f File) IsRemote() bool { return blob.IsRemote(f.Reader) }

// Check tests that n bytes from offset on lie in the file.
func (f File) Check(offset, n int64) error {
	switch {
	case offset < 0 || n < 0 || offset+n < 0:
		return fmt.Errorf("a header claims %d bytes at offset %d", n, offset)
	case offset+n > f.Size:
		return Truncated(offset+n, f.Size)
	}
	return nil
}

// CheckHeader is Check for bytes that will be held as a header.
func (f File) CheckHeader(offset, n int64) error {
	err := f.Check(offset, n)
	if err == nil && n > MaxHeader {
		return errkind.Errorf(errkind.ErrUnsupported, "a header of %d bytes is over the limit of 256 MiB", n)
	}
	return err
}

// Header returns n bytes of metadata.
func (f File) Header(offset, n int64) ([]byte, error) {
	if err := f.CheckHeader(offset, n); err != nil {
		return nil, err
	}
	p := make([]byte, n)
	if err := blob.ReadFull(f.Reader, p, offset); err != nil {
		return nil, readError{err}
	}
	return p, nil
}

// Footer returns the bytes that end the file before their length and its magic.
func (f File) Footer(magic string) ([]byte, error) {
	end := max(f.Size-int64(4+len(magic)), 0)
	tail, err := f.Header(end, f.Size-end)
	if err != nil {
		return nil, err
	}
	if end < int64(len(magic)) || string(tail[4:]) != magic {
		return nil, errkind.Errorf(errkind.ErrTruncated,
			"it ends at byte %d without its footer: it is truncated, or still being written", f.Size)
	}
	n := int64(binary.LittleEndian.Uint32(tail))
	return f.Header(end-n, n)
}

// Read fills ranges that have been checked, all at once if the file is remote.
func (f File) Read(ctx context.Context, ranges ...blob.Range) error {
	if err := blob.ReadRanges(ctx, f.Reader, ranges); err != nil {
		return readError{err}
	}
	return nil
}

// Fetched is the bytes that [Reader.Locate] asked for. They are valid only during
// the call that receives them.
type Fetched blob.Range

// Slice returns n bytes from an offset in the file, if they are among f's.
func (f Fetched) Slice(offset, n int64) ([]byte, bool) {
	if offset < f.Offset || offset+n > f.Offset+int64(len(f.Data)) {
		return nil, false
	}
	return f.Data[offset-f.Offset:][:n], true
}
