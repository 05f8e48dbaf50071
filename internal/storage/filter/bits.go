package filter

import (
	"encoding/binary"
	"math/bits"
)

// A bitReader reads from the highest bit of each byte down. Past the end it
// reads zeros, so callers ask whether it is cut once they have read.
type bitReader struct {
	src []byte
	at  uint64
}

func (r *bitReader) cut() bool { return r.at > 8*uint64(len(r.src)) }

// windowBits is how many of the highest bits of a window are surely the input's.
const windowBits = 56

func (r *bitReader) window() uint64 {
	rest := r.src[min(r.at/8, uint64(len(r.src))):]
	if len(rest) >= 8 {
		return binary.BigEndian.Uint64(rest) << (r.at % 8)
	}
	var padded [8]byte
	copy(padded[:], rest)
	return binary.BigEndian.Uint64(padded[:]) << (r.at % 8)
}

// read returns a number of up to 64 bits.
func (r *bitReader) read(n int) uint64 {
	if n > windowBits {
		high := r.read(n - 32)
		return high<<32 | r.read(32)
	}
	number := r.window() >> (64 - n)
	r.at += uint64(n)
	return number
}

// unary counts the zeros before the next one, and passes it.
func (r *bitReader) unary() uint64 {
	start := r.at
	for !r.cut() {
		zeros := min(bits.LeadingZeros64(r.window()), windowBits)
		r.at += uint64(zeros)
		if zeros < windowBits {
			break
		}
	}
	r.at++
	return r.at - 1 - start
}

// putNumber fills dst with the low bytes of number.
func putNumber(dst []byte, number uint64, bigEndian bool) {
	for i := range dst {
		if bigEndian {
			i = len(dst) - 1 - i
		}
		dst[i] = byte(number)
		number >>= 8
	}
}

func littleEndianNumber(src []byte) uint64 {
	var padded [8]byte
	copy(padded[:], src)
	return binary.LittleEndian.Uint64(padded[:])
}
