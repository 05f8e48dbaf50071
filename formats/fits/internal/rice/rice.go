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
	"github.com/dtio/dtio/internal/rawbytes"
)

//go:generate go run -C ../../../../internal/storage/filter/_generate . -pkg rice -out ../../../../formats/fits/internal/rice/kernels_amd64.s -stubs ../../../../formats/fits/internal/rice/kernels_amd64.go

// Pixel has the widths that are coded. Differences wrap round, so signed pixels
// decode as the unsigned ones with the same bits.
type Pixel interface{ uint8 | uint16 | uint32 }

var (
	errShort = errkind.Errorf(errkind.ErrMalformed, "its Rice stream ends before its last pixel")
	errSplit = errkind.Errorf(errkind.ErrMalformed, "its Rice stream has a block of no known kind")
)

// Decode fills dst with the first pixels of a stream that has blockLen pixels,
// at least one, in each block. It returns how many bytes those take.
func Decode[T Pixel](dst []T, src []byte, blockLen int) (int, error) {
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
			return 0, errSplit
		}
		if s.overran() {
			return 0, errShort
		}
	}
	return int((s.position + 7) / 8), nil
}

// unfold turns 0, 1, 2, 3, … into 0, -1, 1, -2, ….
func unfold(x uint64) uint64 { return x>>1 ^ -(x & 1) }

// decodeSplit decodes a block with so many plain bits in each difference, and
// returns its last pixel. It takes as many pixels from each load as nearly always
// fit, since a count that varies would cost a mispredicted branch every time.
func decodeSplit[T Pixel](block []T, s *stream, split uint, last T) T {
	group := int(groupLens[split])
	for len(block) > 0 {
		if accelerated && len(block) >= 8 {
			block, last = decodeEights(block, s, split, last)
		}
		if len(block) == 0 {
			break
		}
		pixels := block[:min(group, len(block))]
		block = block[len(pixels):]
		if final, used := decodeWindow(pixels, s.peek(), split, last); used <= windowBits {
			last, s.position = final, s.position+used
			continue
		}
		for i := range pixels {
			high := s.unary()
			last += T(unfold(high<<split | s.take(split)))
			pixels[i] = last
		}
	}
	return last
}

// decodeEights decodes as much of a block as the kernels can, and returns the rest.
func decodeEights[T Pixel](block []T, s *stream, split uint, last T) ([]T, T) {
	var left int
	var final uint64
	dst, lastLoad := rawbytes.Of(block), len(s.data)-8
	switch {
	case lastLoad < 0:
		return block, last
	case len(dst) == len(block):
		left, s.position, final = decodeEights8(&dst[0], len(block), &s.data[0], lastLoad, s.position, uint64(split), uint64(last))
	case len(dst) == 2*len(block):
		left, s.position, final = decodeEights16(&dst[0], len(block), &s.data[0], lastLoad, s.position, uint64(split), uint64(last))
	default:
		left, s.position, final = decodeEights32(&dst[0], len(block), &s.data[0], lastLoad, s.position, uint64(split), uint64(last))
	}
	return block[len(block)-left:], T(final)
}

// groupLens has, for each split, the pixels that are decoded from one load.
var groupLens = [...]uint8{16, 11, 8, 8, 8, 6, 6, 5, 4, 4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2}

// decodeWindow decodes pixels from the top of a word. They are right only if it
// has used no more bits than the word holds. A rotation both brings the next code
// to the top, and the plain bits of this one to the bottom.
func decodeWindow[T Pixel](pixels []T, window uint64, split uint, last T) (final T, used uint64) {
	unit := uint64(1) << (split & 63)
	for i := range pixels {
		zeros := bits.LeadingZeros64(window)
		window = bits.RotateLeft64(window, zeros+int(split+1))
		used += uint64(zeros)
		last += T(unfold(uint64(zeros)*unit + window&(unit-1)))
		pixels[i] = last
	}
	return last, used + uint64(len(pixels))*uint64(split+1)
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
