package value

import (
	"math"
	"math/big"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

// narrowed has the types that long doubles are rounded to.
var narrowed = map[*datatype.Type]*datatype.Type{
	datatype.LongDouble: datatype.Float64, datatype.LongDoubleComplex: datatype.Complex128,
}

// narrowLongDoubles rounds native x87 numbers to float64s where they lie, and
// returns those.
func narrowLongDoubles(b []byte) []byte {
	words := rawbytes.As[uint64](b)
	n := len(words) / 2
	for i := range n {
		mantissa, top := words[2*i], words[2*i+1]
		if rawbytes.BigEndian {
			mantissa, top = top, mantissa
		}
		words[i] = math.Float64bits(fromX87(uint16(top), mantissa))
	}
	return b[:8*n]
}

func fromX87(top uint16, mantissa uint64) float64 {
	const bias, leastNormal = 16383, -1022
	exponent := int(top&0x7FFF) - bias
	var x float64
	switch {
	case exponent > bias && mantissa<<1 != 0:
		return math.NaN()
	case exponent < leastNormal:
		// A subnormal has fewer digits, and must be rounded to them in one step.
		x, _ = new(big.Float).SetMantExp(new(big.Float).SetUint64(mantissa), exponent-63).Float64()
	default:
		x = math.Ldexp(float64(mantissa), exponent-63)
	}
	if top&0x8000 != 0 {
		return -x
	}
	return x
}
