package external32

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/dtio/dtio/internal/engine/basic"
)

// A Codec converts a C type that changes more than its byte order. The native
// form is that of Linux on x86-64, in the host's byte order. A source and its
// destination may not share memory.
type Codec uint8

// The codecs.
const (
	Bool         Codec = iota // 1 byte on both sides; anything but 0 becomes 1
	WChar                     // 4 bytes; in external32 2, unsigned
	Long                      // 8 bytes; in external32 4
	UnsignedLong              // 8 bytes; in external32 4
	LongDouble                // x87 extended in 16 bytes; in external32 binary128
)

var (
	host = binary.NativeEndian
	big  = binary.BigEndian
)

var codecKinds = [...]basic.Kind{basic.Bool, basic.WChar, basic.Long, basic.UnsignedLong, basic.LongDouble}

// Encode converts the native values in src into dst, which has room for just
// as many. At a value that does not fit it stops with a [*RangeError].
func (c Codec) Encode(dst, src []byte) error {
	n, err := c.count(src, dst)
	for i := range n {
		if !c.encode(dst, src, i) {
			return &RangeError{int64(i), codecKinds[c].String(), c.decimal(src, i)}
		}
	}
	return err
}

// Decode converts the external32 values in src into dst, which has room for
// just as many. A long double is rounded to nearest, ties to even.
func (c Codec) Decode(dst, src []byte) error {
	n, err := c.count(dst, src)
	for i := range n {
		switch c {
		case Bool:
			dst[i] = min(src[i], 1)
		case WChar:
			host.PutUint32(dst[4*i:], uint32(big.Uint16(src[2*i:])))
		case Long:
			host.PutUint64(dst[8*i:], uint64(int32(big.Uint32(src[4*i:]))))
		case UnsignedLong:
			host.PutUint64(dst[8*i:], uint64(big.Uint32(src[4*i:])))
		case LongDouble:
			toExtended(dst[16*i:], src[16*i:])
		}
	}
	return err
}

// count returns the number of values on both sides, or 0 and an error.
func (c Codec) count(native, external []byte) (int, error) {
	if int(c) >= len(codecKinds) {
		return 0, fmt.Errorf("there is no codec %d", c)
	}
	kind := codecKinds[c]
	wide, narrow := int(kind.Size(basic.Native)), int(kind.Size(basic.External32))
	n := len(native) / wide
	if len(native) != n*wide || len(external) != n*narrow {
		return 0, fmt.Errorf("%w: %d native and %d external32 bytes, where a %v takes %d and %d",
			ErrLength, len(native), len(external), kind, wide, narrow)
	}
	return n, nil
}

// encode converts value i, unless it does not fit.
func (c Codec) encode(dst, src []byte, i int) bool {
	switch c {
	case Bool:
		dst[i] = min(src[i], 1)
	case WChar:
		v := host.Uint32(src[4*i:])
		if v > math.MaxUint16 {
			return false
		}
		big.PutUint16(dst[2*i:], uint16(v))
	case Long, UnsignedLong:
		v := host.Uint64(src[8*i:])
		if c == Long && v != uint64(int32(v)) || c == UnsignedLong && v > math.MaxUint32 {
			return false
		}
		big.PutUint32(dst[4*i:], uint32(v))
	case LongDouble:
		toBinary128(dst[16*i:], src[16*i:])
	}
	return true
}

func (c Codec) decimal(src []byte, i int) string {
	switch c {
	case WChar:
		return strconv.Itoa(int(int32(host.Uint32(src[4*i:]))))
	case Long:
		return strconv.FormatInt(int64(host.Uint64(src[8*i:])), 10)
	}
	return strconv.FormatUint(host.Uint64(src[8*i:]), 10)
}
