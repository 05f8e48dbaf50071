package fits

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
)

// walker goes from header to header.
type walker struct {
	file  io.ReaderAt
	size  int64
	notes []string
}

func newWalker(name string, r io.ReaderAt, size int64) (*walker, error) {
	switch {
	case r == nil:
		return nil, fmt.Errorf("%s: the reader is nil: %w", name, fs.ErrInvalid)
	case size < 0:
		return nil, fmt.Errorf("%s: the size %d is negative: %w", name, size, fs.ErrInvalid)
	}
	return &walker{file: r, size: size}, nil
}

// walk visits each HDU, and returns why it could not reach the last one's end.
func (w *walker) walk(ctx context.Context, visit func(*hdu)) error {
	budget := int64(maxAllHeaderBytes)
	for index, offset := 0, int64(0); ctx.Err() == nil; index++ {
		if found, err := w.startsHDU(index, offset); !found {
			return err
		}
		u, err := readHDU(w.file, w.size, offset, min(budget, maxHeaderBytes))
		if err != nil {
			return fmt.Errorf("HDU %d: %w", index, err)
		}
		budget -= u.start - offset
		visit(u)
		if u.isCut() {
			return errkind.Errorf(errkind.ErrTruncated, "HDU %d has %d bytes of data from byte %d on, but the file ends at byte %d: it is truncated",
				index, u.size, u.start, w.size)
		}
		offset = u.start + padded(u.size)
	}
	return nil
}

func padded(size int64) int64 { return (size + blockSize - 1) / blockSize * blockSize }

// startsHDU reports whether a header, perhaps cut short, starts at an offset.
// Anything else may follow the last HDU (FITS 4.0, section 3.5).
func (w *walker) startsHDU(index int, offset int64) (bool, error) {
	buffer := make([]byte, min(max(w.size-offset, 0), 8))
	if len(buffer) > 0 {
		if n, err := w.file.ReadAt(buffer, offset); n < len(buffer) {
			return false, err
		}
	}
	start := string(buffer)
	switch {
	case offset == 0 && !strings.HasPrefix("SIMPLE  ", start):
		return false, errkind.Errorf(errkind.ErrMalformed, "it does not start with the keyword SIMPLE, as a FITS file does")
	case offset == 0 || start != "" && strings.HasPrefix("XTENSION", start):
		return true, nil
	case strings.Trim(start, " \r\n\x00") != "":
		w.notes = append(w.notes, fmt.Sprintf("the %d bytes after HDU %d are no extension, and are not read", w.size-offset, index-1))
	}
	return false, nil
}
