package parquetread

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestUnpackAgainstSingleBits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for width := range uint(65) {
		got, start := make([]uint64, 70), uint(r.IntN(20))
		data := make([]byte, (start+70*width+7)/8)
		for i := range data {
			data[i] = byte(r.Uint32())
		}
		unpack(got, data, uint64(start), width)
		for i := range uint(len(got)) {
			var want uint64
			for j := range width {
				bit := start + i*width + j
				want |= uint64(data[bit/8]>>(bit%8)&1) << j
			}
			require.Equal(t, want, got[i], "value %d of %d bits", i, width)
		}
	}
}

func TestLevelsThatFallShort(t *testing.T) {
	read := func(data []byte, n int) error { return readHybrid(&hybrid{data: data, width: 1}, make([]uint8, n)) }
	runThenPacked := []byte{10 << 1, 1, 2<<1 | 1, 0xff, 0xff}
	require.NoError(t, read(runThenPacked, 26))
	require.ErrorIs(t, read(runThenPacked, 27), errShortPage)
	require.NoError(t, read(runThenPacked[:4], 18), "the last stretch need not be padded")
	require.ErrorIs(t, read(runThenPacked[:4], 19), errShortPage)
	require.ErrorIs(t, read([]byte{0, 1, 2, 1}, 1), errShortPage, "an empty run ends the data")
}

// The bytes are the examples of Encodings.md.
func TestBothOrdersOfPackedBits(t *testing.T) {
	for _, h := range []hybrid{
		{width: 3, data: []byte{3, 0b10001000, 0b11000110, 0b11111010}},
		repackLevels([]byte{0b00000101, 0b00111001, 0b01110111}, 8, 3),
	} {
		got := make([]uint8, 8)
		require.NoError(t, readHybrid(&h, got))
		require.Equal(t, []uint8{0, 1, 2, 3, 4, 5, 6, 7}, got)
	}
}
