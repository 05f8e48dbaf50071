package filter

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/dtio/dtio/internal/storage/filter/inflate"
)

// Deflate is a bare stream of RFC 1951. Bytes after its end are ignored.
type Deflate struct{ compressor }

// Decode implements [Codec].
func (Deflate) Decode(dst, src []byte, _ Range) (int, error) {
	n, _, err := inflateAs("deflate", dst, src)
	return n, err
}

// inflateAs returns the length of the result, and what follows the stream.
func inflateAs(codec string, dst, src []byte) (int, []byte, error) {
	written, read, err := inflate.Decode(dst, src)
	if errors.Is(err, inflate.ErrFull) {
		err = ErrTooLong
	}
	if err != nil {
		return 0, nil, damaged(codec, err)
	}
	return written, src[read:], nil
}

// Zlib is deflate in the wrapper of RFC 1950, which ends in an Adler-32
// checksum. Bytes after that are ignored, as HDF5 and numcodecs ignore them.
type Zlib struct{ compressor }

// Decode implements [Codec].
func (Zlib) Decode(dst, src []byte, _ Range) (int, error) {
	const codec, hasDictionary = "zlib (deflate)", 0x20
	if len(src) < 2 {
		return 0, damaged(codec, errCut)
	}
	if src[0]&15 != 8 || src[0]>>4 > 7 || binary.BigEndian.Uint16(src)%31 != 0 || src[1]&hasDictionary != 0 {
		return 0, damagedf(codec, "the header is wrong")
	}
	n, rest, err := inflateAs(codec, dst, src[2:])
	switch {
	case err != nil:
		return 0, err
	case len(rest) < checksumSize:
		return 0, damaged(codec, errCut)
	case binary.BigEndian.Uint32(rest) != inflate.Adler32(dst[:n]):
		return 0, damaged(codec, errChecksum)
	}
	return n, nil
}

// Gzip is one or more members of RFC 1952, which zeros may follow.
type Gzip struct {
	compressor
	// Level is for encoding, from 1 (fastest) to 9 (smallest). Zero means 5.
	Level int
}

// Decode implements [Codec].
func (Gzip) Decode(dst, src []byte, _ Range) (int, error) {
	const trailerSize = 8
	total := 0
	for {
		body, err := skipGzipHeader(src)
		if err != nil {
			return 0, damaged("gzip", err)
		}
		n, rest, err := inflateAs("gzip", dst[total:], body)
		switch {
		case err != nil:
			return 0, err
		case len(rest) < trailerSize:
			return 0, damaged("gzip", errCut)
		case binary.LittleEndian.Uint32(rest) != crc32.ChecksumIEEE(dst[total:total+n]):
			return 0, damaged("gzip", errChecksum)
		case binary.LittleEndian.Uint32(rest[checksumSize:]) != uint32(n):
			return 0, damagedf("gzip", "the stated size does not match")
		}
		total += n
		src = bytes.TrimLeft(rest[trailerSize:], "\x00")
		if len(src) == 0 {
			return total, nil
		}
	}
}

var errGzipHeader = errors.New("the header is wrong")

func skipGzipHeader(src []byte) ([]byte, error) {
	const (
		fixedSize                             = 10
		hasCRC, hasExtra, hasName, hasComment = 2, 4, 8, 16
		reserved                              = 0xe0
	)
	if len(src) < fixedSize {
		return nil, errCut
	}
	flags, rest := src[3], src[fixedSize:]
	if string(src[:3]) != "\x1f\x8b\x08" || flags&reserved != 0 {
		return nil, errGzipHeader
	}
	if flags&hasExtra != 0 {
		if len(rest) < 2 || len(rest)-2 < int(binary.LittleEndian.Uint16(rest)) {
			return nil, errCut
		}
		rest = rest[2+int(binary.LittleEndian.Uint16(rest)):]
	}
	for _, text := range [...]byte{hasName, hasComment} {
		if flags&text != 0 {
			_, rest, _ = bytes.Cut(rest, []byte{0})
		}
	}
	if flags&hasCRC == 0 {
		return rest, nil
	}
	if len(rest) < 2 {
		return nil, errCut
	}
	if binary.LittleEndian.Uint16(rest) != uint16(crc32.ChecksumIEEE(src[:len(src)-len(rest)])) {
		return nil, errChecksum
	}
	return rest[2:], nil
}

var gzipWriters [gzip.BestCompression + 1]sync.Pool

// Encode implements [Encoder].
func (g Gzip) Encode(dst, src []byte) ([]byte, error) {
	level := g.Level
	if level == 0 {
		level = 5
	}
	if level < 0 || level >= len(gzipWriters) {
		return dst, fmt.Errorf("gzip: the level is %d, but must be from 1 to 9", level)
	}
	out := bytes.NewBuffer(dst)
	w, _ := gzipWriters[level].Get().(*gzip.Writer)
	if w == nil {
		w, _ = gzip.NewWriterLevel(out, level) // Only a level out of range is an error.
	}
	defer gzipWriters[level].Put(w)
	w.Reset(out)
	_, err := w.Write(src)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}
