package columnar

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"

	"github.com/dtio/dtio/internal/errkind"
)

// maxDecimalBytes is twice the width of the widest decimal that Arrow has.
const maxDecimalBytes = 64

// PutDecimal stores in dst the float64 that is nearest to a decimal. Its digits
// are a big-endian integer in two's complement, of which scale follow the point.
func PutDecimal(dst, digits []byte, scale int) error {
	for len(digits) > 8 && digits[0] == byte(int8(digits[1])>>7) {
		digits = digits[1:] // it only repeats the sign
	}
	if len(digits) > maxDecimalBytes {
		return errkind.Errorf(errkind.ErrUnsupported, "a decimal of %d bytes is over the limit of %d", len(digits), maxDecimalBytes)
	}
	x, err := nearest(digits, scale)
	binary.NativeEndian.PutUint64(dst, math.Float64bits(x))
	return err
}

func nearest(digits []byte, scale int) (float64, error) {
	negative := len(digits) > 0 && digits[0] >= 0x80
	var room [48]byte
	text := room[:0]
	if len(digits) <= 8 {
		var n int64
		if negative {
			n = -1
		}
		for _, b := range digits {
			n = n<<8 | int64(b)
		}
		// Both operands are exact, so the quotient is rounded only once.
		if -1<<53 <= n && n <= 1<<53 && 0 <= scale && scale <= 22 {
			return float64(n) / math.Pow10(scale), nil
		}
		text = strconv.AppendInt(text, n, 10)
	} else {
		n := new(big.Int).SetBytes(digits)
		if negative {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
		text = n.Append(text, 10)
	}
	number := string(strconv.AppendInt(append(text, 'e'), -int64(scale), 10))
	x, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return 0, errkind.Errorf(errkind.ErrValue, "the decimal %s lies beyond the range of float64", number)
	}
	return x, nil
}
