package blob

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/storage/filter"
)

// member returns a member that can be read.
func (z *Zip) member(key string) (*zip.File, error) {
	// Deflate cannot do better than this ratio (RFC 1951: 258 bytes from two bits).
	const encryptedFlag, bestRatio = 1, 1032
	f := z.members[z.prefix+key]
	switch {
	case f == nil:
		return nil, Absent(key)
	case f.Flags&encryptedFlag != 0:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "%s is encrypted: unzip the archive first", key)
	case f.Mode()&fs.ModeSymlink != 0:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "%s is a symbolic link, which is not followed in a zip archive", key)
	case f.Method != zip.Store && f.Method != zip.Deflate:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "%s is compressed by zip method %d, not stored or deflated: unzip the archive first", key, f.Method)
	case f.CompressedSize64 > uint64(z.size), f.UncompressedSize64/bestRatio > f.CompressedSize64,
		f.Method == zip.Store && f.UncompressedSize64 != f.CompressedSize64:
		return nil, errkind.Errorf(errkind.ErrMalformed, "the archive is damaged: its directory gives %s an impossible size", key)
	}
	return f, nil
}

// Get implements [Store]. It tests the member's checksum.
func (z *Zip) Get(ctx context.Context, key string, buf []byte, limit int64) ([]byte, error) {
	f, err := z.member(key)
	if err != nil {
		return nil, err
	}
	data, err := Buffer(key, buf, int64(f.UncompressedSize64), limit)
	if err != nil {
		return nil, err
	}
	if err := z.extract(ctx, f, data); err != nil {
		return nil, fmt.Errorf("%s: %w", key, ZipError(err))
	}
	return data, nil
}

// extract fills dst, which has the member's size, with one read of the archive.
func (z *Zip) extract(ctx context.Context, f *zip.File, dst []byte) error {
	start, err := f.DataOffset()
	if err != nil {
		return err
	}
	stored := dst
	if f.Method == zip.Deflate {
		stored = make([]byte, min(f.CompressedSize64, uint64(filter.Deflate{}.MaxEncoded(len(dst)))))
	}
	if err := ReadRanges(ctx, z.archive, []Range{{start, stored}}); err != nil {
		return err
	}
	if f.Method == zip.Deflate {
		if err := (filter.Pipeline{filter.Deflate{}}).Decode(dst, stored, 0, filter.All); err != nil {
			return err
		}
	}
	if crc32.ChecksumIEEE(dst) != f.CRC32 {
		return zip.ErrChecksum
	}
	return nil
}

// Open implements [Store]. A stored member is read in place, and so without its checksum.
func (z *Zip) Open(ctx context.Context, key string) (Object, error) {
	f, err := z.member(key)
	if err != nil {
		return nil, err
	}
	part := &section{whole: z.archive, size: int64(f.UncompressedSize64)}
	if f.Method == zip.Store {
		part.start, err = f.DataOffset()
	} else {
		part.whole, part.start, err = z.inflated.place(ctx, f)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, ZipError(err))
	}
	return part, nil
}

// ZipError gives the errors of the zip and flate packages a kind and a cause.
func ZipError(err error) error {
	var corrupt flate.CorruptInputError
	switch {
	case errors.Is(err, errkind.ErrTruncated):
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errkind.Errorf(errkind.ErrTruncated, "its compressed data ends early: it is truncated")
	case errors.Is(err, zip.ErrChecksum), errors.Is(err, zip.ErrFormat), errors.As(err, &corrupt):
		return errkind.Errorf(errkind.ErrMalformed, "the archive is damaged (%w)", err)
	}
	return err
}

// A section is the [Object] of some bytes of a reader.
type section struct {
	whole       io.ReaderAt
	start, size int64
}

func (s *section) Remote() bool                        { return IsRemote(s.whole) }
func (s *section) Close() error                        { return nil }
func (s *section) Size(context.Context) (int64, error) { return s.size, nil }

func (s *section) ReadAt(p []byte, offset int64) (int, error) {
	return io.NewSectionReader(s.whole, s.start, s.size).ReadAt(p, offset)
}

func (s *section) ReadTail(ctx context.Context, p []byte) error {
	if int64(len(p)) > s.size {
		return ShortTail(s.size, len(p))
	}
	return s.ReadRanges(ctx, []Range{{s.size - int64(len(p)), p}})
}

// ReadRanges implements [RangeReader].
func (s *section) ReadRanges(ctx context.Context, ranges []Range) error {
	moved := make([]Range, len(ranges))
	for i, r := range ranges {
		// The next member's bytes must not pass for this one's.
		if r.Offset < 0 || r.Offset > s.size-int64(len(r.Data)) {
			return fmt.Errorf("needs bytes beyond the %d that it has: %w", s.size, io.ErrUnexpectedEOF)
		}
		moved[i] = Range{s.start + r.Offset, r.Data}
	}
	return ReadRanges(ctx, s.whole, moved)
}

// inflatedMembers holds deflated members side by side in one temporary file, so
// that each is inflated once, however many of its parts are read.
type inflatedMembers struct {
	limit int64

	mu      sync.Mutex
	closed  bool
	spool   *compressed.Spooled
	size    int64
	members map[*zip.File]*inflatedMember
}

type inflatedMember struct {
	start int64
	mu    sync.Mutex
	ready bool
}

// place returns where the inflated bytes of f lie.
func (m *inflatedMembers) place(ctx context.Context, f *zip.File) (io.ReaderAt, int64, error) {
	member, spool, err := m.reserve(f)
	if err != nil {
		return nil, 0, err
	}
	member.mu.Lock()
	defer member.mu.Unlock()
	if !member.ready {
		err = inflateTo(ctx, io.NewOffsetWriter(spool.File(), member.start), f)
		member.ready = err == nil
	}
	return spool, member.start, err
}

func (m *inflatedMembers) reserve(f *zip.File) (*inflatedMember, *compressed.Spooled, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil, nil, fs.ErrClosed
	}
	if member := m.members[f]; member != nil {
		return member, m.spool, nil
	}
	if limit := cmp.Or(m.limit, compressed.DefaultLimit); int64(f.UncompressedSize64) > limit-m.size {
		return nil, nil, &compressed.LimitError{Limit: limit}
	}
	if m.spool == nil {
		spool, err := compressed.NewSpooled()
		if err != nil {
			return nil, nil, err
		}
		m.spool, m.members = spool, map[*zip.File]*inflatedMember{}
	}
	m.members[f] = &inflatedMember{start: m.size}
	m.size += int64(f.UncompressedSize64)
	return m.members[f], m.spool, nil
}

// inflateTo reads a member to its end, where its size and checksum are tested.
func inflateTo(ctx context.Context, w io.Writer, f *zip.File) error {
	const piece = 1 << 20
	stream, err := f.Open()
	if err != nil {
		return err
	}
	defer stream.Close()
	for err == nil {
		_, err = io.CopyN(w, stream, piece)
		err = cmp.Or(err, ctx.Err())
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (m *inflatedMembers) close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	spool := m.spool
	m.closed, m.spool = true, nil
	if spool == nil {
		return nil
	}
	return spool.Close()
}
