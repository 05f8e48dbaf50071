package compressed

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// Some bits of a zstd file do not change what it decodes to, so the checksums
// of its contents cannot vouch for them. A seal does: it is the last frame
// before the seek table, a skippable one, and holds the CRC-32C of every byte
// of the file outside itself.
const (
	sealPrefix = "\x5d\x2a\x4d\x18" + "\x08\x00\x00\x00" + "dtio"
	sealSize   = len(sealPrefix) + 4
)

// ErrUnsealed says that a file does not end with a seal and a seek table.
var ErrUnsealed = errors.New("it does not end with a seal and a seek table")

// castagnoli builds its table on first use, not when a program starts.
func castagnoli() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }

func seal(sum uint32) []byte { return binary.LittleEndian.AppendUint32([]byte(sealPrefix), sum) }

// WriteSealed compresses all of r as seekable zstd that CheckSeal can vouch for.
func WriteSealed(ctx context.Context, w io.Writer, r io.Reader) error {
	frames, err := newFrameWriter(w, true)
	if err != nil {
		return err
	}
	if err := copyAll(frames, &watchedReader{ctx: ctx, r: r}); err != nil {
		return err
	}
	return frames.Close()
}

// CheckSeal reads all size bytes of r. It returns ErrCorrupt or ErrUnsealed
// unless they are as WriteSealed left them.
func CheckSeal(ctx context.Context, r io.ReaderAt, size int64) error {
	s, ok := openSeekable(r, size)
	if !ok {
		return ErrUnsealed
	}
	defer s.Close()
	last, ok := s.table.EntryByID(s.table.NumFrames() - 1)
	if !ok || last.DecompressedSize != 0 || int(last.CompressedSize) != sealSize {
		return ErrUnsealed
	}
	start, stored := int64(last.CompressedOffset), make([]byte, sealSize)
	if _, err := r.ReadAt(stored, start); err != nil {
		return err
	}
	end, sum := start+int64(sealSize), crc32.New(castagnoli())
	rest := io.MultiReader(io.NewSectionReader(r, 0, start), io.NewSectionReader(r, end, size-end))
	if err := copyAll(sum, &watchedReader{ctx: ctx, r: rest}); err != nil {
		return err
	}
	if !bytes.Equal(stored, seal(sum.Sum32())) {
		return fmt.Errorf("%w: it does not match the seal at byte %d", ErrCorrupt, start)
	}
	return nil
}
