package meta

import "math"

// FloatBits rounds x to a float of 2, 4 or 8 bytes. A NaN becomes the usual
// quiet one, which [math.NaN] is not.
func FloatBits(x float64, size int) uint64 {
	isNaN := math.IsNaN(x)
	switch {
	case size == 2:
		return uint64(halfBits(x))
	case size == 4 && isNaN:
		return 0x7FC00000
	case size == 4:
		return uint64(math.Float32bits(float32(x)))
	case isNaN:
		return 0x7FF8 << 48
	}
	return math.Float64bits(x)
}

// halfBits rounds to the nearest IEEE 754 binary16, and a tie to even.
func halfBits(x float64) uint16 {
	const infinity, quietNaN = 0x7C00, 0x7E00
	sign, size := uint16(math.Float64bits(x)>>63<<15), math.Abs(x)
	switch {
	case math.IsNaN(x):
		return quietNaN
	case size >= 65520:
		return sign | infinity
	}
	// A significand that rounds up to 2048 carries into the exponent, as it should.
	exponent := max(math.Ilogb(size), -14)
	return sign | (uint16(exponent+14)<<10 + uint16(math.RoundToEven(math.Ldexp(size, 10-exponent))))
}

// HalfValue returns the value of a float of 2 bytes.
func HalfValue(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	size := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		size = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		size = math.Inf(1)
	case exponent == 31:
		return math.NaN()
	}
	return math.Copysign(size, -float64(bits>>15)+0.5)
}

// Value returns an element of a real type as an int64, a uint64 or a float64.
func (t *Type) Value(element []byte) any {
	var word uint64
	for i, b := range element {
		if t.Order == '>' {
			i = len(element) - 1 - i
		}
		word |= uint64(b) << (8 * i)
	}
	switch spare := 64 - 8*t.Size; {
	case t.Kind == 'u':
		return word
	case t.Kind != 'f':
		return int64(word) << spare >> spare
	case t.Size == 2:
		return HalfValue(uint16(word))
	case t.Size == 4:
		return float64(math.Float32frombits(uint32(word)))
	}
	return math.Float64frombits(word)
}

// RoundFloat returns the nearest value of a float of 2 or 4 bytes.
func RoundFloat(x float64, size int64) float64 {
	if size == 2 {
		return HalfValue(halfBits(x))
	}
	return float64(float32(x))
}

// Element is the reverse of Value. It rounds to a float, and returns nil for a
// number that an integer type does not hold.
func (t *Type) Element(number any) []byte {
	element := make([]byte, t.Size)
	if t.Kind == 'f' {
		putWord(element, FloatBits(convertNumber[float64](number), len(element)), t.Order)
		return element
	}
	if _, holds := integerSlices[integerKey{t.Kind, t.Size}]([]any{number}); !holds {
		return nil
	}
	if _, isUnsigned := number.(uint64); !isUnsigned {
		number = convertNumber[int64](number)
	}
	putWord(element, convertNumber[uint64](number), t.Order)
	return element
}
