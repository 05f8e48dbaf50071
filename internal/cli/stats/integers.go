package stats

import (
	"math/big"
	"math/bits"
)

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// addIntegers adds values to t exactly.
func addIntegers[T integer](t *tally, values []T) {
	if len(values) == 0 {
		return
	}
	least, most := values[0], values[0]
	// A two's complement sum of 128 bits, which 2^63 values cannot overflow.
	var low uint64
	var high int64
	for _, v := range values {
		least, most = min(least, v), max(most, v)
		var carry uint64
		low, carry = bits.Add64(low, uint64(v), 0)
		high += int64(carry)
		if ^T(0) < 0 {
			high += int64(v) >> 63
		}
	}
	sum := new(big.Int).Lsh(big.NewInt(high), 64)
	sum.Add(sum, new(big.Int).SetUint64(low))
	t.include(exactInteger(least), exactInteger(most), exact().SetInt(sum))
}

func exactInteger[T integer](v T) *big.Float {
	if v < 0 {
		return exact().SetInt64(int64(v))
	}
	return exact().SetUint64(uint64(v))
}
