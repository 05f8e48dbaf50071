package tile

import (
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

// samples are native values of one of the types that a pixel can have.
type samples struct {
	typ  *datatype.Type
	data []byte
}

func (s samples) len() int { return len(s.data) / int(s.typ.Size()) }

func (s samples) first(n int) samples { return samples{s.typ, s.data[:n*int(s.typ.Size())]} }

func isFloat(t *datatype.Type) bool { return t == datatype.Float32 || t == datatype.Float64 }

type integer interface{ uint8 | int16 | int32 | int64 }

// convert gives dst the values of src. An integer that dst cannot hold is an
// error unless the codec is lossy, and so may overshoot: then it is clipped.
func convert(dst, src samples, lossy bool) error {
	switch {
	case dst.typ == src.typ:
		copy(dst.data, src.data)
		return nil
	case dst.typ == datatype.Float64 && src.typ == datatype.Float32:
		wide := rawbytes.As[float64](dst.data)
		for i, x := range rawbytes.As[float32](src.data) {
			wide[i] = float64(x)
		}
		return nil
	case isFloat(dst.typ) || isFloat(src.typ):
		return malformed("it holds values of type %v, but the image's is %v", src.typ, dst.typ)
	}
	var clipped bool
	switch src.typ {
	case datatype.Uint8:
		clipped = clipTo(dst, src.data)
	case datatype.Int16:
		clipped = clipTo(dst, rawbytes.As[int16](src.data))
	case datatype.Int32:
		clipped = clipTo(dst, rawbytes.As[int32](src.data))
	default:
		clipped = clipTo(dst, rawbytes.As[int64](src.data))
	}
	if clipped && !lossy {
		return malformed("it holds a value beyond the range of %v", dst.typ)
	}
	return nil
}

func clipTo[S integer](dst samples, src []S) (clipped bool) {
	switch dst.typ {
	case datatype.Uint8:
		return clip(dst.data, src, 0, math.MaxUint8)
	case datatype.Int16:
		return clip(rawbytes.As[int16](dst.data), src, math.MinInt16, math.MaxInt16)
	case datatype.Int32:
		return clip(rawbytes.As[int32](dst.data), src, math.MinInt32, math.MaxInt32)
	}
	return clip(rawbytes.As[int64](dst.data), src, math.MinInt64, math.MaxInt64)
}

func clip[D, S integer](dst []D, src []S, least, greatest int64) (clipped bool) {
	var changed int64
	for i, x := range src[:len(dst)] {
		within := min(max(int64(x), least), greatest)
		dst[i] = D(within)
		changed |= within ^ int64(x)
	}
	return changed != 0
}

// mask sets valid to 0 where integers equal null, and to 1 elsewhere.
func (s samples) mask(valid []byte, null int64) {
	switch s.typ {
	case datatype.Uint8:
		mask(valid, s.data, null)
	case datatype.Int16:
		mask(valid, rawbytes.As[int16](s.data), null)
	case datatype.Int32:
		mask(valid, rawbytes.As[int32](s.data), null)
	default:
		mask(valid, rawbytes.As[int64](s.data), null)
	}
}

func mask[T integer](valid []byte, values []T, null int64) {
	for i, x := range values {
		valid[i] = 1
		if int64(x) == null {
			valid[i] = 0
		}
	}
}
