package filter

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// wave returns n bytes of elements that follow a curve, with a little noise.
func wave(n, size int) []byte {
	rng := rand.New(rand.NewPCG(2, 3))
	data := make([]byte, n)
	for i := 0; i < n; i += size {
		putNumber(data[i:min(i+size, n)], uint64(9000+8000*math.Sin(float64(i/size)/70))+rng.Uint64N(9), false)
	}
	return data
}

func encodedVectors(t *testing.T) (vectors []vector) {
	add := func(codec string, e Encoder, plain []byte) {
		const prefix = "kept"
		packed, err := e.Encode([]byte(prefix), plain)
		require.NoError(t, err)
		require.Equal(t, prefix, string(packed[:len(prefix)]))
		name := fmt.Sprint(codec, e, len(plain))
		vectors = append(vectors, vector{Name: name, Codec: codec, Packed: packed[len(prefix):], Plain: plain})
	}
	for _, size := range []int{1, 2, 3, 4, 8, 16, 24, 300} {
		for _, n := range []int{size, 127 * size, 128 * size, 20001} {
			add("blosc", Blosc{Size: size}, wave(n, size))
		}
	}
	noise := make([]byte, 5000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // It never fails.
	add("blosc", Blosc{Size: 4}, noise)
	add("blosc", Blosc{Size: 4}, make([]byte, 70000))
	add("blosc", Blosc{Size: 2, Level: 5}, wave(2*(2*bloscPlaneSize+3), 2))
	add("blosc", Blosc{Size: 4}, wave(4*(bloscPlaneSize+3), 4))
	for _, plain := range [][]byte{wave(40000, 4), noise} {
		add("zstd", Zstd{}, plain)
		add("zstd", Zstd{Level: 7}, plain)
		add("gzip", Gzip{}, plain)
		add("shuffle", Shuffle{4}, plain)
		add("crc32c", CRC32C{}, plain)
	}
	return vectors
}

func TestDecodesWhatItEncodes(t *testing.T) {
	for _, v := range encodedVectors(t) {
		t.Run(v.Name, func(t *testing.T) { checkVector(t, v) })
	}
}

func TestBloscDecodesOnlyTheWantedBlocks(t *testing.T) {
	plain := wave(3*bloscPlaneSize, 4)
	packed, err := Blosc{Size: 1}.Encode(nil, plain)
	require.NoError(t, err)
	clear(packed[bloscHeaderSize:][:4]) // The first block is now nowhere.
	dst := make([]byte, len(plain))
	assert.ErrorContains(t, Pipeline{Blosc{}}.Decode(dst, packed, 0, All), "blosc: block 0 lies outside the frame")
	require.NoError(t, Pipeline{Blosc{}}.Decode(dst, packed, 0, Range{bloscPlaneSize, bloscPlaneSize + 9}))
	assert.Equal(t, plain[bloscPlaneSize:][:9], dst[bloscPlaneSize:][:9])
	assert.Equal(t, make([]byte, 9), dst[len(dst)-9:])
}
