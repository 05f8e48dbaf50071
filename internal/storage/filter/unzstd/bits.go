package unzstd

import (
	"encoding/binary"
	"math/bits"
)

// firstWord returns up to eight bytes as a little-endian number.
func firstWord(data []byte) (word uint64) {
	if len(data) >= 8 {
		return binary.LittleEndian.Uint64(data)
	}
	for i, b := range data {
		word |= uint64(b) << (8 * i)
	}
	return word
}

func lowBits(word uint64, n int) uint64 { return word & (1<<(n&63) - 1) }

// bitsAt returns n bits, at most 56, from a position that is not negative. Past
// the end of data come zeros.
func bitsAt(data []byte, position, n int) uint64 {
	return lowBits(firstWord(data[min(position>>3, len(data)):])>>(position&7), n)
}

// A backward reads bits from the end of data towards its start (section 4.1).
// Before the start come zeros, so the position is tested after reading.
type backward struct {
	data []byte
	// position counts the bits that are left.
	position int
}

// newBackward starts below the bit that marks the end of data. Without one, the
// position is negative.
func newBackward(data []byte) backward {
	if len(data) == 0 || data[len(data)-1] == 0 {
		return backward{data, -1}
	}
	return backward{data, 8*(len(data)-1) + bits.Len8(data[len(data)-1]) - 1}
}

func (b *backward) peek(n int) uint64 {
	if b.position >= n {
		return bitsAt(b.data, b.position-n, n)
	}
	left := max(b.position, 0)
	return bitsAt(b.data, 0, left) << (n - left)
}

// take reads n bits, at most 32.
func (b *backward) take(n int) uint32 {
	number := b.peek(n)
	b.position -= n
	return uint32(number)
}
