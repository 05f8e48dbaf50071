package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/format/checksums"
)

// A File is an open checkpoint whose header has been verified. Without
// [WithComm] it is safe for concurrent use.
type File struct {
	path string
	comm comm.Comm

	stored     storedFile
	storedSize int64
	codec      compressed.Codec
	unpacked   compressed.Source // nil for a plain file
	plain      io.ReaderAt
	size       int64

	layout    *layout
	verified  *checksums.Reader
	variables []Variable
	indices   map[string]int // into variables
}

// Open opens a plain or compressed checkpoint.
func Open(ctx context.Context, path string, opts ...Option) (*File, error) {
	return open(ctx, path, newConfig(opts), checksums.Open)
}

// A verifier checks the header and the table of checksums, strictly or not.
type verifier func(plain io.ReaderAt, size int64, h *cdf.Header) (*checksums.Reader, error)

func open(ctx context.Context, path string, config config, verify verifier) (*File, error) {
	c, location := config.comm, path
	path = blob.Redact(location)
	if c == nil {
		return nil, nilComm(path)
	}
	f := &File{path: path, comm: c}
	err := f.openBytes(ctx, location, config.network)
	if err == nil {
		err = f.readHeader(verify)
	}
	var identity uint32
	if err == nil {
		identity = f.verified.Identity()
	}
	_, err = decide(ctx, c, identity, inFile(path, err), func(all []uint32) ([]struct{}, error) {
		if slices.Min(all) != slices.Max(all) {
			return nil, errkind.Errorf(ErrInvalid, "%s: the ranks have opened different checkpoints", path)
		}
		return []struct{}{{}}, nil
	})
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close closes the file. It is not collective.
func (f *File) Close() (err error) {
	if f.unpacked != nil {
		err = f.unpacked.Close()
	}
	if f.stored != nil {
		err = cmp.Or(f.stored.Close(), err)
	}
	return err
}

func (f *File) openBytes(ctx context.Context, location string, network blob.Network) (err error) {
	f.stored, f.storedSize, err = openStored(ctx, location, network)
	if err != nil {
		return err
	}
	f.plain, f.size = f.stored, f.storedSize
	magic, err := f.magic()
	f.codec = compressed.Detect(magic)
	if err != nil || f.codec == compressed.None {
		return err
	}
	f.unpacked, err = compressed.Open(ctx, f.stored, f.size, 0)
	if checksums.IsDamage(err) {
		return checksums.Damaged("the compressed file", 0, f.storedSize, err.Error())
	} else if err != nil {
		return err
	}
	f.plain, f.size = f.unpacked, f.unpacked.Size()
	return nil
}

func (f *File) magic() ([]byte, error) {
	magic := make([]byte, min(f.size, int64(len(cdf5Magic))))
	return magic, checksums.ReadPlace(f.plain, "the header", magic, 0)
}

const cdf5Magic = "CDF\x05"

func (f *File) readHeader(verify verifier) error {
	h, err := f.parseHeader()
	if err != nil {
		return err
	}
	f.verified, err = verify(f.plain, f.size, h)
	if err != nil {
		return err
	}
	f.layout = f.verified.Layout()
	if err := f.listVariables(); err != nil {
		return checksums.Damaged("the header", 0, h.Size, err.Error())
	}
	return nil
}

func (f *File) parseHeader() (*cdf.Header, error) {
	magic, err := f.magic()
	switch {
	case err != nil:
		return nil, err
	case f.size == 0:
		return nil, fmt.Errorf("%w: the file is empty", ErrNotCheckpoint)
	case !bytes.HasPrefix([]byte(cdf5Magic), magic):
		return nil, fmt.Errorf("%w, or its magic number in bytes 0 to 3 is damaged: it starts with %q, not %q", ErrNotCheckpoint, magic, cdf5Magic)
	}
	h, err := cdf.Parse(f.plain, f.size)
	if checksums.IsDamage(err) {
		return nil, checksums.Damaged("the header", 0, min(f.size, cdf.MaxHeader), err.Error())
	}
	return h, err
}

// A valueReader is the verified bytes of a file, with this package's errors.
type valueReader struct {
	*checksums.Reader
	path string
}

func (r valueReader) ReadAt(p []byte, off int64) (int, error) {
	n, err := r.Reader.ReadAt(p, off)
	return n, inFile(r.path, err)
}

func (valueReader) WriteAt([]byte, int64) (int, error) { return 0, errors.ErrUnsupported }
