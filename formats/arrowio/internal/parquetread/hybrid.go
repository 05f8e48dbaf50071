package parquetread

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

var errShortPage = errors.New("a page holds fewer values than its header claims")

// A hybrid reads runs and packed stretches of small integers (Encodings.md,
// "RLE = 3"). A copy of it goes on from the same place.
type hybrid struct {
	data  []byte // after the current stretch
	width uint
	left  int // values in the current stretch
	value uint32
	// packed is nil in a run. Otherwise the next value starts at one of its bits.
	packed []byte
	bit    uint64
}

// advance starts the next stretch.
func (h *hybrid) advance() error {
	header, size := binary.Uvarint(h.data)
	if size <= 0 || header < 2 || header > math.MaxUint32 {
		return errShortPage
	}
	data, count := h.data[size:], header/2
	if header%2 == 0 {
		valueBytes := int(h.width+7) / 8
		if len(data) < valueBytes {
			return errShortPage
		}
		h.value, h.packed = uint32(load(data[:valueBytes], 0)), nil
		h.left, h.data = int(count), data[valueBytes:]
		return nil
	}
	// Some writers do not pad the last stretch to a multiple of eight values.
	length := min(count*uint64(h.width), uint64(len(data)))
	count *= 8
	if h.width > 0 {
		count = length * 8 / uint64(h.width)
	}
	h.left, h.packed, h.bit, h.data = int(min(count, math.MaxInt32)), data, 0, data[length:]
	return nil
}

// readHybrid fills dst with the next values of h.
func readHybrid[T uint8 | uint32](h *hybrid, dst []T) error {
	for len(dst) > 0 {
		if h.left == 0 {
			if err := h.advance(); err != nil {
				return err
			}
		}
		part := dst[:min(len(dst), h.left)]
		if h.packed == nil {
			fill(part, T(h.value))
		} else {
			unpack(part, h.packed, h.bit, h.width)
			h.bit += uint64(len(part)) * uint64(h.width)
		}
		dst, h.left = dst[len(part):], h.left-len(part)
	}
	return nil
}

// skipRun passes over n values if they all equal x and lie in one run.
func (h *hybrid) skipRun(n int, x uint8) bool {
	if h.left == 0 && h.advance() != nil {
		return false
	}
	if h.packed != nil || h.left < n || h.value != uint32(x) {
		return false
	}
	h.left -= n
	return true
}

func fill[T any](dst []T, x T) {
	const byHand = 16
	for i := range dst[:min(len(dst), byHand)] {
		dst[i] = x
	}
	for n := byHand; n < len(dst); n *= 2 {
		copy(dst[n:], dst[:n])
	}
}

// load returns the eight bytes at an offset, with zeros for those past the end.
func load(data []byte, offset uint64) uint64 {
	if offset+8 <= uint64(len(data)) {
		return binary.LittleEndian.Uint64(data[offset:])
	}
	var word [8]byte
	copy(word[:], data[min(offset, uint64(len(data))):])
	return binary.LittleEndian.Uint64(word[:])
}

// unpack fills dst with values of a width, which start at a bit of data and have
// their lowest bits first.
func unpack[T uint8 | uint32 | uint64](dst []T, data []byte, bit uint64, width uint) {
	mask := uint64(1)<<width - 1
	// A word always holds 57 bits, wherever in its first byte they start.
	const wordBits = 57
	if width > wordBits {
		for i := range dst {
			dst[i] = T((load(data, bit/8)>>(bit%8) | load(data, bit/8+8)<<(64-bit%8)) & mask)
			bit += uint64(width)
		}
		return
	}
	perWord := int(wordBits / max(width, 1))
	for len(dst) > 0 {
		word, part := load(data, bit/8)>>(bit%8), dst[:min(len(dst), perWord)]
		for i := range part {
			part[i] = T(word & mask)
			word >>= width & 63
		}
		dst, bit = dst[len(part):], bit+uint64(len(part))*uint64(width)
	}
}

// The deprecated encoding BIT_PACKED has the highest bits first and no runs.
// repackLevels turns n levels in it into one packed stretch of a hybrid.
func repackLevels(data []byte, n int, width uint) hybrid {
	packed := make([]byte, len(data))
	for i := range uint64(n) * uint64(width) {
		to := i - i%uint64(width) + uint64(width) - 1 - i%uint64(width)
		packed[to/8] |= bits.Reverse8(data[i/8]) >> (i % 8) & 1 << (to % 8)
	}
	return hybrid{width: width, left: n, packed: packed}
}
