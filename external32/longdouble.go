package external32

import "github.com/dtio/dtio/internal/rawbytes"

// Both formats have a sign and 15 exponent bits with one bias. x87 then has an
// explicit integer bit and 63 of fraction; binary128 has 112 of fraction.
const (
	exponentMask = 0x7fff
	integerBit   = 1 << 63
	quietBit     = 1 << 62
	droppedBits  = 112 - 63
)

// halves returns where the significand and the exponent lie in 16 native bytes.
func halves() (significand, exponent int) {
	if rawbytes.BigEndian {
		return 8, 0
	}
	return 0, 8
}

// toBinary128 is exact. It ignores the 6 bytes of padding.
func toBinary128(dst, src []byte) {
	low, high := halves()
	significand, top := host.Uint64(src[low:]), host.Uint64(src[high:])&0xffff
	switch exponent := top & exponentMask; {
	case exponent == 0 && significand >= integerBit:
		top++ // a pseudo-denormal has the value that exponent 1 gives it
	case exponent != 0 && significand < integerBit:
		top, significand = top|exponentMask, quietBit // the x87 takes an unnormal for a NaN
	case exponent == exponentMask && significand != integerBit:
		significand |= quietBit // IEEE 754, 6.2: a conversion quiets a NaN
	}
	fraction := significand &^ integerBit
	big.PutUint64(dst, top<<48|fraction>>(64-droppedBits))
	big.PutUint64(dst[8:], fraction<<droppedBits)
}

// toExtended rounds to nearest even, and zeroes the padding.
func toExtended(dst, src []byte) {
	hi, lo := big.Uint64(src), big.Uint64(src[8:])
	top, fraction, rest := hi>>48, hi<<16>>1|lo>>droppedBits, lo<<(64-droppedBits)
	const half = 1 << 63
	switch {
	case top&exponentMask == exponentMask:
		if fraction|rest != 0 {
			fraction |= quietBit // also keeps a NaN whose payload is all dropped from becoming infinity
		}
	case rest > half || rest == half && fraction&1 == 1:
		// A carry raises the exponent: from subnormal to normal, or to infinity.
		fraction++
		top, fraction = top+fraction>>63, fraction&^integerBit
	}
	if top&exponentMask != 0 {
		fraction |= integerBit
	}
	low, high := halves()
	host.PutUint64(dst[low:], fraction)
	host.PutUint64(dst[high:], top)
}
