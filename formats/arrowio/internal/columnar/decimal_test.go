package columnar

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
)

func TestDecimalsAreTheNearestFloat(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var dst [8]byte
	for range 5000 {
		digits, scale := make([]byte, 1+r.IntN(20)), r.IntN(50)-8
		sign, padding := byte(-r.IntN(2)), r.IntN(len(digits))
		for i := range digits {
			digits[i] = byte(r.Uint32())
		}
		Fill(digits[:padding], sign)
		n := new(big.Int).SetBytes(digits)
		if digits[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
		exact, ok := new(big.Rat).SetString(n.String() + "e" + big.NewInt(int64(-scale)).String())
		require.True(t, ok)
		want, _ := exact.Float64()
		require.NoError(t, PutDecimal(dst[:], digits, scale))
		require.Equal(t, want, math.Float64frombits(binary.NativeEndian.Uint64(dst[:])), "%v at scale %d", n, scale)
	}
	require.ErrorIs(t, PutDecimal(dst[:], []byte{1}, -400), errkind.ErrValue)
}
