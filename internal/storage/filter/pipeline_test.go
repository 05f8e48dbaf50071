package filter

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
)

// A vector is a line of testdata/peer.py: a chunk of HDF5, or one of numcodecs.
type vector struct {
	Name, Codec string
	Filters     []struct {
		ID     int
		Values []uint32
	}
	Skip          uint32
	Packed, Plain []byte
}

var numcodecs = map[string]Codec{
	"blosc": Blosc{}, "zlib": Zlib{}, "gzip": Gzip{}, "bz2": Bzip2{}, "lz4": LZ4Sized{},
	"crc32c": CRC32C{}, "shuffle": Shuffle{4}, "zstd": Zstd{},
}

func (v vector) pipeline(t testing.TB) (p Pipeline) {
	if v.Codec != "" {
		return Pipeline{numcodecs[v.Codec]}
	}
	for _, f := range v.Filters {
		codec, err := HDF5(f.ID, "", f.Values)
		require.NoError(t, err, v.Name)
		p = append(p, codec)
	}
	return p
}

func parseVectors(t testing.TB, r io.Reader) (vectors []vector) {
	for lines := json.NewDecoder(r); lines.More(); {
		var v vector
		require.NoError(t, lines.Decode(&v))
		vectors = append(vectors, v)
	}
	require.Greater(t, len(vectors), 100)
	return vectors
}

func storedVectors(t testing.TB) []vector {
	packed, err := os.ReadFile("testdata/vectors.jsonl.gz")
	require.NoError(t, err)
	r, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	return parseVectors(t, r)
}

// fenced returns n dirty bytes, and a function that tells whether the capacity
// after them is untouched.
func fenced(n int) ([]byte, func() bool) {
	const fence = 64
	all := bytes.Repeat([]byte{0xa5}, n+fence)
	return all[:n], func() bool { return bytes.Count(all[n:], []byte{0xa5}) == fence }
}

// checkVector decodes the whole, some ranges, and into too little and too much room.
func checkVector(t *testing.T, v vector) {
	p, n := v.pipeline(t), int64(len(v.Plain))
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	wants := []Range{{0, n}, {0, 1}, {n - 1, n}}
	for range 5 {
		lo := rng.Int64N(n)
		wants = append(wants, Range{lo, lo + rng.Int64N(n-lo+1)})
	}
	for _, want := range wants {
		dst, intact := fenced(len(v.Plain))
		require.NoError(t, p.Decode(dst, v.Packed, v.Skip, want))
		require.True(t, bytes.Equal(v.Plain[want.Lo:want.Hi], dst[want.Lo:want.Hi]), "bytes %v", want)
		require.True(t, intact())
	}
	for _, size := range []int{0, len(v.Plain) - 1, len(v.Plain) + 1} {
		for _, want := range []Range{All, {0, 1}} {
			dst, intact := fenced(size)
			require.ErrorIs(t, p.Decode(dst, v.Packed, v.Skip, want), errkind.ErrMalformed)
			require.True(t, intact())
		}
	}
	if v.Skip == 0 {
		got, err := p.DecodeUnsized(nil, v.Packed, 1<<30)
		require.NoError(t, err)
		require.True(t, bytes.Equal(v.Plain, got))
		_, err = p.DecodeUnsized(got, v.Packed, len(v.Plain)-1)
		require.ErrorIs(t, err, ErrTooLong)
	}
}

func TestDecodesWhatTheLibrariesWrote(t *testing.T) {
	for _, v := range storedVectors(t) {
		t.Run(v.Name, func(t *testing.T) { checkVector(t, v) })
	}
}

// The library decodes zstd where this processor's kernels do not.
func TestBothDecodersOfZstdAgree(t *testing.T) {
	compared := 0
	for _, v := range storedVectors(t) {
		if v.Codec == "zstd" {
			dst := make([]byte, len(v.Plain))
			_, err := libraryZstd{}.Decode(dst[1:], v.Packed, All)
			require.ErrorIs(t, err, ErrTooLong)
			_, err = libraryZstd{}.Decode(dst, v.Packed, All)
			require.NoError(t, err)
			require.Equal(t, v.Plain, dst)
			compared++
		}
	}
	require.NotZero(t, compared)
}

func TestCutInputNeverGivesWrongBytes(t *testing.T) {
	for _, v := range storedVectors(t) {
		p, dst := v.pipeline(t), make([]byte, len(v.Plain))
		for n := 0; n < len(v.Packed); n += 1 + min(n, len(v.Packed)-n)/8 {
			clear(dst)
			err := p.Decode(dst, v.Packed[:n:n], v.Skip, All)
			if err == nil { // Some formats end in padding.
				require.Equal(t, v.Plain, dst, "%s cut to %d", v.Name, n)
			} else {
				require.ErrorIs(t, err, errkind.ErrMalformed, "%s cut to %d", v.Name, n)
			}
		}
	}
}

func TestChecksumsSeeEveryWrongBit(t *testing.T) {
	for _, v := range storedVectors(t) {
		p := v.pipeline(t)
		switch p[len(p)-1].(type) {
		case Zlib, Gzip, CRC32C, Fletcher32:
		default:
			continue
		}
		dst := make([]byte, len(v.Plain))
		for i := range v.Packed {
			packed := slices.Clone(v.Packed)
			packed[i] ^= 1 << (i % 8)
			if p.Decode(dst, packed, v.Skip, All) == nil { // Headers have bits that mean nothing.
				require.Equal(t, v.Plain, dst, "%s, byte %d", v.Name, i)
			}
		}
	}
}

func TestSkipsFiltersByTheMask(t *testing.T) {
	plain := wave(1000, 4)
	p, encoders := Pipeline{CRC32C{}, Shuffle{4}, Zstd{}, CRC32C{}}, Encoders{CRC32C{}, Shuffle{4}, Zstd{}, CRC32C{}}
	for skip := range uint32(16) {
		var applied Encoders
		for i, e := range encoders {
			if skip&(1<<i) == 0 {
				applied = append(applied, e)
			}
		}
		packed, err := applied.Encode(nil, plain)
		require.NoError(t, err)
		checked := make([]byte, len(plain))
		require.NoError(t, p.Decode(checked, packed, skip, All))
		assert.Equal(t, plain, checked)
	}
}

func TestManyCompressorsDoNotMultiplyTheScratch(t *testing.T) {
	assert.Less(t, slices.Repeat(Pipeline{Zlib{}}, 32).maxEncoded(1<<20, 0), 5<<20)
}

func TestNamesAnUnknownFilter(t *testing.T) {
	_, err := HDF5(40123, "wavelet", nil)
	assert.ErrorIs(t, err, errkind.ErrUnsupported)
	assert.EqualError(t, err, `filter 40123 ("wavelet") is not supported`)
}
