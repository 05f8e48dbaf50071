package tile

import (
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/fits/internal/hcompress"
	"github.com/dtio/dtio/formats/fits/internal/plio"
	"github.com/dtio/dtio/formats/fits/internal/rice"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/storage/filter"
	"github.com/dtio/dtio/segment"
)

// The codecs, as ZCMPTYPE and ZCTYPn name them.
const (
	Rice         = "RICE_1"
	Gzip         = "GZIP_1"
	ShuffledGzip = "GZIP_2"
	HCompress    = "HCOMPRESS_1"
	PLIO         = "PLIO_1"
	Uncompressed = "NOCOMPRESS"
)

// A Codec is an algorithm with its parameters.
type Codec struct {
	Name string
	// BlockLen and PixelSize, which is 1, 2 or 4, are those of Rice.
	BlockLen  int
	PixelSize int64
	// Smooth is that of HCOMPRESS.
	Smooth bool
}

// holdsBytes reports whether the codec holds big-endian values of any type, and not integers.
func (c Codec) holdsBytes() bool {
	return c.Name == Gzip || c.Name == ShuffledGzip || c.Name == Uncompressed
}

// A workspace has the buffers for decoding one tile at a time.
type workspace struct {
	inflated, external, native, quantized []byte
	hcompress                             hcompress.Decoder
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// sized gives a buffer a length, and returns it.
func sized(buffer *[]byte, n int64) []byte {
	*buffer = storage.Sized(*buffer, n)
	return *buffer
}

var (
	integersBySize = [...]*datatype.Type{1: datatype.Uint8, 2: datatype.Int16, 4: datatype.Int32, 8: datatype.Int64}
	floatsBySize   = [...]*datatype.Type{4: datatype.Float32, 8: datatype.Float64}
)

// decodeBytes decodes n values of a codec that holds bytes. They are floats if
// pixel is. Their size follows from the length, since old writers widened all
// integers to 32 bits.
func (c Codec) decodeBytes(w *workspace, packed []byte, n int, pixel *datatype.Type) (samples, error) {
	external := packed
	if c.Name != Uncompressed {
		length, err := filter.Gzip{}.Decode(sized(&w.inflated, int64(n)*max(pixel.Size(), 4)), packed, filter.All)
		if err != nil {
			return samples{}, err
		}
		external = w.inflated[:length]
	}
	types, size := integersBySize, len(external)/n
	if isFloat(pixel) {
		types = floatsBySize
	}
	if size*n != len(external) || size >= len(types) || types[size] == nil {
		return samples{}, malformed("it decodes to %d bytes, which are not %d pixels", len(external), n)
	}
	if c.Name == ShuffledGzip {
		if _, err := (filter.Shuffle{Size: size}).Decode(sized(&w.external, int64(len(external))), external, filter.All); err != nil {
			return samples{}, err
		}
		external = w.external
	}
	s := samples{types[size], sized(&w.native, int64(len(external)))}
	return s, s.unpack(external)
}

// unpack fills s with big-endian values.
func (s samples) unpack(external []byte) error {
	_, err := segment.Unpack(segment.Buffer{Data: s.data, Type: s.typ, Count: int64(s.len())}, external, 0, datatype.External32)
	return err
}

// decodeIntegers decodes at least the wanted ones of n values of a codec that holds integers.
func (c Codec) decodeIntegers(w *workspace, packed []byte, n, wanted int, unsigned bool) (samples, error) {
	switch c.Name {
	case Rice:
		s := samples{integersBySize[c.PixelSize], sized(&w.native, int64(n)*c.PixelSize)}
		return s, c.decodeRice(s.first(wanted).data, packed, wanted == n)
	case HCompress:
		values, err := w.hcompress.Decode(packed, n, c.Smooth)
		return samples{datatype.Int64, rawbytes.Of(values)}, err
	}
	values := rawbytes.As[int32](sized(&w.native, 4*int64(n)))
	err := plio.Decode(values, packed)
	// PLIO holds no negative numbers, so CFITSIO gives it unsigned pixels without their offset.
	for i := 0; unsigned && i < n; i++ {
		values[i] -= 1 << 15
	}
	return samples{datatype.Int32, w.native}, err
}

// decodeRice fills dst with the first of a tile's values. If those are all, the
// stream must end with them: most damage leaves bytes over, or wanting.
func (c Codec) decodeRice(dst, packed []byte, all bool) (err error) {
	var used int
	switch c.PixelSize {
	case 1:
		used, err = rice.Decode(dst, packed, c.BlockLen)
	case 2:
		used, err = rice.Decode(rawbytes.As[uint16](dst), packed, c.BlockLen)
	default:
		used, err = rice.Decode(rawbytes.As[uint32](dst), packed, c.BlockLen)
	}
	const padding = 3 // up to a whole 32-bit word
	if err == nil && all && len(packed)-used > padding {
		return malformed("its Rice stream goes on for %d bytes after its last pixel: it is damaged", len(packed)-used)
	}
	return err
}

// mayHold reports whether so many packed bytes of gzip or Rice can decode to so
// many values. Deflate shrinks by at most 1032, and Rice has three bits for each block.
func (c Codec) mayHold(packed, values int64) bool {
	return values/int64(max(1032, 3*c.BlockLen)) <= packed
}
