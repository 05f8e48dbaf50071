// Package plio decodes IRAF's line lists, in which FITS tiles hold masks (FITS
// 4.0, section 10.4.3).
//
// A list is 16-bit words: a header, and then instructions that write runs of
// zeros or of the current high value, or that change this value.
package plio

import (
	"encoding/binary"

	"github.com/dtio/dtio/internal/errkind"
)

// The instructions, by the top four bits of a word. The other twelve are its operand.
const (
	zeros       = iota // a run of zeros
	setHigh            // the operand is the low bits of the high value, and the next word the rest
	raise              // add to the high value
	lower              // take from it
	highs              // a run of the high value
	zerosAndOne        // a run of zeros whose last pixel is the high value
	raiseAndOne        // raise, and write one pixel
	lowerAndOne        // lower, and write one pixel
)

func malformed(problem string) error {
	return errkind.Errorf(errkind.ErrMalformed, "its PLIO list %s", problem)
}

// Decode fills dst from a list of big-endian words. Pixels after the list's end are zero.
func Decode(dst []int32, src []byte) error {
	list, err := instructions(src)
	if err != nil {
		return err
	}
	clear(dst)
	high, at := int32(1), 0
	for ; len(list) > 0 && at < len(dst); list = list[2:] {
		instruction, operand := list[0]>>4, word(list, 0)&0xfff
		count := 0 // of the pixels that get the high value
		switch instruction {
		case zeros:
			at += operand
		case setHigh:
			if len(list) < 4 {
				return malformed("ends within an instruction")
			}
			list = list[2:]
			high = int32(word(list, 0)<<12 + operand)
		case raise:
			high += int32(operand)
		case lower:
			high -= int32(operand)
		case highs:
			count = operand
		case zerosAndOne:
			count = min(operand, 1)
			at += operand - count
		case raiseAndOne:
			high, count = high+int32(operand), 1
		case lowerAndOne:
			high, count = high-int32(operand), 1
		default:
			return malformed("has an unknown instruction")
		}
		for end := min(at+count, len(dst)); at < end; at++ {
			dst[at] = high
		}
	}
	return nil
}

func word(list []byte, i int) int { return int(int16(binary.BigEndian.Uint16(list[2*i:]))) }

// instructions returns the words after the header. The old form of the header
// has three words, of which the last is the list's length. The new form marks
// itself with a negative number there, and has a length of two words.
func instructions(src []byte) ([]byte, error) {
	const oldHeader, newHeader = 3, 5
	words := len(src) / 2
	var start, end int
	switch {
	case words >= oldHeader && word(src, 2) > 0:
		start, end = oldHeader, word(src, 2)
	case words >= newHeader:
		start, end = word(src, 1), word(src, 4)<<15+word(src, 3)
	}
	if start < oldHeader || end < start || end > words {
		return nil, malformed("is shorter than its header says")
	}
	return src[2*start : 2*end], nil
}
