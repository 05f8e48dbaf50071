package value

import (
	"math"
	"math/bits"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

// Values holds decoded values, laid out as Arrow does. The zero value is ready
// for use, and reading into it again overwrites its buffers.
type Values struct {
	Len int // single values: rows times the cell's size
	// Data holds numbers in native byte order, a byte for each bool, or UTF-8.
	// Under a null a float is NaN, a Time or Duration the least int64, and an
	// integer as it was stored.
	Data     []byte
	Offsets  []int32 // Len+1 of them, for Text and List
	Nulls    int
	Valid    []byte   // bit i%8 of byte i/8 is clear for a null; empty if Nulls is 0
	Children []Values // a List's items, or one for each field of a Struct

	block    storage.Block // the stored values
	stored   []byte        // the block's memory, if they cannot be decoded in Data
	resolved storage.Block // the lists that a heap's descriptors stand for
	scratch  []byte        // for one step of decoding
	spare    *Values
}

// Stored returns the elements as they were read, unless they were decoded in place.
func (v *Values) Stored() *storage.Block { return &v.block }

// Scratch returns n bytes of any content, which last until v is decoded again.
func (v *Values) Scratch(n int64) []byte {
	v.scratch = storage.Sized(v.scratch, n)
	return v.scratch
}

// Spare returns other Values that last as long as v, for a step on the way to it.
func (v *Values) Spare() *Values {
	if v.spare == nil {
		v.spare = new(Values)
	}
	return v.spare
}

// MarkNulls sets missing[i] to 1 where value i is null, and to 0 elsewhere.
func (v *Values) MarkNulls(missing []byte) {
	for i := range missing {
		missing[i] = bit(v.IsNull(i))
	}
}

// FirstNull returns the position of the first null, of which there must be one.
func (v *Values) FirstNull() (i int) {
	for !v.IsNull(i) {
		i++
	}
	return i
}

// ValidBytes sets valid[i] to 0 where value i is null, and to 1 elsewhere.
func (v *Values) ValidBytes(valid []byte) {
	for i := range valid {
		valid[i] = bit(!v.IsNull(i))
	}
}

// Reset empties v for n values, keeping its buffers.
func (v *Values) Reset(n int64) {
	v.Len, v.Nulls = int(n), 0
	v.Data, v.Offsets, v.Valid, v.Children = v.Data[:0], v.Offsets[:0], v.Valid[:0], v.Children[:0]
}

// SetChildren makes room for n children, keeping their buffers.
func (v *Values) SetChildren(n int) []Values {
	if cap(v.Children) < n {
		v.Children = make([]Values, n)
	}
	v.Children = v.Children[:n]
	return v.Children
}

// IsNull reports whether value i is missing.
func (v *Values) IsNull(i int) bool { return v.Nulls > 0 && v.Valid[i>>3]>>(i&7)&1 == 0 }

// Bytes returns text i.
func (v *Values) Bytes(i int) []byte { return v.Data[v.Offsets[i]:v.Offsets[i+1]] }

// Bitmap returns Valid, which it sets to all valid if it is empty. Whoever
// clears bits in it calls CountNulls afterwards.
func (v *Values) Bitmap() []byte {
	if len(v.Valid) == 0 && v.Len > 0 {
		v.Valid = storage.Sized(v.Valid, int64(v.Len+7)/8)
		v.Valid[0] = 0xFF
		storage.Repeat(v.Valid, 1)
		v.Valid[len(v.Valid)-1] >>= -v.Len & 7
	}
	return v.Valid
}

// SetNull marks value i as missing. CountNulls must follow.
func (v *Values) SetNull(i int) { v.Bitmap()[i>>3] &^= 1 << (i & 7) }

// NullUnless makes nulls of the values in those rows for which keep has 0.
func (v *Values) NullUnless(keep []byte) {
	switch {
	case v.Len == 0:
	case v.Len == len(keep):
		keepOutside(v.Bitmap(), keep, 0)
	default:
		for i, perRow := 0, v.Len/len(keep); i < v.Len; i++ {
			if keep[i/perRow] == 0 {
				v.SetNull(i)
			}
		}
	}
	v.CountNulls()
}

// AppendNumbers adds another's numbers or times to v's.
func (v *Values) AppendNumbers(other *Values) {
	first := v.Len
	v.Data, v.Len = append(v.Data, other.Data...), v.Len+other.Len
	if v.Nulls+other.Nulls == 0 {
		return
	}
	for len(v.Valid) < (v.Len+7)/8 {
		v.Valid = append(v.Valid, 0)
	}
	from := first
	if v.Nulls == 0 {
		from = 0
	}
	for i := from; i < v.Len; i++ {
		v.Valid[i>>3] |= bit(i < first || !other.IsNull(i-first)) << (i & 7)
	}
	v.Nulls += other.Nulls
}

// CountNulls brings Nulls into line with Valid.
func (v *Values) CountNulls() {
	if len(v.Valid) == 0 {
		return
	}
	words := len(v.Valid) &^ 7
	v.Nulls = v.Len
	for _, w := range rawbytes.As[uint64](v.Valid[:words]) {
		v.Nulls -= bits.OnesCount64(w)
	}
	for _, b := range v.Valid[words:] {
		v.Nulls -= bits.OnesCount8(b)
	}
	if v.Nulls == 0 {
		v.Valid = v.Valid[:0]
	}
}

// cover puts x under each of v's nulls in values.
func cover[T any](v *Values, values []T, x T) {
	eight := [8]T{x, x, x, x, x, x, x, x}
	for i, b := range v.Valid {
		if b == 0 && i<<3+8 <= len(values) { // nulls come in stretches
			*(*[8]T)(values[i<<3:]) = eight
			continue
		}
		for nulls := ^b; nulls != 0; nulls &= nulls - 1 {
			if at := i<<3 + bits.TrailingZeros8(nulls); at < len(values) {
				values[at] = x
			}
		}
	}
}

// CoverNulls puts under each null what Data promises.
func (v *Values) CoverNulls(t *Type) {
	if v.Nulls == 0 {
		return
	}
	nan32, nan64 := math.Float32frombits(quietNaN32), math.Float64frombits(quietNaN64)
	switch t.Number {
	case datatype.Float16:
		cover(v, rawbytes.As[uint16](v.Data), 0x7E00)
	case datatype.Float32:
		cover(v, rawbytes.As[float32](v.Data), nan32)
	case datatype.Float64:
		cover(v, rawbytes.As[float64](v.Data), nan64)
	case datatype.Complex64:
		cover(v, rawbytes.As[complex64](v.Data), complex(nan32, nan32))
	case datatype.Complex128:
		cover(v, rawbytes.As[complex128](v.Data), complex(nan64, nan64))
	}
	if t.Kind == Time || t.Kind == Duration {
		cover(v, rawbytes.As[int64](v.Data), math.MinInt64)
	}
}

// ZeroNulls puts zero under each null of an integer or a bool.
func (v *Values) ZeroNulls(t *Type) {
	if v.Nulls == 0 || !IsInteger(t.Number) && t.Number != datatype.Bool {
		return
	}
	switch t.Number.Size() {
	case 1:
		cover(v, v.Data, 0)
	case 2:
		cover(v, rawbytes.As[uint16](v.Data), 0)
	case 4:
		cover(v, rawbytes.As[uint32](v.Data), 0)
	default:
		cover(v, rawbytes.As[uint64](v.Data), 0)
	}
}

// Float64s returns real numbers, bools or times of type t as the nearest
// float64s, and nulls as NaN. It uses dst's memory if that is long enough.
func (v *Values) Float64s(t *Type, dst []float64) []float64 {
	dst = rawbytes.As[float64](storage.Sized(rawbytes.Of(dst[:cap(dst)]), 8*int64(v.Len)))
	realOf(t.Number).widen(dst, v.Data)
	cover(v, dst, math.NaN())
	return dst
}

// Int64s returns integers, bools or times of type t as int64s, which for a uint64
// have the same bits. It uses dst's memory if that is long enough.
func (v *Values) Int64s(t *Type, dst []int64) []int64 {
	dst = rawbytes.As[int64](storage.Sized(rawbytes.Of(dst[:cap(dst)]), 8*int64(v.Len)))
	if t.Number.Size() == 8 {
		copy(rawbytes.Of(dst), v.Data)
	} else {
		realOf(t.Number).convert(v, rawbytes.Of(dst), datatype.Int64, v.Data) // which holds them all
	}
	return dst
}

// The usual quiet NaNs, as bits. math.NaN sets a low bit too.
const (
	quietNaN32 = 0x7FC00000
	quietNaN64 = 0x7FF8 << 48
)
