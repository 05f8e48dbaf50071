package model

import (
	"math"
	"math/bits"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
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

	stored  []byte  // where the stored values go, if they cannot be decoded in Data
	scratch []byte  // for one step of decoding
	base    *Values // a coordinate before it is repeated
}

// reset empties v for n values, keeping its buffers.
func (v *Values) reset(n int64) {
	v.Len, v.Nulls = int(n), 0
	v.Data, v.Offsets, v.Valid, v.Children = v.Data[:0], v.Offsets[:0], v.Valid[:0], v.Children[:0]
}

// children makes room for n children, keeping their buffers.
func (v *Values) children(n int) []Values {
	if cap(v.Children) < n {
		v.Children = make([]Values, n)
	}
	v.Children = v.Children[:n]
	return v.Children
}

// sized returns n bytes of any content, aligned for every number, in b if they fit.
func sized(b []byte, n int64) []byte {
	if int64(cap(b)) >= n {
		return b[:n]
	}
	return rawbytes.Of(make([]uint64, (n+7)/8))[:n]
}

// IsNull reports whether value i is missing.
func (v *Values) IsNull(i int) bool { return v.Nulls > 0 && v.Valid[i>>3]>>(i&7)&1 == 0 }

// Bytes returns text i.
func (v *Values) Bytes(i int) []byte { return v.Data[v.Offsets[i]:v.Offsets[i+1]] }

// bitmap returns Valid, which it sets to all valid if it is empty. Whoever
// clears bits in it calls countNulls afterwards.
func (v *Values) bitmap() []byte {
	if len(v.Valid) == 0 && v.Len > 0 {
		v.Valid = sized(v.Valid, int64(v.Len+7)/8)
		v.Valid[0] = 0xFF
		fill(v.Valid, 1)
		v.Valid[len(v.Valid)-1] >>= -v.Len & 7
	}
	return v.Valid
}

// fill repeats the first n bytes of b through the rest.
func fill(b []byte, n int) {
	for n < len(b) {
		n += copy(b[n:], b[:n])
	}
}

func (v *Values) setNull(i int) { v.bitmap()[i>>3] &^= 1 << (i & 7) }

// countNulls brings Nulls into line with Valid.
func (v *Values) countNulls() {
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

// coverNulls puts under each null what Data promises.
func (v *Values) coverNulls(t *Type) {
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

// Float64s returns real numbers, bools or times of type t as the nearest
// float64s, and nulls as NaN. It uses dst's memory if that is long enough.
func (v *Values) Float64s(t *Type, dst []float64) []float64 {
	dst = rawbytes.As[float64](sized(rawbytes.Of(dst[:cap(dst)]), 8*int64(v.Len)))
	realOf(t.Number).widen(dst, v.Data)
	cover(v, dst, math.NaN())
	return dst
}

// The usual quiet NaNs, as bits. math.NaN sets a low bit too.
const (
	quietNaN32 = 0x7FC00000
	quietNaN64 = 0x7FF8 << 48
)
