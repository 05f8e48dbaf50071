package rice

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
)

// encode is the standard's description, bit by bit. choose gives each block's split.
func encode[T Pixel](pixels []T, blockLen int, choose func() int) []byte {
	width := bits.OnesCount32(uint32(^T(0)))
	codeBits, plain := map[int]int{8: 3, 16: 4, 32: 5}[width], map[int]int{8: 6, 16: 14, 32: 25}[width]
	var out []byte
	written := 0
	put := func(x uint64, n int) {
		for n--; n >= 0; n-- {
			if written%8 == 0 {
				out = append(out, 0)
			}
			out[written/8] |= byte(x>>n&1) << (7 - written%8)
			written++
		}
	}
	last := pixels[0]
	put(uint64(last), width)
	for ; len(pixels) > 0; pixels = pixels[min(blockLen, len(pixels)):] {
		var folded []uint64
		var all uint64
		for _, p := range pixels[:min(blockLen, len(pixels))] {
			difference := int64(p-last) << (64 - width) >> (64 - width)
			folded, last = append(folded, uint64(difference<<1^difference>>63)), p
			all |= folded[len(folded)-1]
		}
		if all == 0 {
			put(0, codeBits)
			continue
		}
		split := min(max(choose(), bits.Len64(all)-8), plain)
		put(uint64(split+1), codeBits)
		for _, x := range folded {
			if split == plain {
				put(x, width)
			} else {
				put(1, int(x>>split)+1)
				put(x, split)
			}
		}
	}
	return out
}

func roundTrip[T Pixel](t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		pixels, noise, level := make([]T, 1+random.IntN(150)), random.IntN(33), T(random.Uint32())
		for i := range pixels {
			pixels[i] = level + T(random.Uint64N(1<<noise))
		}
		blockLen := 16 << random.IntN(2)
		src := encode(pixels, blockLen, func() int { return random.IntN(noise + 1) })
		got := make([]T, len(pixels))
		require.NoError(t, Decode(got, src, blockLen))
		require.Equal(t, pixels, got)

		first := make([]T, random.IntN(len(pixels)))
		require.NoError(t, Decode(first, src, blockLen))
		require.Equal(t, pixels[:len(first)], first)

		require.ErrorIs(t, Decode(got, src[:random.IntN(len(src))], blockLen), errkind.ErrMalformed)
	}
}

func TestRoundTrip(t *testing.T) {
	t.Run("8", roundTrip[uint8])
	t.Run("16", roundTrip[uint16])
	t.Run("32", roundTrip[uint32])
}

func TestUnknownBlock(t *testing.T) {
	require.ErrorIs(t, Decode(make([]uint32, 1), []byte{0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0xff}, 32), errSplit)
}

// reencode checks that whatever decodes is what its own encoding decodes to.
func reencode[T Pixel](t *testing.T, src []byte, n, blockLen int) {
	pixels, again := make([]T, n), make([]T, n)
	if err := Decode(pixels, src, blockLen); err != nil {
		require.ErrorIs(t, err, errkind.ErrMalformed)
		return
	}
	require.NoError(t, Decode(again, encode(pixels, blockLen, func() int { return 2 }), blockLen))
	require.Equal(t, pixels, again)
}

func FuzzDecode(f *testing.F) {
	f.Add(encode([]uint16{7, 9, 300, 8, 8, 8}, 4, func() int { return 1 }), uint8(5), uint8(3))
	f.Fuzz(func(t *testing.T, src []byte, n, blockLen uint8) {
		reencode[uint8](t, src, int(n)+1, int(blockLen)+1)
		reencode[uint16](t, src, int(n)+1, int(blockLen)+1)
		reencode[uint32](t, src, int(n)+1, int(blockLen)+1)
	})
}

func BenchmarkDecode(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	pixels := make([]uint16, 1<<16)
	for i := range pixels {
		pixels[i] = uint16(20000 + 100*random.NormFloat64())
	}
	src := encode(pixels, 32, func() int { return 7 })
	b.SetBytes(2 * int64(len(pixels)))
	for b.Loop() {
		require.NoError(b, Decode(pixels, src, 32))
	}
}
