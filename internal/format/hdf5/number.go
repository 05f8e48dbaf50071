package hdf5

import (
	"math"
	"math/big"

	"github.com/dtio/dtio/internal/format/h5"
)

// maxNumberBytes bounds the size of a number that is read.
const maxNumberBytes = 32

// ieeeLayouts has the ordinary floats, by size.
var ieeeLayouts = map[int64]h5.FloatLayout{
	2: {Sign: 15, Exponent: 10, ExponentBits: 5, MantissaBits: 10, Bias: 15, Implied: true},
	4: {Sign: 31, Exponent: 23, ExponentBits: 8, MantissaBits: 23, Bias: 127, Implied: true},
	8: {Sign: 63, Exponent: 52, ExponentBits: 11, MantissaBits: 52, Bias: 1023, Implied: true},
}

func isInteger(t *h5.Type) bool { return t.Class == h5.Integer || t.Class == h5.Bitfield }

// isNumber reports whether t is an integer or a float that [integerAt] or [floatAt] can read.
func isNumber(t *h5.Type) bool {
	return t.Size <= maxNumberBytes && (isInteger(t) && t.Precision <= 64 || t.Class == h5.Float && t.Float.ExponentBits <= 31)
}

// isOrdinary reports whether the engine reads a number as it is stored.
func isOrdinary(t *h5.Type) bool {
	if t.Class == h5.Float {
		return t.Float == ieeeLayouts[t.Size]
	}
	return t.Size <= 8 && t.Size&(t.Size-1) == 0 && int64(t.Precision) == 8*t.Size
}

// ordinaryNumber returns the smallest ordinary type that holds t's values, or comes nearest.
func ordinaryNumber(t *h5.Type) *h5.Type {
	if isOrdinary(t) {
		return t
	}
	if t.Class == h5.Float {
		l := t.Float
		greatest, least := int64(1)<<l.ExponentBits-2-l.Bias, 1-l.Bias-int64(l.MantissaBits)
		if l.MantissaBits <= 23 && greatest <= 127 && least >= -149 {
			return floatType(4)
		}
		return floatType(8)
	}
	size := int64(1)
	for size < min(t.Size, 8) {
		size *= 2
	}
	return &h5.Type{Class: t.Class, Size: size, Signed: t.Signed, Precision: 8 * int(size)}
}

func floatType(size int64) *h5.Type {
	return &h5.Type{Class: h5.Float, Size: size, Precision: 8 * int(size), Float: ieeeLayouts[size]}
}

// bitsAt returns n bits of a number, at most 64, from one on.
func bitsAt(t *h5.Type, element []byte, from, n int) (x uint64) {
	last := int(t.Size) - 1
	for i := from / 8; 8*i < from+n; i++ {
		at := i
		if t.Float.VAX {
			at = min((last-i)^1, last)
		} else if t.BigEndian {
			at = last - i
		}
		if shift := 8*i - from; shift < 0 {
			x = uint64(element[at]) >> -shift
		} else {
			x |= uint64(element[at]) << shift
		}
	}
	return x & (math.MaxUint64 >> (64 - n))
}

// integerAt returns an integer, as the bits of an int64 if it is signed.
func integerAt(t *h5.Type, element []byte) uint64 {
	x := bitsAt(t, element, t.Shift, t.Precision)
	if t.Signed {
		spare := 64 - t.Precision
		return uint64(int64(x<<spare) >> spare)
	}
	return x
}

// floatAt returns the nearest float64 to any number.
func floatAt(t *h5.Type, element []byte) float64 {
	switch {
	case t.Class != h5.Float && t.Signed:
		return float64(int64(integerAt(t, element)))
	case t.Class != h5.Float:
		return float64(integerAt(t, element))
	}
	x := magnitudeAt(t, element)
	if bitsAt(t, element, t.Float.Sign, 1) == 1 {
		return -x
	}
	return x
}

func magnitudeAt(t *h5.Type, element []byte) float64 {
	l := &t.Float
	// The bits beyond the first 63 can only break a tie, so one stands for them all.
	kept := min(l.MantissaBits, 63)
	dropped := l.MantissaBits - kept
	mantissa := bitsAt(t, element, l.Mantissa+dropped, kept)
	for at := 0; at < dropped; at += 64 {
		mantissa |= min(bitsAt(t, element, l.Mantissa+at, min(dropped-at, 64)), 1)
	}
	fractionBits := kept
	if !l.Implied {
		fractionBits--
	}
	exponent := int64(bitsAt(t, element, l.Exponent, l.ExponentBits))
	switch {
	case exponent == 1<<l.ExponentBits-1 && mantissa&(1<<fractionBits-1) != 0:
		return math.NaN()
	case exponent == 1<<l.ExponentBits-1:
		return math.Inf(1)
	case exponent > 0 && l.Implied:
		mantissa |= 1 << kept
	}
	const beyondAnyFloat64, leastNormal = 1 << 20, -1022
	power := int(min(max(max(exponent, 1)-l.Bias-int64(fractionBits), -beyondAnyFloat64), beyondAnyFloat64))
	if power < leastNormal {
		// A subnormal has fewer digits, and must be rounded to them in one step.
		x, _ := new(big.Float).SetMantExp(new(big.Float).SetUint64(mantissa), power).Float64()
		return x
	}
	return math.Ldexp(float64(mantissa), power)
}

// putBits stores the low bytes of x as a number of an ordinary type.
func putBits(t *h5.Type, element []byte, x uint64) {
	for i := range t.Size {
		at := i
		if t.BigEndian {
			at = t.Size - 1 - i
		}
		element[at] = byte(x >> (8 * i))
	}
}

// putInteger stores x, or as HDF5 does the nearest that an ordinary integer type holds.
func putInteger(t *h5.Type, element []byte, x uint64, signed bool) {
	greatest, least := uint64(math.MaxUint64)>>(64-t.Precision), int64(0)
	if t.Signed {
		greatest >>= 1
		least = -int64(greatest) - 1
	}
	if signed && int64(x) < 0 {
		putBits(t, element, uint64(max(int64(x), least)))
	} else {
		putBits(t, element, min(x, greatest))
	}
}

// putFloat stores x in an ordinary type other than float16. An integer takes it rounded towards zero.
func putFloat(t *h5.Type, element []byte, x float64) {
	switch {
	case t.Class == h5.Float && t.Size == 4:
		putBits(t, element, uint64(math.Float32bits(float32(x))))
	case t.Class == h5.Float:
		putBits(t, element, math.Float64bits(x))
	case x >= 1<<64:
		putInteger(t, element, math.MaxUint64, false)
	case x >= 0:
		putInteger(t, element, uint64(x), false)
	case x < 0:
		putInteger(t, element, uint64(int64(max(x, math.MinInt64))), true)
	default:
		putBits(t, element, 0)
	}
}
