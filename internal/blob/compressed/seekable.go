package compressed

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"

	seekable "github.com/SaveTheRbtz/zstd-seekable-format-go/pkg"
	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"
)

const (
	// maxFrame bounds the plain size of a frame that is read in place, and of
	// the kept frames together unless there are only minSlots.
	maxFrame           = 16 << 20
	minSlots, maxSlots = 2, 256
	maxSeekTable       = 64 << 20

	skippableHeaderSize = 8
	seekFooterSize      = 9
)

// seekableSource decodes only the frames that a read touches. Unlike the
// library's reader it reuses its buffers, so that a scan makes no garbage, and
// lets readers of one frame wait for a single decoding.
type seekableSource struct {
	r       io.ReaderAt
	table   *seekable.SeekTable
	decoder *zstd.Decoder
	packed  sync.Pool // of *[]byte

	open   sync.RWMutex // held by each read, against Close
	closed bool

	mu    sync.Mutex
	slots []*slot // the most recently used first
}

// A slot keeps one decoded frame.
type slot struct {
	meant int64 // the frame that was last sent here; guarded by the source

	mu    sync.Mutex
	holds int64 // -1 for none
	plain []byte
	err   error // why it does not decode; kept, since a scan for damage asks many times
}

// openSeekable reports false for whatever has to be decoded as a stream, which
// then also names any damage.
func openSeekable(r io.ReaderAt, size int64) (*seekableSource, bool) {
	table, tableSize := readSeekTable(r, size)
	if table == nil {
		return nil, false
	}
	total, largest := tableSize, uint32(1)
	for id := range table.NumFrames() {
		frame, _ := table.EntryByID(id)
		if frame.DecompressedSize > maxFrame || frame.CompressedSize > 2*maxFrame {
			return nil, false
		}
		total, largest = total+int64(frame.CompressedSize), max(largest, frame.DecompressedSize)
	}
	// The last table of two joined files does not list them both.
	if total != size {
		return nil, false
	}
	s := &seekableSource{r: r, table: table, packed: sync.Pool{New: func() any { return new([]byte) }}}
	for range min(max(maxFrame/largest, minSlots), maxSlots) {
		s.slots = append(s.slots, &slot{meant: -1, holds: -1})
	}
	var err error
	s.decoder, err = zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
	return s, err == nil
}

// readSeekTable returns nil if r does not end with a table.
func readSeekTable(r io.ReaderAt, size int64) (table *seekable.SeekTable, tableSize int64) {
	footer := make([]byte, seekFooterSize)
	if size < seekFooterSize || readFull(r, footer, size-seekFooterSize) != nil || binary.LittleEndian.Uint32(footer[5:]) != seekableMagic {
		return nil, 0
	}
	entrySize := 8 + 4*int64(footer[4]>>7) // the top bit adds checksums
	tableSize = skippableHeaderSize + entrySize*int64(binary.LittleEndian.Uint32(footer)) + seekFooterSize
	if tableSize > min(size, maxSeekTable) {
		return nil, 0
	}
	b := make([]byte, tableSize)
	if readFull(r, b, size-tableSize) == nil {
		table, _ = seekable.NewSeekTable(b)
	}
	return table, tableSize
}

func readFull(r io.ReaderAt, p []byte, off int64) error {
	n, err := r.ReadAt(p, off)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return ErrTruncated
	}
	return err
}

func (s *seekableSource) Size() int64 { return int64(s.table.Size()) }

func (s *seekableSource) ReadAt(p []byte, off int64) (n int, err error) {
	s.open.RLock()
	defer s.open.RUnlock()
	if s.closed {
		return 0, fs.ErrClosed
	}
	if off < 0 {
		return 0, fs.ErrInvalid
	}
	for n < len(p) && err == nil {
		at := uint64(off) + uint64(n)
		frame, ok := s.table.EntryByDecompressedOffset(at)
		if !ok {
			return n, io.EOF
		}
		slot := s.slotFor(frame.ID)
		slot.mu.Lock()
		if err = s.decode(slot, frame); err == nil {
			n += copy(p[n:], slot.plain[at-frame.DecompressedOffset:])
		}
		slot.mu.Unlock()
	}
	return n, err
}

// slotFor returns the slot of a frame, or else that which was used longest ago.
func (s *seekableSource) slotFor(id int64) *slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.slots, func(s *slot) bool { return s.meant == id })
	if i < 0 {
		i = len(s.slots) - 1
	}
	found := s.slots[i]
	copy(s.slots[1:], s.slots[:i])
	s.slots[0], found.meant = found, id
	return found
}

// decode stops at the size in the seek table, whatever the frame itself claims.
func (s *seekableSource) decode(into *slot, frame seekable.FrameOffsetEntry) error {
	if into.holds == frame.ID {
		return into.err
	}
	packed := s.packed.Get().(*[]byte)
	defer s.packed.Put(packed)
	*packed = slices.Grow((*packed)[:0], int(frame.CompressedSize))[:frame.CompressedSize]
	if err := readFull(s.r, *packed, int64(frame.CompressedOffset)); err != nil {
		return err
	}
	const slack = 64 // lets the decoder copy whole vectors
	into.holds, into.err, into.plain = frame.ID, nil, slices.Grow(into.plain[:0], int(frame.DecompressedSize)+slack)
	plain, err := s.decoder.DecodeAll(*packed, into.plain)
	if err == nil && (len(plain) != int(frame.DecompressedSize) || s.table.HasChecksums() && uint32(xxhash.Sum64(plain)) != frame.Checksum) {
		err = errors.New("it does not match the seek table")
	}
	if err != nil {
		// The cause is not wrapped, lest a frame that ends early pass for the
		// end of the file.
		into.err = fmt.Errorf("%w in the zstd frame at byte %d: %s", ErrCorrupt, frame.CompressedOffset, err.Error())
		return into.err
	}
	into.plain = plain
	return nil
}

func (s *seekableSource) Close() error {
	s.open.Lock()
	defer s.open.Unlock()
	s.closed, s.slots = true, nil
	s.decoder.Close()
	return nil
}
