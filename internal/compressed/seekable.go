package compressed

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	seekable "github.com/SaveTheRbtz/zstd-seekable-format-go/pkg"
	"github.com/SaveTheRbtz/zstd-seekable-format-go/pkg/framecache"
	"github.com/klauspost/compress/zstd"
)

const (
	// maxFrame bounds the plain size of a frame that is read in place, and
	// of the cached frames together.
	maxFrame = 16 << 20

	skippableHeaderSize = 8
	seekFooterSize      = 9
)

// seekableSource decodes only the frames that a read touches.
type seekableSource struct {
	mu      sync.RWMutex // keeps Close from the library's reads
	reader  *seekable.Reader
	decoder *frameDecoder
	table   seekable.SeekTable
}

// A frameDecoder stops at the largest size in the seek table, whatever a frame
// itself claims or holds.
type frameDecoder struct {
	*zstd.Decoder
	largest int
}

func (d *frameDecoder) DecodeAll(frame, _ []byte) ([]byte, error) {
	const slack = 64 // lets the decoder copy whole vectors
	plain, err := d.Decoder.DecodeAll(frame, make([]byte, 0, d.largest+slack))
	if len(plain) < d.largest/2 {
		plain = bytes.Clone(plain) // the cache counts lengths, not capacities
	}
	return plain, err
}

// openSeekable reports false for whatever has to be decoded as a stream, which
// then also names any damage.
func openSeekable(r io.ReaderAt, size int64) (*seekableSource, bool) {
	s := &seekableSource{decoder: &frameDecoder{}}
	cache := framecache.NewLRU(framecache.Limits{MaxFrames: 1024, MaxBytes: maxFrame})
	var err error
	if s.reader, err = seekable.NewReader(io.NewSectionReader(r, 0, size), s.decoder, seekable.WithReaderFrameCache(cache)); err != nil {
		return nil, false
	}
	if s.table, err = s.reader.SeekTable(); err != nil || !s.measure(size) {
		return nil, false
	}
	s.decoder.Decoder, err = zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
	return s, err == nil
}

// measure finds the largest frame, and reports whether the table lists the whole
// file in frames that suit memory. The last table of two joined files does not.
func (s *seekableSource) measure(size int64) bool {
	entrySize := int64(8)
	if s.table.HasChecksums() {
		entrySize += 4
	}
	total := skippableHeaderSize + entrySize*s.table.NumFrames() + seekFooterSize
	for id := range s.table.NumFrames() {
		frame, _ := s.table.EntryByID(id)
		if frame.DecompressedSize > maxFrame || frame.CompressedSize > 2*maxFrame {
			return false
		}
		s.decoder.largest = max(s.decoder.largest, int(frame.DecompressedSize))
		total += int64(frame.CompressedSize)
	}
	return total == size
}

func (s *seekableSource) Size() int64 { return int64(s.table.Size()) }

func (s *seekableSource) ReadAt(p []byte, off int64) (int, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	n, err := s.reader.ReadAt(p, off)
	var pathErr *fs.PathError
	switch {
	case err == nil, off < 0, errors.As(err, &pathErr), errors.Is(err, os.ErrClosed):
		return n, err
	case errors.Is(err, seekable.ErrClosed):
		return n, os.ErrClosed
	case off+int64(n) >= s.Size():
		return n, io.EOF
	}
	frame, _ := s.table.EntryByDecompressedOffset(uint64(off) + uint64(n))
	// The cause is not wrapped, lest a frame that ends early pass for the
	// end of the file.
	return n, fmt.Errorf("%w in the zstd frame at byte %d: %s", ErrCorrupt, frame.CompressedOffset, err.Error())
}

func (s *seekableSource) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.decoder.Close()
	return s.reader.Close()
}
