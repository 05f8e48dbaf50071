package filter

import (
	"encoding/binary"
	"errors"
	"math"
)

// readBlocksHeader reads the big-endian sizes of the whole and of a block, with
// which HDF5's LZ4 and bitshuffle filters start.
func readBlocksHeader(codec string, src []byte, room int) (size, blockSize int, rest []byte, err error) {
	const headerSize = 12
	if len(src) < headerSize {
		return 0, 0, nil, damaged(codec, errCut)
	}
	whole := binary.BigEndian.Uint64(src)
	if whole > uint64(room) {
		return 0, 0, nil, damaged(codec, ErrTooLong)
	}
	return int(whole), int(min(binary.BigEndian.Uint32(src[8:]), math.MaxInt32)), src[headerSize:], nil
}

// cutSized splits off a block that follows its size of 32 bits.
func cutSized(codec string, order binary.ByteOrder, src []byte) (block, rest []byte, err error) {
	if len(src) < 4 {
		return nil, nil, damaged(codec, errCut)
	}
	size, src := order.Uint32(src), src[4:]
	if uint64(size) > uint64(len(src)) {
		return nil, nil, damaged(codec, errCut)
	}
	return src[:size], src[size:], nil
}

// decodeExactly decodes a block whose size the outer codec knows. More room would
// not help a longer one, so that is no [ErrTooLong].
func decodeExactly(outer string, inner Codec, dst, src []byte, want Range) error {
	n, err := inner.Decode(dst, src, want)
	switch {
	case errors.Is(err, ErrTooLong), err == nil && n != len(dst):
		return damagedf(outer, "a block does not decode to its size of %d bytes", len(dst))
	case err != nil && outer != "lz4":
		return damaged(outer, err)
	}
	return err
}
