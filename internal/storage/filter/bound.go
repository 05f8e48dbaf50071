package filter

import (
	"math"
	"slices"

	"github.com/dtio/dtio/internal/checked"
)

// MaxDecoded returns the most bytes that [Pipeline.Decode] can make of so many.
// It lets a reader refuse a damaged size before it takes the memory.
func (p Pipeline) MaxDecoded(packed int64, skip uint32) int64 {
	for i, codec := range slices.Backward(p) {
		if !skipped(skip, i) {
			packed = maxDecoded(codec, packed)
		}
	}
	return packed
}

// maxDecoded goes by the longest run that each codec can say in a few bytes.
func maxDecoded(codec Codec, packed int64) int64 {
	times := func(a, b int64) int64 {
		product, _ := checked.Product(a, b) // the greatest int64 if it overflows
		return product
	}
	switch c := codec.(type) {
	case Shuffle, Fletcher32, CRC32C, verbatim:
		return packed
	case LZF:
		return times(packed, 88) // 264 bytes in 3
	case LZ4Block, LZ4Sized, lz4Blocks:
		return times(packed, 255)
	case Zlib, Gzip:
		return times(packed, 1032) // 258 bytes in 2 bits
	case *szip:
		return times(packed, 1<<14) // 64 blocks of 64 samples of 4 bytes in over 8 bits
	case Zstd, Blosc:
		return times(packed, 1<<15) // 128 KiB in 4 bytes
	case Bitshuffle:
		if c.Inner == nil {
			return packed
		}
		return maxDecoded(c.Inner, packed)
	case *nbit:
		return times(int64(c.count), int64(c.element.size))
	case *scaleOffset:
		return times(int64(c.count), int64(c.size))
	}
	return math.MaxInt64
}
