// Package checksum works out the sums in a FITS header's DATASUM and CHECKSUM
// (FITS 4.0, section 4.4.2.7 and appendix J).
package checksum

import (
	"encoding/binary"
	"math/bits"
)

// Balanced is the sum of an HDU that agrees with its CHECKSUM: a negative zero.
const Balanced = 1<<32 - 1

// Unset is the value of CHECKSUM while the sum is taken.
const Unset = "0000000000000000"

// A Sum adds big-endian 32-bit words in ones' complement. Its zero value is that of no bytes.
type Sum struct {
	// A sum of 64-bit words folds to the same, since each carry goes round.
	total uint64
	phase uint // the bytes that it has of the last such word
}

// Write adds bytes, which need not be whole words. It never fails.
func (s *Sum) Write(p []byte) (int, error) {
	n := len(p)
	for ; s.phase != 0 && len(p) > 0; p = p[1:] {
		s.addByte(p[0])
	}
	total, carry := s.total, uint64(0)
	for ; len(p) >= 32; p = p[32:] {
		total, carry = bits.Add64(total, binary.BigEndian.Uint64(p), carry)
		total, carry = bits.Add64(total, binary.BigEndian.Uint64(p[8:]), carry)
		total, carry = bits.Add64(total, binary.BigEndian.Uint64(p[16:]), carry)
		total, carry = bits.Add64(total, binary.BigEndian.Uint64(p[24:]), carry)
	}
	s.total = total
	s.add(carry)
	for _, b := range p {
		s.addByte(b)
	}
	return n, nil
}

func (s *Sum) addByte(b byte) {
	s.add(uint64(b) << (56 - 8*s.phase))
	s.phase = (s.phase + 1) % 8
}

func (s *Sum) add(x uint64) {
	total, carry := bits.Add64(s.total, x, 0)
	s.total = total + carry
}

// Value returns the sum, as if zeros completed the last word.
func (s *Sum) Value() uint32 { return Add(uint32(s.total>>32), uint32(s.total)) }

// Add returns the sum of two runs of whole words, given the sum of each.
func Add(a, b uint32) uint32 {
	sum, carry := bits.Add32(a, b, 0)
	return sum + carry
}

// Encode returns the value of CHECKSUM that balances an HDU, given its sum with [Unset] there.
func Encode(sum uint32) string {
	isPunctuation := func(c byte) bool { return c > '9' && c < 'A' || c > 'Z' && c < 'a' }
	var text [len(Unset)]byte
	for i, b := range binary.BigEndian.AppendUint32(nil, ^sum) {
		// Four characters share each byte, and trade units until all are letters or digits.
		shares := [4]byte{'0' + b/4 + b%4, '0' + b/4, '0' + b/4, '0' + b/4}
		for j := 0; j < len(shares); j += 2 {
			for isPunctuation(shares[j]) || isPunctuation(shares[j+1]) {
				shares[j]++
				shares[j+1]--
			}
		}
		// The value starts in column 12 of its card, one byte before a word does.
		for j, c := range shares {
			text[(4*j+i+1)%len(text)] = c
		}
	}
	return string(text[:])
}
