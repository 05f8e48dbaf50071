package external32

import (
	"encoding/hex"
	"math"
	bigmath "math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/rawbytes"
)

func TestNumbersKeepEveryBit(t *testing.T) {
	type celsius float32
	assert.Equal(t, "ff3fc00000", hex.EncodeToString(Append([]byte{0xff}, []celsius{1.5})))
	assert.Equal(t, "3f800000c0000000", hex.EncodeToString(Append(nil, []complex64{1 - 2i})))
	assert.Equal(t, "fffe0102", hex.EncodeToString(Append(nil, []int16{-2, 0x102})))

	signalling, back := []float64{math.Float64frombits(0x7ff0000000000001)}, make([]float64, 1)
	require.NoError(t, Decode(back, Append(nil, signalling)))
	assert.Equal(t, rawbytes.Of(signalling), rawbytes.Of(back))
	assert.ErrorIs(t, Decode(back, make([]byte, 7)), ErrLength)
}

func TestCodecsRefuseWhatDoesNotFit(t *testing.T) {
	dst := make([]byte, 8)
	assert.Equal(t, &RangeError{1, "long", "-2147483649"}, Long.Encode(dst, rawbytes.Of([]int64{math.MinInt32, math.MinInt32 - 1})))
	assert.Equal(t, "8000000000000000", hex.EncodeToString(dst), "the value that does not fit is not written")
	assert.Equal(t, &RangeError{1, "unsigned_long", "4294967296"}, UnsignedLong.Encode(dst, rawbytes.Of([]uint64{1<<32 - 1, 1 << 32})))
	assert.Equal(t, &RangeError{0, "wchar", "-1"}, WChar.Encode(dst[:2], rawbytes.Of([]int32{-1})))
	assert.ErrorIs(t, Long.Encode(dst, dst), ErrLength)
	assert.ErrorIs(t, LongDouble.Decode(dst, dst), ErrLength)
	assert.Error(t, Codec(99).Decode(dst, dst))
}

// value returns significand × 2^(exponent-bias-fractionBits) exactly.
func value(significand *bigmath.Int, exponent uint64, fractionBits int) *bigmath.Rat {
	v, shift := new(bigmath.Rat).SetInt(significand), int(max(exponent, 1))-16383-fractionBits
	scale := new(bigmath.Rat).SetInt(new(bigmath.Int).Lsh(bigmath.NewInt(1), uint(max(shift, -shift))))
	if shift < 0 {
		return v.Quo(v, scale)
	}
	return v.Mul(v, scale)
}

func TestBinary128RoundsToTheNearestEven(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	edgy := func() uint64 { return []uint64{0, math.MaxUint64, 1 << 48, 3 << 48, 1<<48 + 1, r.Uint64()}[r.IntN(6)] }
	low, high := halves()
	for range 400 {
		exponent := []uint64{0, 1, 16383, 20000}[r.IntN(4)]
		src, native := big.AppendUint64(big.AppendUint64(nil, exponent<<48|edgy()>>16), edgy()), make([]byte, 16)
		require.NoError(t, LongDouble.Decode(native, src))

		wide := new(bigmath.Int).SetBytes(src[2:])
		want := value(wide.SetBit(wide, 112, uint(min(exponent, 1))), exponent, 112)
		significand := host.Uint64(native[low:])
		miss := value(new(bigmath.Int).SetUint64(significand), host.Uint64(native[high:]), 63)
		order := miss.Abs(miss.Sub(miss, want)).Cmp(value(bigmath.NewInt(1), exponent, 64))
		require.True(t, order < 0 || order == 0 && significand%2 == 0, "%x became %x", src, native)

		exact, again := make([]byte, 16), make([]byte, 16)
		require.NoError(t, LongDouble.Encode(exact, native))
		require.NoError(t, LongDouble.Decode(again, exact))
		require.Equal(t, native, again)
	}
}

func TestOddExtendedEncodings(t *testing.T) {
	low, high := halves()
	for want, given := range map[string][2]uint64{
		"00010000000000000002000000000000": {integerBit | 1, 0},                   // pseudo-denormal
		"7fff8000000000000000000000000000": {1, 0x3fff},                           // unnormal
		"ffff8000000000000002000000000000": {integerBit | 1, 0xffff},              // signalling NaN
		"3fff0000000000000000000000000000": {integerBit, 0xdeadbeef<<16 | 0x3fff}, // junk in the padding
	} {
		native, got := make([]byte, 16), make([]byte, 16)
		host.PutUint64(native[low:], given[0])
		host.PutUint64(native[high:], given[1])
		require.NoError(t, LongDouble.Encode(got, native))
		assert.Equal(t, want, hex.EncodeToString(got))
	}
}
