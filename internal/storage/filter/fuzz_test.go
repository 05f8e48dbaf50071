package filter

import (
	"encoding/binary"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
)

// fuzzHDF5 mutates the chunks and the parameters of one filter.
func fuzzHDF5(f *testing.F, id int) {
	for _, v := range storedVectors(f) {
		if len(v.Filters) > 0 && v.Filters[len(v.Filters)-1].ID == id {
			parameters, err := binary.Append(nil, binary.LittleEndian, v.Filters[len(v.Filters)-1].Values)
			require.NoError(f, err)
			f.Add(parameters, v.Packed, uint16(len(v.Plain)))
		}
	}
	f.Fuzz(func(t *testing.T, parameters, packed []byte, size uint16) {
		values := make([]uint32, len(parameters)/4)
		for i := range values {
			values[i] = binary.LittleEndian.Uint32(parameters[4*i:])
		}
		codec, err := HDF5(id, "", values)
		if err == nil {
			checkAnyInput(t, codec, packed, int(size))
		}
	})
}

func fuzzNumcodec(f *testing.F, name string) {
	for _, v := range storedVectors(f) {
		if v.Codec == name {
			f.Add(v.Packed, uint16(len(v.Plain)))
		}
	}
	f.Fuzz(func(t *testing.T, packed []byte, size uint16) { checkAnyInput(t, numcodecs[name], packed, int(size)) })
}

// checkAnyInput wants an error of a known kind, or else a result that depends
// neither on what the destination held nor on the range that is wanted.
func checkAnyInput(t *testing.T, codec Codec, packed []byte, size int) {
	dst, intact := fenced(size)
	n, err := codec.Decode(dst, packed, All)
	require.True(t, intact())
	if err != nil {
		require.True(t, errors.Is(err, errkind.ErrMalformed) || errors.Is(err, errkind.ErrUnsupported), err)
		return
	}
	for _, want := range []Range{{0, int64(n)}, {int64(n / 3), int64(n / 2)}} {
		again := make([]byte, size)
		m, err := codec.Decode(again, packed, want)
		require.NoError(t, err)
		require.Equal(t, n, m)
		require.Equal(t, dst[want.Lo:want.Hi], again[want.Lo:want.Hi])
	}
}

func FuzzZlib(f *testing.F)        { fuzzNumcodec(f, "zlib") }
func FuzzGzip(f *testing.F)        { fuzzNumcodec(f, "gzip") }
func FuzzBlosc(f *testing.F)       { fuzzNumcodec(f, "blosc") }
func FuzzSzip(f *testing.F)        { fuzzHDF5(f, hdf5Szip) }
func FuzzNbit(f *testing.F)        { fuzzHDF5(f, hdf5Nbit) }
func FuzzScaleOffset(f *testing.F) { fuzzHDF5(f, hdf5ScaleOffset) }
func FuzzLZF(f *testing.F)         { fuzzHDF5(f, hdf5LZF) }
func FuzzLZ4(f *testing.F)         { fuzzHDF5(f, hdf5LZ4) }
func FuzzBitshuffle(f *testing.F)  { fuzzHDF5(f, hdf5Bitshuffle) }
func FuzzZstd(f *testing.F)        { fuzzNumcodec(f, "zstd") }
func FuzzBzip2(f *testing.F)       { fuzzNumcodec(f, "bz2") }
func FuzzLZ4Sized(f *testing.F)    { fuzzNumcodec(f, "lz4") }
func FuzzCRC32C(f *testing.F)      { fuzzNumcodec(f, "crc32c") }
func FuzzFletcher32(f *testing.F)  { fuzzHDF5(f, hdf5Fletcher32) }

// FuzzBloscLZ has no frame around the stream, whose sizes most mutations would break.
func FuzzBloscLZ(f *testing.F) {
	f.Add([]byte{3, 'a', 'b', 'c', 'd', 0xe0, 20, 3, 0, 'e'}, uint16(34))
	f.Fuzz(func(t *testing.T, packed []byte, size uint16) { checkAnyInput(t, bloscLZ{}, packed, int(size)) })
}

func FuzzShuffle(f *testing.F) {
	f.Add([]byte{4, 0, 0, 0}, wave(301, 4), uint16(301))
	fuzzHDF5(f, hdf5Shuffle)
}
