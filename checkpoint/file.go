package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/cdf"
	"github.com/dtio/dtio/internal/compressed"
	"github.com/dtio/dtio/mmapio"
)

// A File is an open checkpoint whose header has been verified. Without
// [WithComm] it is safe for concurrent use.
type File struct {
	path string
	comm comm.Comm

	stored     *mmapio.File
	storedSize int64
	codec      compressed.Codec
	unpacked   compressed.Source // nil for a plain file
	plain      io.ReaderAt
	size       int64

	layout    *layout
	table     []byte
	variables []Variable
	indices   map[string]int // into variables
}

// Open opens a plain or compressed checkpoint.
func Open(ctx context.Context, path string, opts ...Option) (*File, error) {
	return open(ctx, path, newConfig(opts).comm)
}

func open(ctx context.Context, path string, c comm.Comm) (*File, error) {
	f := &File{path: path, comm: c}
	err := f.openBytes(ctx)
	if err == nil {
		err = f.readHeader()
	}
	var identity uint32
	if err == nil {
		identity = f.sum(f.layout.sums - 1)
	}
	all, err := gatherValues(ctx, c, identity, err)
	if err == nil && slices.Min(all) != slices.Max(all) {
		err = errorf(ErrInvalid, "%s: the ranks have opened different checkpoints", path)
	}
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

func (f *File) openBytes(ctx context.Context) (err error) {
	if f.stored, err = mmapio.Open(f.path); err != nil {
		return err
	}
	if f.storedSize, err = f.stored.Size(); err != nil {
		return err
	}
	f.plain, f.size = f.stored, f.storedSize
	magic, err := f.magic()
	if f.codec = compressed.Detect(magic); err != nil || f.codec == compressed.None {
		return err
	}
	if f.unpacked, err = compressed.Open(ctx, f.stored, f.size, 0); isDamage(err) {
		return f.damage("the compressed file", 0, f.storedSize, err.Error())
	} else if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	f.plain, f.size = f.unpacked, f.unpacked.Size()
	return nil
}

func (f *File) magic() ([]byte, error) {
	magic := make([]byte, min(f.size, int64(len(cdf5Magic))))
	return magic, f.readOwn("the header", magic, 0)
}

const cdf5Magic = "CDF\x05"

// isDamage tells errors in the bytes from failures to get them.
func isDamage(err error) bool {
	kinds := []error{io.EOF, io.ErrUnexpectedEOF, compressed.ErrCorrupt, cdf.ErrFormat, cdf.ErrLimit}
	return slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
}

func (f *File) damage(place string, start, end int64, cause string) *DamageError {
	return &DamageError{Path: f.path, Start: start, End: end, place: place, cause: cause}
}

// readOwn reads bytes that lie outside the variables.
func (f *File) readOwn(place string, p []byte, off int64) error {
	_, err := io.ReadFull(io.NewSectionReader(f.plain, off, int64(len(p))), p)
	if isDamage(err) {
		return f.damage(place, off, off+int64(len(p)), causeOf(err))
	}
	return err
}

func causeOf(err error) string {
	if errors.Is(err, compressed.ErrCorrupt) {
		return err.Error()
	}
	return "the file is truncated"
}

// readHeader trusts the header only as far as it takes to find the table.
func (f *File) readHeader() error {
	h, err := f.parseHeader()
	if err != nil {
		return err
	}
	if err := f.checkVersion(h); err != nil {
		return err
	}
	header := make([]byte, h.Size)
	if err := f.readOwn("the header", header, 0); err != nil {
		return err
	}
	if f.layout, err = layoutOf(h, header); err != nil {
		return f.damage("the header", 0, int64(len(header)), err.Error())
	}
	if err := f.readTable(); err != nil {
		return err
	}
	if checksum(header) != f.sum(0) {
		return f.damage("the header", 0, h.Size, "it does not match its checksum")
	}
	if err := f.listVariables(); err != nil {
		return f.damage("the header", 0, h.Size, err.Error())
	}
	return nil
}

func (f *File) parseHeader() (*cdf.Header, error) {
	magic, err := f.magic()
	switch {
	case err != nil:
		return nil, err
	case f.size == 0:
		return nil, fmt.Errorf("%s: %w: the file is empty", f.path, ErrNotCheckpoint)
	case !bytes.HasPrefix([]byte(cdf5Magic), magic):
		return nil, fmt.Errorf("%s: %w, or its magic number in bytes 0 to 3 is damaged: it starts with %q, not %q", f.path, ErrNotCheckpoint, magic, cdf5Magic)
	}
	h, err := cdf.Parse(f.plain, f.size)
	if isDamage(err) {
		return nil, f.damage("the header", 0, min(f.size, cdf.MaxHeader), err.Error())
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return h, nil
}

// checkVersion comes before all checks that a later version might not pass.
func (f *File) checkVersion(h *cdf.Header) error {
	version, ok := findInt(h.Attrs, attrVersion)
	switch {
	case version > formatVersion:
		return errorf(ErrVersion, "%s: it has checkpoint format version %d, and this dtio reads version %d: unless that number is damaged, use a newer dtio", f.path, version, formatVersion)
	case ok && version == formatVersion:
		return nil
	case ok || slices.ContainsFunc(h.Vars, func(v cdf.Var) bool { return v.Name == varSums }):
		return f.damage("the header", 0, h.Size, "it has no valid attribute "+attrVersion)
	}
	return fmt.Errorf("%s: %w: this NetCDF file has no attribute %s, and no checksums", f.path, ErrNotCheckpoint, attrVersion)
}

// layoutOf insists on the one place that the format allows for each variable,
// which leaves no byte of the file outside the checksums.
func layoutOf(h *cdf.Header, header []byte) (*layout, error) {
	chunk, _ := findInt(h.Attrs, attrChunk)
	if !validChunk(chunk) {
		return nil, errors.New("it has no valid attribute " + attrChunk)
	}
	if err := h.Layout(); err != nil {
		return nil, err
	}
	if h.Records != 0 || len(h.Vars) == 0 || !bytes.Equal(h.Encode(), header) {
		return nil, errors.New("its sizes, offsets and padding do not agree")
	}
	l := newLayout(h, len(h.Vars)-1, chunk)
	if t := l.table(); t.Name != varSums || t.Type != cdf.UInt || !slices.Equal(h.Shape(t), []int64{l.sums}) || l.sums > mostChunks {
		return nil, errors.New("its last variable is not the table of checksums")
	}
	return l, nil
}

func (f *File) readTable() error {
	const place = "the table of checksums"
	begin, end := f.layout.table().Begin, f.layout.FileSize()
	switch {
	case f.size < end:
		return f.damage("the file", f.size, end, fmt.Sprintf("it is truncated, to %d of its %d bytes", f.size, end))
	case f.size > end:
		return f.damage("the file", end, f.size, "it goes on past the end that its header gives")
	}
	f.table = make([]byte, end-begin)
	if err := f.readOwn(place, f.table, begin); err != nil {
		return err
	}
	if checksum(f.table[:len(f.table)-4]) != f.sum(f.layout.sums-1) {
		return f.damage(place, begin, end, "it does not match its own checksum")
	}
	return nil
}

func (f *File) sum(index int64) uint32 { return binary.BigEndian.Uint32(f.table[4*index:]) }
