package compressed

import (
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
	decoder *zstd.Decoder
	table   seekable.SeekTable
}

// openSeekable reports false for whatever has to be decoded as a stream, which
// then also names any damage.
func openSeekable(r io.ReaderAt, size int64) (*seekableSource, bool) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxWindow), zstd.WithDecoderConcurrency(0))
	if err != nil {
		return nil, false
	}
	cache := framecache.NewLRU(framecache.Limits{MaxFrames: 1024, MaxBytes: maxFrame})
	reader, err := seekable.NewReader(io.NewSectionReader(r, 0, size), decoder, seekable.WithReaderFrameCache(cache))
	if err == nil {
		if table, err := reader.SeekTable(); err == nil && covers(table, size) {
			return &seekableSource{reader: reader, decoder: decoder, table: table}, true
		}
	}
	decoder.Close()
	return nil, false
}

// covers reports whether the table lists the whole file in frames of a size
// that suits memory. The last table of two joined files does not.
func covers(table seekable.SeekTable, size int64) bool {
	entrySize := int64(8)
	if table.HasChecksums() {
		entrySize += 4
	}
	total := skippableHeaderSize + entrySize*table.NumFrames() + seekFooterSize
	for id := range table.NumFrames() {
		frame, _ := table.EntryByID(id)
		if frame.DecompressedSize > maxFrame || frame.CompressedSize > 2*maxFrame {
			return false
		}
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
