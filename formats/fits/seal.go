package fits

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/dtio/dtio/formats/fits/internal/checksum"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/storage"
)

// seal returns the header, with the checksums for data of a given sum. Its
// length does not depend on that.
func (h *cardWriter) seal(dataSum uint32) []byte {
	sealed := cardWriter{text: slices.Clone(h.text)}
	if h.continues && !h.keys["LONGSTRN"] {
		sealed.add("LONGSTRN", "OGIP 1.0", "strings may go on in CONTINUE cards")
	}
	sealed.add("DATASUM", strconv.FormatUint(uint64(dataSum), 10), "")
	at := len(sealed.text) + len("CHECKSUM= '")
	sealed.add("CHECKSUM", checksum.Unset, "")
	text := sealed.finish()
	var sum checksum.Sum
	_, _ = sum.Write(text) // never fails
	copy(text[at:], checksum.Encode(checksum.Add(sum.Value(), dataSum)))
	return text
}

// maxHeldBytes of data wait for their header in memory, and more in a temporary file.
const maxHeldBytes = 4 << 20

// writeHDU writes a header and then the data, although the header holds the data's sum.
func (w *writer) writeHDU(ctx context.Context, before []byte, h *cardWriter) error {
	var sum checksum.Sum
	fill := func(to io.Writer) error { return w.writeData(ctx, io.MultiWriter(to, &sum)) }
	header := func() []byte { return slices.Concat(before, h.seal(sum.Value())) }
	if file, start, ok := rewritable(w.w); ok {
		if _, err := w.w.Write(header()); err != nil {
			return err
		}
		if err := fill(w.w); err != nil {
			return err
		}
		_, err := file.WriteAt(header(), start)
		return err
	}
	data, err := w.newHolder()
	if err != nil {
		return err
	}
	defer data.Close()
	if err := fill(data); err != nil {
		return err
	}
	if _, err := w.w.Write(header()); err != nil {
		return err
	}
	return data.emptyInto(ctx, w.w)
}

// rewritable returns w and its position, if what it is given can be changed
// later. That is not so for a file that appends, as standard output may do unseen.
func rewritable(w io.Writer) (file io.WriterAt, position int64, ok bool) {
	seeker, ok := w.(interface {
		io.WriterAt
		io.Seeker
	})
	if !ok || w == io.Writer(os.Stdout) {
		return nil, 0, false
	}
	position, err := seeker.Seek(0, io.SeekCurrent)
	if err == nil {
		_, err = seeker.WriteAt(nil, position)
	}
	return seeker, position, err == nil
}

// A holder keeps data until its header has been written.
type holder struct {
	memory []byte
	file   *storage.Temporary // in place of memory, if not nil
}

func (w *writer) newHolder() (*holder, error) {
	size, resources := padded(w.dataSize()), w.table.Dataset().Resources()
	switch room := resources.SpoolRoom(); {
	case size <= maxHeldBytes:
		return &holder{memory: make([]byte, 0, size)}, nil
	case size > room:
		err := errkind.Errorf(errkind.ErrUnsupported, "%s: FITS that goes to a pipe or is compressed waits in a temporary file for its checksum, and %s exceed the limit of %s",
			w.table.Dataset().Header().Name, display.Bytes(size), display.Bytes(room))
		return nil, errkind.WithHint(err, "spool-limit", "raises it")
	}
	file, err := resources.NewTemporary()
	return &holder{file: file}, err
}

func (h *holder) Write(p []byte) (int, error) {
	if h.file == nil {
		h.memory = append(h.memory, p...)
	} else if _, err := h.file.Append(p); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (h *holder) emptyInto(ctx context.Context, w io.Writer) error {
	if h.file == nil {
		_, err := w.Write(h.memory)
		return err
	}
	buffer := make([]byte, 1<<20)
	for at := int64(0); at < h.file.Size(); at += int64(len(buffer)) {
		piece := buffer[:min(int64(len(buffer)), h.file.Size()-at)]
		if err := cmp.Or(ctx.Err(), blob.ReadFull(h.file, piece, at)); err != nil {
			return err
		}
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func (h *holder) Close() error {
	if h.file == nil {
		return nil
	}
	return h.file.Close()
}
