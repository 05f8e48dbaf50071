package filter

import (
	"encoding/binary"

	"github.com/pierrec/lz4/v4"
)

// LZ4Block is one bare block of LZ4. It does not state its size, so a result
// that is too long cannot be told from other damage.
type LZ4Block struct{ compressor }

// Decode implements [Codec].
func (LZ4Block) Decode(dst, src []byte, _ Range) (int, error) {
	n, err := lz4.UncompressBlock(src, dst[:len(dst):len(dst)])
	if err != nil {
		return 0, damagedf("lz4", "the block is damaged, or longer than expected")
	}
	return n, nil
}

// LZ4Sized is the LZ4 of numcodecs: a little-endian size of 32 bits, and one block.
type LZ4Sized struct{ compressor }

// Decode implements [Codec].
func (LZ4Sized) Decode(dst, src []byte, _ Range) (int, error) {
	if len(src) < 4 {
		return 0, damaged("lz4", errCut)
	}
	size := binary.LittleEndian.Uint32(src)
	if uint64(size) > uint64(len(dst)) {
		return 0, damaged("lz4", ErrTooLong)
	}
	err := decodeExactly("lz4", LZ4Block{}, dst[:size], src[4:], All)
	if err != nil {
		return 0, err
	}
	return int(size), nil
}

// lz4Blocks is the LZ4 of HDF5: a header, and blocks that each follow their size.
type lz4Blocks struct{ compressor }

func (lz4Blocks) Decode(dst, src []byte, want Range) (int, error) {
	size, blockSize, src, err := readBlocksHeader("lz4", src, len(dst))
	if err != nil {
		return 0, err
	}
	if blockSize == 0 && size > 0 {
		return 0, damagedf("lz4", "the size of a block is 0")
	}
	for start := 0; start < size; {
		out := dst[start : start+min(blockSize, size-start)]
		var block []byte
		block, src, err = cutSized("lz4", binary.BigEndian, src)
		if err != nil {
			return 0, err
		}
		if lo, hi := want.within(start, len(out)); lo < hi {
			if len(block) == len(out) {
				copy(out, block)
			} else if err := decodeExactly("lz4", LZ4Block{}, out, block, All); err != nil {
				return 0, err
			}
		}
		start += len(out)
	}
	return size, nil
}
