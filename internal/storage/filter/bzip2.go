package filter

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
)

// Bzip2 is one or more streams of bzip2. Alone among the codecs it allocates on
// each call, since the standard library's reader cannot be reused.
type Bzip2 struct{ compressor }

// Decode implements [Codec].
func (Bzip2) Decode(dst, src []byte, _ Range) (int, error) {
	r := bzip2.NewReader(bytes.NewReader(src))
	for total := 0; ; {
		room := dst[total:]
		if len(room) == 0 {
			room = make([]byte, 1) // The checksums are tested on reading past the end.
		}
		n, err := r.Read(room)
		total += n
		switch {
		case total > len(dst):
			return 0, damaged("bzip2", ErrTooLong)
		case errors.Is(err, io.EOF):
			return total, nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return 0, damaged("bzip2", errCut)
		case err != nil:
			return 0, damaged("bzip2", err)
		}
	}
}
