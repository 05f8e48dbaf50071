package chunks

import (
	"cmp"
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/format/dtype"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/format/zarr/pyjson"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage/filter"
	"github.com/dtio/dtio/segment"
)

// A conversion is one of the filters of numcodecs that store numbers as other
// numbers: astype, quantize, delta and fixedscaleoffset.
type conversion struct {
	name            string
	stored, decoded number
	scale, offset   float64
}

func newConversion(c meta.Codec, t *meta.Type) (*conversion, error) {
	config := c.Config.Object()
	decoded, stored := config["dtype"], config["astype"]
	if c.Name == "astype" {
		decoded, stored = config["decode_dtype"], config["encode_dtype"]
	}
	v := &conversion{name: c.Name}
	var err error
	v.decoded, err = parseNumber(decoded, t.DType, c.ByteOrder)
	if err != nil {
		return nil, err
	}
	v.stored, err = parseNumber(stored, v.decoded.DType, c.ByteOrder)
	if err != nil {
		return nil, err
	}
	if c.Name == "fixedscaleoffset" {
		var hasScale, hasOffset bool
		v.scale, hasScale = config["scale"].Float()
		v.offset, hasOffset = config["offset"].Float()
		if !hasScale || !hasOffset || v.scale == 0 {
			return nil, malformed("its scale is %v and its offset %v", config["scale"], config["offset"])
		}
	}
	return v, nil
}

func (c *conversion) MaxEncoded(n int) int {
	return int(min(int64(n)/c.decoded.Size*c.stored.Size, math.MaxInt))
}

// A piece holds so few numbers that they stay in the cache between the steps.
type piece struct {
	native [pieceLen]uint64
	ints   [pieceLen]int64
	floats [pieceLen]float64
}

const pieceLen = 1024

func (c *conversion) Decode(dst, src []byte, _ filter.Range) (int, error) {
	from, to := int(c.stored.Size), int(c.decoded.Size)
	count := len(src) / from
	if len(src)%from != 0 {
		return 0, malformed("%s: its %d bytes are no whole number of values", c.name, len(src))
	}
	if count > len(dst)/to {
		return 0, malformed("%s: %w", c.name, filter.ErrTooLong)
	}
	p := &piece{}
	native := rawbytes.Of(p.native[:])
	// A sum that starts at minus zero leaves the first value as it is, even minus zero.
	sums := runningSums{float: math.Copysign(0, -1)}
	for at := 0; at < count; at += pieceLen {
		n := min(pieceLen, count-at)
		if _, err := segment.Unpack(c.stored.buffer(native, n), src[at*from:][:n*from], 0, c.stored.Rep(datatype.LittleEndian)); err != nil {
			return 0, err
		}
		if c.decoded.Kind == 'f' || c.stored.Kind == 'f' || c.name == "fixedscaleoffset" {
			widen(p.floats[:n], native, c.stored)
			c.restoreFloats(p.floats[:n], &sums)
			narrow(native, p.floats[:n], c.decoded)
		} else {
			widen(p.ints[:n], native, c.stored)
			c.restoreInts(p.ints[:n], &sums)
			narrow(native, p.ints[:n], c.decoded)
		}
		if _, err := segment.Pack(dst[at*to:][:n*to], c.decoded.buffer(native, n), 0, c.decoded.Rep(datatype.LittleEndian)); err != nil {
			return 0, err
		}
	}
	return count * to, nil
}

// runningSums carry delta from one piece to the next.
type runningSums struct {
	integer int64
	float   float64
}

// restoreInts wraps in 64 bits, which wraps rightly in fewer once it is narrowed.
func (c *conversion) restoreInts(values []int64, sums *runningSums) {
	if c.name != "delta" {
		return
	}
	sum := sums.integer
	for i, x := range values {
		sum += x
		values[i] = sum
	}
	sums.integer = sum
}

func (c *conversion) restoreFloats(values []float64, sums *runningSums) {
	sum := sums.float
	switch {
	case c.name == "fixedscaleoffset":
		for i, x := range values {
			values[i] = x/c.scale + c.offset
		}
	case c.name == "delta" && c.decoded.Kind == 'f' && c.decoded.Size < 8:
		// Each sum is rounded, as numpy rounds it.
		for i, x := range values {
			sum = meta.RoundFloat(sum+meta.RoundFloat(x, c.decoded.Size), c.decoded.Size)
			values[i] = sum
		}
	case c.name == "delta":
		for i, x := range values {
			sum += x
			values[i] = sum
		}
	}
	sums.float = sum
}

// A number is an integer or float type with its byte order.
type number struct {
	dtype.DType
	basic *datatype.Type
}

// parseNumber reads the type that a filter names, for which fallback stands if it names none.
func parseNumber(v pyjson.Value, fallback dtype.DType, order byte) (number, error) {
	d := fallback
	if !v.IsNull() {
		name, _ := v.Text()
		var err error
		d, err = meta.ParseDType(name)
		if err != nil {
			return number{}, err
		}
	}
	d.Order = cmp.Or(order, d.Order)
	if d.Kind == 'M' || d.Kind == 'm' {
		d.Kind = 'i'
	}
	if d.Kind != 'i' && d.Kind != 'u' && d.Kind != 'f' {
		return number{}, unsupported("it can be decoded only for integers and floats, not for %c%d", d.Kind, d.Size)
	}
	return number{d, d.Number()}, nil
}

func (t number) buffer(native []byte, n int) segment.Buffer {
	return segment.Buffer{Data: native, Type: t.basic, Count: int64(n)}
}

type wide interface{ int64 | float64 }

type realNumber interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

func cast[To, From realNumber](dst []To, src []From) {
	for i := range min(len(dst), len(src)) {
		dst[i] = To(src[i])
	}
}

// widen converts native numbers of type t.
func widen[W wide](dst []W, native []byte, t number) {
	switch t.basic {
	case datatype.Int8:
		cast(dst, rawbytes.As[int8](native))
	case datatype.Int16:
		cast(dst, rawbytes.As[int16](native))
	case datatype.Int32:
		cast(dst, rawbytes.As[int32](native))
	case datatype.Int64:
		cast(dst, rawbytes.As[int64](native))
	case datatype.Uint8:
		cast(dst, native)
	case datatype.Uint16:
		cast(dst, rawbytes.As[uint16](native))
	case datatype.Uint32:
		cast(dst, rawbytes.As[uint32](native))
	case datatype.Uint64:
		cast(dst, rawbytes.As[uint64](native))
	case datatype.Float16:
		for i, bits := range rawbytes.As[uint16](native)[:len(dst)] {
			dst[i] = W(meta.HalfValue(bits))
		}
	case datatype.Float32:
		cast(dst, rawbytes.As[float32](native))
	default:
		cast(dst, rawbytes.As[float64](native))
	}
}

// narrow converts to native numbers of type t. A float loses its fraction, as in numpy.
func narrow[W wide](native []byte, src []W, t number) {
	switch t.basic {
	case datatype.Int8:
		cast(rawbytes.As[int8](native), src)
	case datatype.Int16:
		cast(rawbytes.As[int16](native), src)
	case datatype.Int32:
		cast(rawbytes.As[int32](native), src)
	case datatype.Int64:
		cast(rawbytes.As[int64](native), src)
	case datatype.Uint8:
		cast(native, src)
	case datatype.Uint16:
		cast(rawbytes.As[uint16](native), src)
	case datatype.Uint32:
		cast(rawbytes.As[uint32](native), src)
	case datatype.Uint64:
		cast(rawbytes.As[uint64](native), src)
	case datatype.Float16:
		halves := rawbytes.As[uint16](native)
		for i, x := range src {
			halves[i] = uint16(meta.FloatBits(float64(x), 2))
		}
	case datatype.Float32:
		cast(rawbytes.As[float32](native), src)
	default:
		cast(rawbytes.As[float64](native), src)
	}
}
