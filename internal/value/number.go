package value

import (
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

type scalar interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// realOps is what decoding does with native real numbers of one type.
type realOps interface {
	// masker returns nil if no value can be null.
	masker(missing []any, lo, hi any) masker
	widen(dst []float64, src []byte)
	scale32(dst []float32, src []byte, scale, offset float64)
	scale64(dst []float64, src []byte, scale, offset float64)
	// times skips v's nulls, and makes nulls of NaNs. It stops at a bad value.
	times(v *Values, dst []int64, src []byte, clock *Clock) (bad any, ok bool)
	// convert skips v's nulls, and stops at a value that dst's type cannot hold.
	convert(v *Values, dst []byte, to *datatype.Type, src []byte) (bad any, at int)
}

var reals = map[*datatype.Type]realOps{
	datatype.Int8: ops[int8]{}, datatype.Int16: ops[int16]{}, datatype.Int32: ops[int32]{}, datatype.Int64: ops[int64]{},
	datatype.Uint8: ops[uint8]{}, datatype.Uint16: ops[uint16]{}, datatype.Uint32: ops[uint32]{}, datatype.Uint64: ops[uint64]{},
	datatype.Float32: ops[float32]{}, datatype.Float64: ops[float64]{}, datatype.Bool: ops[uint8]{}, datatype.Float16: halfOps{},
}

// realOf returns nil unless t is a real number or a bool.
func realOf(t *datatype.Type) realOps { return reals[t] }

type ops[S scalar] struct{}

func isFloat[S scalar]() bool { return S(1)/2 != 0 }

// Limits returns the least and the greatest S.
func Limits[S scalar]() (lo, hi S) {
	if isFloat[S]() {
		return S(math.Inf(-1)), S(math.Inf(1))
	}
	for hi*2+1 > hi {
		hi = hi*2 + 1
	}
	if lo-1 < 0 {
		lo = -hi - 1
	}
	return lo, hi
}

func (ops[S]) widen(dst []float64, src []byte) {
	for i, x := range rawbytes.As[S](src)[:len(dst)] {
		dst[i] = float64(x)
	}
}

func (ops[S]) scale32(dst []float32, src []byte, scale, offset float64) {
	scaleTo(dst, rawbytes.As[S](src), scale, offset)
}

func (ops[S]) scale64(dst []float64, src []byte, scale, offset float64) {
	scaleTo(dst, rawbytes.As[S](src), scale, offset)
}

// scaleTo rounds the product before it adds, so that hosts with a fused
// multiply-add give the same bits as those without.
func scaleTo[D float32 | float64, S scalar](dst []D, src []S, scale, offset float64) {
	for i, x := range src[:len(dst)] {
		dst[i] = D(float64(float64(x)*scale) + offset)
	}
}

func (ops[S]) times(v *Values, dst []int64, src []byte, clock *Clock) (any, bool) {
	v.CountNulls()
	for i, x := range rawbytes.As[S](src) {
		ok := true
		switch {
		case v.IsNull(i):
			dst[i] = 0
		case math.IsNaN(float64(x)):
			v.SetNull(i)
		case isFloat[S]():
			dst[i], ok = clock.near(float64(x))
		default:
			dst[i], ok = clock.at(int64(x))
			ok = ok && (x < 0) == (int64(x) < 0)
		}
		if !ok {
			return x, false
		}
	}
	return nil, true
}

func (ops[S]) convert(v *Values, dst []byte, to *datatype.Type, src []byte) (any, int) {
	from := rawbytes.As[S](src)
	var at int
	switch to {
	case datatype.Int8:
		at = convertTo(v, rawbytes.As[int8](dst), from)
	case datatype.Int16:
		at = convertTo(v, rawbytes.As[int16](dst), from)
	case datatype.Int32:
		at = convertTo(v, rawbytes.As[int32](dst), from)
	case datatype.Int64:
		at = convertTo(v, rawbytes.As[int64](dst), from)
	case datatype.Uint8:
		at = convertTo(v, dst, from)
	case datatype.Uint16:
		at = convertTo(v, rawbytes.As[uint16](dst), from)
	case datatype.Uint32:
		at = convertTo(v, rawbytes.As[uint32](dst), from)
	case datatype.Uint64:
		at = convertTo(v, rawbytes.As[uint64](dst), from)
	case datatype.Float32:
		at = convertTo(v, rawbytes.As[float32](dst), from)
	default:
		at = convertTo(v, rawbytes.As[float64](dst), from)
	}
	if at < 0 {
		return nil, at
	}
	return from[at], at
}

// convertTo returns the index of the first value, other than a null, that a D
// cannot hold, or -1. Between floats it rounds.
func convertTo[D, S scalar](v *Values, dst []D, src []S) int {
	holds := holder[D, S]()
	for i, x := range src[:len(dst)] {
		d := D(x)
		dst[i] = d
		if !holds.holds(d, x) && !v.IsNull(i) {
			return i
		}
	}
	return -1
}

// A fit tests conversions from S to D.
type fit[D, S scalar] struct {
	// Go leaves it to the host what a float beyond an integer type converts to,
	// so floats are first held against the type's range, from lo up to end.
	lo, end float64
}

func holder[D, S scalar]() fit[D, S] {
	if isFloat[D]() {
		lo, hi := Limits[S]()
		return fit[D, S]{float64(lo), float64(hi) + 1}
	}
	lo, hi := Limits[D]()
	return fit[D, S]{float64(lo), float64(hi) + 1}
}

// holds reports whether d, which is D(x), stands for x.
func (f fit[D, S]) holds(d D, x S) bool {
	switch toFloat, fromFloat := D(1)/2 != 0, S(1)/2 != 0; {
	case toFloat && fromFloat:
		return d-d == 0 || x-x != 0 // a finite value stays finite
	case toFloat:
		return float64(d) < f.end && S(d) == x
	case fromFloat:
		return float64(x) >= f.lo && float64(x) < f.end && S(d) == x
	}
	return S(d) == x && (d < 0) == (x < 0)
}
