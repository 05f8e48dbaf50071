package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
)

const magic = "\x93NUMPY"

// header is what stands before the values of a .npy file.
type header struct {
	version byte
	size    int64 // with the magic and the padding
	descr   any
	fortran bool
	shape   []model.Dim
}

// readHeader reads exactly the header from r.
func readHeader(r io.Reader) (*header, error) {
	var start [12]byte
	n, err := io.ReadFull(r, start[:10])
	if !strings.HasPrefix(magic, string(start[:min(n, len(magic))])) {
		return nil, errkind.Errorf(errkind.ErrMalformed, "it does not start as a .npy file does")
	}
	if err != nil {
		return nil, cutShort(err)
	}
	h := &header{version: start[6], size: 10}
	if h.version < 1 || h.version > 3 {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "it has version %d.%d of the .npy format; versions 1 to 3 can be read", start[6], start[7])
	}
	if h.version > 1 {
		h.size = 12
		if _, err := io.ReadFull(r, start[10:]); err != nil {
			return nil, cutShort(err)
		}
	}
	length := int64(binary.LittleEndian.Uint32(start[8:]))
	if length > maxHeaderBytes {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "its header claims %d bytes, more than the limit of %d", length, maxHeaderBytes)
	}
	h.size += length
	// The buffer grows with what is there: each member of an archive may claim the limit.
	var text bytes.Buffer
	if _, err := io.CopyN(&text, r, length); err != nil {
		return nil, cutShort(err)
	}
	if err := h.parse(text.Bytes()); err != nil {
		return nil, errkind.Errorf(errkind.ErrMalformed, "its header is malformed: %w", err)
	}
	return h, nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errkind.Errorf(errkind.ErrTruncated, "it ends inside its header: it is truncated")
	}
	return err
}

func (h *header) parse(text []byte) (err error) {
	if h.version < 3 {
		if text, err = charmap.ISO8859_1.NewDecoder().Bytes(text); err != nil {
			return err
		}
	}
	value, err := parseLiteral(string(text))
	if err != nil {
		return err
	}
	entries, _ := value.(map[string]any)
	for _, key := range []string{"descr", "fortran_order", "shape"} {
		if entries[key] == nil {
			return fmt.Errorf("it lacks the key %q", key)
		}
	}
	var ok bool
	if h.fortran, ok = entries["fortran_order"].(bool); !ok {
		return errors.New("fortran_order is neither True nor False")
	}
	h.descr = entries["descr"]
	h.shape, err = parseShape(entries["shape"])
	return err
}

// parseShape takes a tuple, or the list or bare number that some writers give.
func parseShape(value any) ([]model.Dim, error) {
	lengths := []any{value}
	switch v := value.(type) {
	case tuple:
		lengths = v
	case []any:
		lengths = v
	}
	if len(lengths) > maxDims {
		return nil, fmt.Errorf("a shape has %d dimensions, more than the limit of %d", len(lengths), maxDims)
	}
	dims := make([]model.Dim, len(lengths))
	for i, length := range lengths {
		n, ok := length.(int64)
		if !ok || n < 0 {
			return nil, fmt.Errorf("length %d of a shape is negative or no integer", i)
		}
		dims[i].Len = n
	}
	return dims, nil
}
