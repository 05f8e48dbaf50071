// Package inflate decodes deflate streams (RFC 1951) that lie whole in memory.
package inflate

import (
	"bytes"
	"errors"
	"hash/adler32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

// ErrFull says that the result is longer than the room for it.
var ErrFull = errors.New("the result does not fit")

var readers = sync.Pool{New: func() any { return flate.NewReader(nil) }}

// Decode inflates the stream at the start of src into dst, and returns how many
// bytes it wrote and read.
func Decode(dst, src []byte) (written, read int, err error) {
	in := bytes.NewReader(src)
	r := readers.Get().(io.Reader)
	defer readers.Put(r)
	err = r.(flate.Resetter).Reset(in, nil)
	for err == nil {
		room := dst[written:]
		if len(room) == 0 {
			room = make([]byte, 1)
		}
		var n int
		n, err = r.Read(room)
		written += n
		if written > len(dst) {
			return 0, 0, ErrFull
		}
	}
	if !errors.Is(err, io.EOF) {
		return 0, 0, err
	}
	return written, len(src) - in.Len(), nil
}

// Adler32 returns the checksum of RFC 1950.
func Adler32(data []byte) uint32 { return adler32.Checksum(data) }
