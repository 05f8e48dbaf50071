package filter

import (
	"fmt"
	"math"

	"github.com/dtio/dtio/internal/errkind"
)

// The numbers of HDF5's filters.
const (
	hdf5Deflate     = 1
	hdf5Shuffle     = 2
	hdf5Fletcher32  = 3
	hdf5Szip        = 4
	hdf5Nbit        = 5
	hdf5ScaleOffset = 6
	hdf5Bzip2       = 307
	hdf5LZF         = 32000
	hdf5Blosc       = 32001
	hdf5LZ4         = 32004
	hdf5Bitshuffle  = 32008
	hdf5Zstd        = 32015
)

// HDF5 returns the codec of an entry in a filter pipeline message: its number,
// its name, which may be empty and only serves the error, and its client data.
func HDF5(id int, name string, values []uint32) (Codec, error) {
	switch id {
	case hdf5Deflate:
		return Zlib{}, nil
	case hdf5Shuffle:
		if len(values) == 0 || values[0] > math.MaxInt32 {
			return nil, errParameters("shuffle", values)
		}
		return Shuffle{Size: int(values[0])}, nil
	case hdf5Fletcher32:
		return Fletcher32{}, nil
	case hdf5Szip:
		return newSzip(values)
	case hdf5Nbit:
		return newNbit(values)
	case hdf5ScaleOffset:
		return newScaleOffset(values)
	case hdf5Bzip2:
		return Bzip2{}, nil
	case hdf5LZF:
		return LZF{}, nil
	case hdf5Blosc:
		return Blosc{}, nil
	case hdf5LZ4:
		return lz4Blocks{}, nil
	case hdf5Bitshuffle:
		return newBitshuffle(values)
	case hdf5Zstd:
		return Zstd{}, nil
	}
	if name != "" {
		name = fmt.Sprintf(" (%q)", name)
	}
	return nil, errkind.Errorf(errkind.ErrUnsupported, "filter %d%s is not supported", id, name)
}

// newBitshuffle reads two numbers of a version and the size of an element, and
// then perhaps the elements in a block and a compressor.
func newBitshuffle(values []uint32) (Codec, error) {
	var v [5]uint32
	copy(v[:], values)
	if v[2] == 0 || max(v[2], v[3]) > math.MaxInt32 {
		return nil, errParameters("bitshuffle", values)
	}
	b := Bitshuffle{Size: int(v[2]), Block: int(v[3])}
	switch v[4] {
	case 0:
	case 2:
		b.Inner = LZ4Block{}
	case 3:
		b.Inner = Zstd{}
	default:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "bitshuffle: compressor number %d is unknown", v[4])
	}
	return b, nil
}

func errParameters(codec string, values []uint32) error {
	return damagedf(codec, "the filter's parameters are wrong: %v", values[:min(len(values), 20)])
}
