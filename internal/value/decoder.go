package value

import (
	"bytes"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

// A Decoder decodes a variable's stored elements, once they are in native form.
// It is safe for concurrent use.
type Decoder struct {
	of     Stored
	coding Coding
	typ    Type
	notes  []string
	item   *Decoder // of a List

	long     bool           // the numbers are stored as long doubles
	number   *datatype.Type // of the numbers as the coding meets them
	inPlace  bool           // the stored bytes become the decoded ones where they lie
	stored   masker         // finds the nulls among stored numbers; may be nil
	unpacked masker         // and among scaled ones

	// Decoding for a typed read changes no value, but for those that fill, if set, turns into NaN.
	verbatim bool
	fill     *kernel.Replacer

	times *Decoder       // unless nil, decodes the times that then become text
	dates *calendar.Axis // of those times
	watch *RangeWatch    // or nil

	tableOnce sync.Once
	table     []byte // the scaled value of every 16-bit pattern
}

// NewDecoder returns the decoder of elements. A List's coding is that of its items.
func NewDecoder(of Stored, coding Coding) *Decoder {
	d := &Decoder{of: of, coding: coding, notes: coding.Notes}
	switch of.Kind {
	case Text:
		d.typ = Type{Kind: Text, Chars: of.Width, Nullable: coding.Missing != nil}
	case Logical:
		d.typ, d.inPlace = Type{Number: datatype.Bool, Nullable: true}, true
	case Bits:
		d.typ = Type{Number: datatype.Bool, Shape: []int64{of.Width}}
	case Number, Numeral:
		d.planNumbers()
		d.planTimes()
		d.planVerbatim()
	case List:
		d.planLists()
	default:
		d.typ.Kind = of.Kind
	}
	d.typ.Nullable, d.typ.Untyped = d.typ.Nullable || of.Nullable, of.Untyped
	return d
}

// Type returns the type of the decoded values. A Struct's has no fields yet.
func (d *Decoder) Type() Type { return d.typ }

// Notes returns what the user should know of the decoding.
func (d *Decoder) Notes() []string { return d.notes }

// InPlace reports whether the stored bytes become the decoded ones where they lie.
func (d *Decoder) InPlace() bool { return d.inPlace }

// Prepare readies dst for n elements of a size from an array with a layout, and
// returns the block that they are to be read into.
func (d *Decoder) Prepare(dst *Values, n, size int64, layout storage.Layout) *storage.Block {
	dst.Reset(n * d.typ.Cell())
	memory := &dst.stored
	if d.inPlace {
		memory = &dst.Data
	}
	dst.block.Data = *memory
	dst.block.Reset(n, size, layout)
	*memory = dst.block.Data
	return &dst.block
}

// Decode turns what was read into the block that Prepare gave into values.
func (d *Decoder) Decode(dst *Values) error { return d.decode(dst, &dst.block) }

func (d *Decoder) decode(dst *Values, block *storage.Block) (err error) {
	if len(block.Valid) == dst.Len && bytes.IndexByte(block.Valid, 0) >= 0 {
		keepOutside(dst.Bitmap(), block.Valid, 0)
		dst.CountNulls()
	}
	if d.times != nil {
		err = d.decodeTimeTexts(dst, block)
		dst.CountNulls()
		return err
	}
	switch src := block.Data; d.of.Kind {
	case Text:
		err = d.decodeTexts(dst, src)
	case List:
		err = d.decodeLists(dst, block)
	case Logical:
		decodeLogicals(dst)
	case Bits:
		dst.Data = storage.Sized(dst.Data, int64(dst.Len))
		decodeBits(dst.Data, src, int(d.of.Width))
	case Numeral:
		src, err = d.parseNumerals(dst, src)
		if err == nil {
			err = d.decodeNumbers(dst, src)
		}
	case Number:
		err = d.decodeNumbers(dst, src)
		if d.watch != nil {
			d.reportToWatch(dst, src, block.Valid)
		}
	}
	dst.CountNulls()
	dst.CoverNulls(&d.typ)
	return err
}

func (d *Decoder) planNumbers() {
	coding := &d.coding
	d.number, d.inPlace = goNumber(d.of.Type), d.of.Kind == Number
	if narrow := narrowed[d.number]; narrow != nil {
		d.number, d.inPlace, d.long = narrow, false, true
		d.notes = append(d.notes, "long doubles are rounded to 64 bits")
	}
	if coding.Unsigned && isSigned(d.number) {
		d.number = otherSign[d.number]
	}
	coding.FlipSign = coding.FlipSign && IsInteger(d.number)
	d.typ = Type{Number: d.number}
	if coding.FlipSign {
		d.typ.Number = otherSign[d.number]
	}
	d.planScale()
	if ops := realOf(d.number); ops != nil {
		d.stored = ops.masker(coding.Missing, coding.Min, coding.Max)
		d.unpacked = realOf(d.typ.Number).masker(nil, coding.ScaledMin, coding.ScaledMax)
	}
	d.typ.Nullable = d.stored != nil || d.unpacked != nil || d.of.Kind == Numeral
	if clock := coding.Clock; clock != nil {
		d.typ = Type{Kind: clock.Kind, Number: datatype.Int64, Unit: clock.Unit, Nullable: d.typ.Nullable || !IsInteger(d.typ.Number)}
		if clock.Kind == Date {
			d.typ.Number = datatype.Int32
		}
		d.inPlace = false
	}
	if coding.Labels != nil {
		d.typ, d.inPlace = Type{Kind: Text, Nullable: true}, false
	}
}

// planScale settles the type of scaled values.
func (d *Decoder) planScale() {
	coding, t := &d.coding, d.typ.Number
	// Scaling by one would only lose a wide integer's digits or widen a float.
	identity := coding.Scale == 1 && coding.Offset == 0 && (!IsInteger(t) || t.Size() == 8)
	coding.Scaled = coding.Scaled && (!identity || coding.ScaledMin != nil || coding.ScaledMax != nil)
	if !coding.Scaled {
		return
	}
	d.inPlace = false
	switch {
	case IsComplex(t):
		d.typ.Number = datatype.Complex128
	case coding.Single && t.Size() <= 2 && coding.Clock == nil:
		d.typ.Number = datatype.Float32
	default:
		d.typ.Number = datatype.Float64
	}
}

func (d *Decoder) decodeNumbers(dst *Values, src []byte) error {
	number := d.number
	if d.long {
		src = narrowLongDoubles(src)
	}
	if number == datatype.Bool {
		for i, b := range src {
			src[i] = min(b, 1)
		}
	}
	if d.stored != nil {
		d.stored.mask(dst, src)
	}
	if d.coding.FlipSign {
		flipSigns(src, int(number.Size()))
		number = otherSign[number]
	}
	switch {
	case d.coding.Labels != nil:
		return d.decodeLabels(dst, src, number)
	case d.coding.Clock != nil:
		return d.decodeTimes(dst, src, number)
	case d.coding.Scaled:
		dst.Data = storage.Sized(dst.Data, int64(dst.Len)*d.typ.Number.Size())
		d.scale(dst, dst.Data, d.typ.Number, src, number)
	case !d.inPlace:
		dst.Data = storage.Sized(dst.Data, int64(len(src)))
		copy(dst.Data, src)
	}
	return nil
}

func (d *Decoder) decodeTimes(dst *Values, src []byte, number *datatype.Type) error {
	n := int64(dst.Len)
	if d.coding.Scaled {
		dst.scratch = storage.Sized(dst.scratch, 8*n)
		d.scale(dst, dst.scratch, datatype.Float64, src, number)
		src, number = dst.scratch, datatype.Float64
	}
	dst.Data = storage.Sized(dst.Data, 8*n)
	times := rawbytes.As[int64](dst.Data)
	if bad, ok := realOf(number).times(dst, times, src, d.coding.Clock); !ok {
		return errkind.WithHint(errkind.Errorf(errkind.ErrValue, "the time %v is beyond the range of a %v", bad, &d.typ), "raw", "keeps the numbers")
	}
	if d.typ.Kind == Date {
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
			dst.SetNull(i)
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
