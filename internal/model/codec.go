package model

import (
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/rawbytes"
)

// A codec decodes a variable's stored elements, once they are in native form.
type codec struct {
	v      *Variable
	coding Coding
	typ    Type
	notes  []string

	long     bool           // the numbers are stored as long doubles
	number   *datatype.Type // of the numbers as the coding meets them
	inPlace  bool           // the stored bytes become the decoded ones where they lie
	stored   masker         // finds the nulls among stored numbers; may be nil
	unpacked masker         // and among scaled ones

	// Decoding for a typed read changes no value, but for those that fill, if set, turns into NaN.
	verbatim bool
	fill     *kernel.Replacer

	tableOnce sync.Once
	table     []byte // the scaled value of every 16-bit pattern
}

func newCodec(v *Variable, coding Coding) *codec {
	c := &codec{v: v, coding: coding, notes: coding.Notes}
	switch v.Kind {
	case Text:
		c.typ = Type{Kind: Text, Chars: v.Width}
	case Logical:
		c.typ, c.inPlace = Type{Number: datatype.Bool, Nullable: true}, true
	case Bits:
		c.typ = Type{Number: datatype.Bool, Shape: []int64{v.Width}}
	case Number, Numeral:
		c.planNumbers()
		c.planVerbatim()
	default:
		c.typ.Kind = v.Kind
	}
	return c
}

func (c *codec) planNumbers() {
	coding := &c.coding
	c.number, c.inPlace = goNumber(c.v.Type), c.v.Kind == Number
	if narrow := narrowed[c.number]; narrow != nil {
		c.number, c.inPlace, c.long = narrow, false, true
		c.notes = append(c.notes, "long doubles are rounded to 64 bits")
	}
	if coding.Unsigned && isSigned(c.number) {
		c.number = otherSign[c.number]
	}
	coding.FlipSign = coding.FlipSign && isInteger(c.number)
	c.typ = Type{Number: c.number}
	if coding.FlipSign {
		c.typ.Number = otherSign[c.number]
	}
	c.planScale()
	if ops := realOf(c.number); ops != nil {
		c.stored = ops.masker(coding.Missing, coding.Min, coding.Max)
		c.unpacked = realOf(c.typ.Number).masker(nil, coding.ScaledMin, coding.ScaledMax)
	}
	c.typ.Nullable = c.stored != nil || c.unpacked != nil || c.v.Kind == Numeral
	if clock := coding.Clock; clock != nil {
		c.typ = Type{Kind: clock.Kind, Number: datatype.Int64, Unit: clock.Unit, Nullable: c.typ.Nullable || !isInteger(c.typ.Number)}
		if clock.Kind == Date {
			c.typ.Number = datatype.Int32
		}
		c.inPlace = false
	}
}

// planScale settles the type of scaled values.
func (c *codec) planScale() {
	coding, t := &c.coding, c.typ.Number
	// Scaling by one would only lose a wide integer's digits or widen a float.
	identity := coding.Scale == 1 && coding.Offset == 0 && (!isInteger(t) || t.Size() == 8)
	if coding.Scaled = coding.Scaled && (!identity || coding.ScaledMin != nil || coding.ScaledMax != nil); !coding.Scaled {
		return
	}
	c.inPlace = false
	switch {
	case isComplex(t):
		c.typ.Number = datatype.Complex128
	case coding.Single && t.Size() <= 2 && coding.Clock == nil:
		c.typ.Number = datatype.Float32
	default:
		c.typ.Number = datatype.Float64
	}
}

// buffer readies dst for n elements of size bytes each, and returns where the
// stored ones go.
func (c *codec) buffer(dst *Values, n, size int64) []byte {
	dst.reset(n * c.typ.Cell())
	if c.inPlace {
		dst.Data = sized(dst.Data, n*size)
	} else {
		dst.stored = sized(dst.stored, n*size)
	}
	return c.input(dst)
}

// input returns what buffer did.
func (c *codec) input(dst *Values) []byte {
	if c.inPlace {
		return dst.Data
	}
	return dst.stored
}

// decode turns what was put into dst's buffer into values. Nulls that dst
// already has stay null.
func (c *codec) decode(dst *Values) (err error) {
	switch src := c.input(dst); c.v.Kind {
	case Text:
		err = c.decodeTexts(dst, src)
	case Logical:
		decodeLogicals(dst)
	case Bits:
		dst.Data = sized(dst.Data, int64(dst.Len))
		decodeBits(dst.Data, src, int(c.v.Width))
	case Numeral:
		if src, err = c.parseNumerals(dst, src); err == nil {
			err = c.decodeNumbers(dst, src)
		}
	case Number:
		err = c.decodeNumbers(dst, src)
	}
	dst.countNulls()
	dst.coverNulls(&c.typ)
	return err
}

func (c *codec) decodeNumbers(dst *Values, src []byte) error {
	number := c.number
	if c.long {
		src = narrowLongDoubles(src)
	}
	if number == datatype.Bool {
		for i, b := range src {
			src[i] = min(b, 1)
		}
	}
	if c.stored != nil {
		c.stored.mask(dst, src)
	}
	if c.coding.FlipSign {
		flipSigns(src, int(number.Size()))
		number = otherSign[number]
	}
	switch {
	case c.coding.Clock != nil:
		return c.decodeTimes(dst, src, number)
	case c.coding.Scaled:
		dst.Data = sized(dst.Data, int64(dst.Len)*c.typ.Number.Size())
		c.scale(dst, dst.Data, c.typ.Number, src, number)
	case !c.inPlace:
		dst.Data = sized(dst.Data, int64(len(src)))
		copy(dst.Data, src)
	}
	return nil
}

func (c *codec) decodeTimes(dst *Values, src []byte, number *datatype.Type) error {
	n := int64(dst.Len)
	if c.coding.Scaled {
		dst.scratch = sized(dst.scratch, 8*n)
		c.scale(dst, dst.scratch, datatype.Float64, src, number)
		src, number = dst.scratch, datatype.Float64
	}
	dst.Data = sized(dst.Data, 8*n)
	times := rawbytes.As[int64](dst.Data)
	if bad, ok := realOf(number).times(dst, times, src, c.coding.Clock); !ok {
		return Errorf(ErrValue, "the time %v is beyond the range of a %v; --raw keeps the numbers", bad, &c.typ)
	}
	if c.typ.Kind == Date {
		dst.Data = dst.Data[:4*n]
		for i, days := 0, rawbytes.As[int32](dst.Data); i < len(days); i++ {
			days[i] = int32(times[i])
		}
	}
	return nil
}

// flipSigns inverts the top bit of each native integer.
func flipSigns(b []byte, size int) {
	top := size - 1
	if rawbytes.BigEndian {
		top = 0
	}
	for i := top; i < len(b); i += size {
		b[i] ^= 0x80
	}
}

// decodeLogicals follows FITS 4.0, section 7.3.3.1.
func decodeLogicals(dst *Values) {
	for i, b := range dst.Data {
		if b != 'T' && b != 'F' {
			dst.setNull(i)
		}
		dst.Data[i] = bit(b == 'T')
	}
}

// decodeBits spreads fields of width bits, each starting on a byte, into bools.
func decodeBits(dst, src []byte, width int) {
	for ; len(dst) > 0; dst, src = dst[width:], src[(width+7)/8:] {
		for i := range dst[:width] {
			dst[i] = src[i>>3] >> (7 - i&7) & 1
		}
	}
}
