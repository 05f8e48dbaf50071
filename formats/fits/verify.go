package fits

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dtio/dtio/formats/fits/internal/checksum"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
)

// A Report says how much of a file [Verify] could check.
type Report struct {
	// HDUs counts them all, and Checked those that have a CHECKSUM or a DATASUM.
	HDUs, Checked int
}

// Verify compares each HDU of a FITS file with its CHECKSUM and its DATASUM, where
// it has them. A compressed HDU is checked as it is stored. The error has a line
// for each HDU that differs, and is then a [formats.ErrMalformed]. A file that is
// cut short is a [formats.ErrTruncated].
//
// A file without checksums passes, with none of its HDUs Checked.
func Verify(ctx context.Context, name string, r io.ReaderAt, size int64) (Report, error) {
	w, err := newWalker(name, r, size)
	if err != nil {
		return Report{}, err
	}
	var report Report
	var problems []error
	buffer := make([]byte, min(size, verifyBytes))
	err = w.walk(ctx, func(u *hdu) {
		report.HDUs++
		if u.text("CHECKSUM") == "" && u.text("DATASUM") == "" || u.isCut() {
			return
		}
		report.Checked++
		if err := w.verify(ctx, u, buffer); err != nil {
			problems = append(problems, fmt.Errorf("%s: HDU %d: %w", name, report.HDUs-1, err))
		}
	})
	if ctx.Err() != nil {
		return report, ctx.Err()
	}
	if err == nil && w.notes != nil { // which is all that shows of an HDU whose first card is damaged
		err = errkind.Errorf(errkind.ErrMalformed, "%s", w.notes[0])
	}
	if err != nil {
		problems = append(problems, fmt.Errorf("%s: %w", name, err))
	}
	return report, errors.Join(problems...)
}

// verifyBytes are read at a time.
const verifyBytes = 4 << 20

func (w *walker) verify(ctx context.Context, u *hdu, buffer []byte) error {
	var fill byte
	if strings.EqualFold(u.text("XTENSION"), "TABLE") {
		fill = ' '
	}
	data, err := w.sum(ctx, u.start, u.start+padded(u.size), fill, buffer)
	if err != nil {
		return err
	}
	header, err := w.sum(ctx, u.offset, u.start, ' ', buffer)
	if err != nil {
		return err
	}
	stated, err := strconv.ParseUint(u.text("DATASUM"), 10, 32)
	hasDataSum := u.text("DATASUM") != ""
	switch {
	case hasDataSum && err != nil:
		return errkind.Errorf(errkind.ErrMalformed, "its DATASUM is %q, which is no sum of 32 bits", u.text("DATASUM"))
	case hasDataSum && uint32(stated) != data:
		return errkind.Errorf(errkind.ErrMalformed, "its data, from byte %d up to %d, has changed: the checksum is %d, but DATASUM is %d", u.start, u.start+u.size, data, stated)
	case u.text("CHECKSUM") == "" || checksum.Add(header, data) == checksum.Balanced:
		return nil
	case hasDataSum:
		return errkind.Errorf(errkind.ErrMalformed, "its header, from byte %d up to %d, has changed: the data matches DATASUM, but the whole does not match CHECKSUM", u.offset, u.start)
	}
	return errkind.Errorf(errkind.ErrMalformed, "its header or its data, from byte %d up to %d, has changed: they do not match CHECKSUM", u.offset, u.start+u.size)
}

// sum adds up bytes of the file. Padding that is absent at its end counts as fill.
func (w *walker) sum(ctx context.Context, start, end int64, fill byte, buffer []byte) (uint32, error) {
	var sum checksum.Sum
	for present := min(end, w.size); start < present; {
		piece := buffer[:min(int64(len(buffer)), present-start)]
		if err := blob.ReadRanges(ctx, w.file, []blob.Range{{Offset: start, Data: piece}}); err != nil {
			return 0, err
		}
		_, _ = sum.Write(piece) // never fails
		start += int64(len(piece))
	}
	_, _ = sum.Write(bytes.Repeat([]byte{fill}, int(end-start)))
	return sum.Value(), nil
}
