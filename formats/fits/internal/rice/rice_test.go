package rice

import (
	"math/bits"
	"math/rand/v2"
	"strconv"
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
		used, err := Decode(got, src, blockLen)
		require.NoError(t, err)
		require.Len(t, src, used)
		require.Equal(t, pixels, got)

		first := make([]T, random.IntN(len(pixels)))
		_, err = Decode(first, src, blockLen)
		require.NoError(t, err)
		require.Equal(t, pixels[:len(first)], first)

		_, err = Decode(got, src[:random.IntN(len(src))], blockLen)
		require.ErrorIs(t, err, errkind.ErrMalformed)
	}
}

func TestRoundTrip(t *testing.T) {
	hasKernels := accelerated
	defer func() { accelerated = hasKernels }()
	for _, accelerated = range []bool{false, hasKernels} {
		t.Run("8", roundTrip[uint8])
		t.Run("16", roundTrip[uint16])
		t.Run("32", roundTrip[uint32])
	}
}

func TestUnknownBlock(t *testing.T) {
	_, err := Decode(make([]uint32, 1), []byte{0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0xff}, 32)
	require.ErrorIs(t, err, errSplit)
}

// reencode checks that whatever decodes is what its own encoding decodes to.
func reencode[T Pixel](t *testing.T, src []byte, n, blockLen int) {
	pixels, again := make([]T, n), make([]T, n)
	if _, err := Decode(pixels, src, blockLen); err != nil {
		require.ErrorIs(t, err, errkind.ErrMalformed)
		return
	}
	_, err := Decode(again, encode(pixels, blockLen, func() int { return 2 }), blockLen)
	require.NoError(t, err)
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
	for _, split := range []int{2, 7, 11} {
		b.Run(strconv.Itoa(split), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			pixels := make([]uint16, 1<<18)
			for i := range pixels {
				pixels[i] = uint16(20000 + 0.7*float64(int(1)<<split)*random.NormFloat64())
			}
			src := encode(pixels, 32, func() int { return split })
			b.SetBytes(2 * int64(len(pixels)))
			for b.Loop() {
				_, err := Decode(pixels, src, 32)
				require.NoError(b, err)
			}
		})
	}
}
