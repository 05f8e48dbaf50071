// Package rice decodes the Rice coding of FITS tiles (FITS 4.0, section 10.4.1).
//
// A stream starts with the first pixel. The differences between neighbours
// follow in blocks, each of which starts with a code for its split: how many low
// bits of a difference are written plainly, after the high ones in unary.
package rice

import (
	"encoding/binary"
	"math/bits"

	"github.com/dtio/dtio/internal/errkind"
)

// Pixel has the widths that are coded. Differences wrap round, so signed pixels
// decode as the unsigned ones with the same bits.
type Pixel interface{ uint8 | uint16 | uint32 }

var (
	errShort = errkind.Errorf(errkind.ErrMalformed, "its Rice stream ends before its last pixel")
	errSplit = errkind.Errorf(errkind.ErrMalformed, "its Rice stream has a block of no known kind")
)

// Decode fills dst with the first pixels of a stream that has blockLen pixels,
// at least one, in each block.
func Decode[T Pixel](dst []T, src []byte, blockLen int) error {
	width := uint(bits.OnesCount32(uint32(^T(0))))
	codeBits, plainCode := uint(5), uint64(26)
	switch width {
	case 8:
		codeBits, plainCode = 3, 7
	case 16:
		codeBits, plainCode = 4, 15
	}
	s := stream{data: src}
	last := T(s.take(width))
	for len(dst) > 0 {
		block := dst[:min(blockLen, len(dst))]
		dst = dst[len(block):]
		switch code := s.take(codeBits); {
		case code == 0:
			for i := range block {
				block[i] = last
			}
		case code < plainCode:
			last = decodeSplit(block, &s, uint(code-1), last)
		case code == plainCode:
			for i := range block {
				last += T(unfold(s.take(width)))
				block[i] = last
			}
		default:
			return errSplit
		}
		if s.overran() {
			return errShort
		}
	}
	return nil
}

// unfold turns 0, 1, 2, 3, … into 0, -1, 1, -2, ….
func unfold(x uint64) uint64 { return x>>1 ^ -(x & 1) }

// decodeSplit decodes a block with so many plain bits in each difference, and
// returns its last pixel. One load serves as many pixels as it holds.
func decodeSplit[T Pixel](block []T, s *stream, split uint, last T) T {
	split &= 31
	for i := 0; i < len(block); {
		window, spare, start := s.peek(), windowBits, i
		for ; i < len(block); i++ {
			// The lowest bit stands in for the end of a unary run that the window cuts.
			zeros := uint(bits.LeadingZeros64(window | 1))
			length := zeros + 1 + split
			if int(length) > spare {
				break
			}
			// The shift keeps the one that ends the run, which adds 1<<split.
			last += T(unfold(uint64(int(zeros)-1)<<split + window>>(-length&63)))
			block[i] = last
			window <<= length & 63
			spare -= int(length)
		}
		s.position += uint64(windowBits - spare)
		if i == start {
			high := s.unary()
			last += T(unfold(high<<split | s.take(split)))
			block[i] = last
			i++
		}
	}
	return last
}

// windowBits is how many bits a load gives at any position within a byte.
const windowBits = 57

// A stream reads bits from the top of each byte down. Zeros follow its end.
type stream struct {
	data     []byte
	position uint64 // in bits
}

func (s *stream) overran() bool { return s.position > 8*uint64(len(s.data)) }

// peek returns at least the next windowBits bits, at the top of a word.
func (s *stream) peek() uint64 {
	if at := s.position >> 3; at+8 <= uint64(len(s.data)) {
		return binary.BigEndian.Uint64(s.data[at:]) << (s.position & 7)
	}
	return s.peekAtEnd()
}

func (s *stream) peekAtEnd() uint64 {
	var word [8]byte
	copy(word[:], s.data[min(s.position>>3, uint64(len(s.data))):])
	return binary.BigEndian.Uint64(word[:]) << (s.position & 7)
}

func (s *stream) take(n uint) uint64 {
	x := s.peek() >> (64 - n)
	s.position += uint64(n)
	return x
}

// unary counts the zeros before the next one, and passes them all.
func (s *stream) unary() uint64 {
	start := s.position
	for s.peek() == 0 && !s.overran() {
		s.position += windowBits
	}
	s.position += uint64(bits.LeadingZeros64(s.peek())) + 1
	return s.position - start - 1
}
