package parquetread

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/storage/filter"
)

// A codec fills all of dst from the bytes of a page.
type codec struct {
	decode func(dst, src []byte) error
	// ratio is more than the codec can ever reach, so that a damaged size is
	// found before its memory is taken.
	ratio int64
}

const (
	codecNone = 0
	codecLZO  = 3
)

var codecs = map[int64]codec{
	codecNone: {exactly(), 1},
	1:         {exactly(filter.Snappy{}), 1 << 6},
	2:         {exactly(filter.Gzip{}), 1 << 11},
	4:         {decodeBrotli, 1 << 24},
	5:         {decodeHadoopLZ4, 1 << 8},
	6:         {exactly(filter.Zstd{}), 1 << 16},
	7:         {exactly(filter.LZ4Block{}), 1 << 8},
}

func findCodec(number int64) (codec, error) {
	if c, ok := codecs[number]; ok {
		return c, nil
	}
	name := fmt.Sprintf("number %d", number)
	if number == codecLZO {
		name = "LZO"
	}
	return codec{}, errkind.Errorf(errkind.ErrUnsupported, "its compression is %s: write the file with zstd, snappy, LZ4, gzip or brotli", name)
}

func exactly(filters ...filter.Codec) func(dst, src []byte) error {
	return func(dst, src []byte) error { return filter.Pipeline(filters).Decode(dst, src, 0, filter.All) }
}

func decodeBrotli(dst, src []byte) error {
	r := brotli.NewReader(bytes.NewReader(src))
	if _, err := io.ReadFull(r, dst); err != nil {
		return fmt.Errorf("brotli: %w", err)
	}
	if n, err := r.Read(make([]byte, 1)); n > 0 || !errors.Is(err, io.EOF) {
		return errors.New("brotli: the data does not end where its page does")
	}
	return nil
}

// decodeHadoopLZ4 reads the deprecated codec LZ4. Hadoop frames its blocks, and
// early versions of Arrow wrote one bare block under the same number.
func decodeHadoopLZ4(dst, src []byte) error {
	if decodeHadoopFrames(dst, src) {
		return nil
	}
	return exactly(filter.LZ4Block{})(dst, src)
}

// decodeHadoopFrames reports whether src is frames that fill dst. A frame is its
// decoded size and then blocks, each after its own size; the sizes are big-endian.
func decodeHadoopFrames(dst, src []byte) bool {
	size := func(most int) (int, bool) {
		if len(src) < 4 || int64(binary.BigEndian.Uint32(src)) > int64(most) {
			return 0, false
		}
		n := int(binary.BigEndian.Uint32(src))
		src = src[4:]
		return n, true
	}
	for len(src) > 0 {
		left, ok := size(len(dst))
		for ok && left > 0 {
			var packed int
			packed, ok = size(len(src) - 4)
			n, err := filter.LZ4Block{}.Decode(dst[:left], src[:packed], filter.All)
			ok = ok && err == nil
			dst, src, left = dst[n:], src[packed:], left-n
		}
		if !ok {
			return false
		}
	}
	return len(dst) == 0
}
