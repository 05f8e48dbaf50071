package inflate

import "math/bits"

const (
	maxCodeBits = 15
	endOfBlock  = 256
	// The fixed codes have two more symbols than these, which no stream may use.
	lengthSymbols   = 286
	distanceSymbols = 30
)

// A code is a canonical Huffman code (RFC 1951, section 3.2.2).
type code struct {
	// words is sorted by length, and then by symbol. Those of n bits start at start[n].
	words [lengthSymbols + 2]word
	start [maxCodeBits + 2]uint16
}

// A word has its bits in the order of the stream, the first one lowest.
type word struct{ symbol, bits uint16 }

func (c *code) ofLength(n int) []word { return c.words[c.start[n]:c.start[n+1]] }

// assign gives out the words, and reports whether they use every sequence of bits
// exactly once. As in zlib, no word at all or one of a single bit is also right.
func (c *code) assign(lengths []uint8) bool {
	var count, place, next [maxCodeBits + 1]uint16
	for _, n := range lengths {
		count[n&maxCodeBits]++
	}
	used := 0
	c.start[1] = 0
	for n := 1; n <= maxCodeBits; n++ {
		place[n], next[n] = c.start[n], uint16(2*used)
		c.start[n+1] = c.start[n] + count[n]
		used = 2*used + int(count[n])
	}
	total := c.start[maxCodeBits+1]
	if used != 1<<maxCodeBits && (total > 1 || total != count[1]) {
		return false
	}
	for symbol, n := range lengths {
		n &= maxCodeBits
		if n != 0 {
			c.words[place[n]] = word{uint16(symbol), bits.Reverse16(next[n]) >> (16 - n)}
			place[n]++
			next[n]++
		}
	}
	return true
}

// decode finds the word that window starts with, a bit at a time. Its length is 0
// if there is none.
func (c *code) decode(window uint64) (symbol, length int) {
	rank := 0 // among the sequences of n bits that no shorter word starts
	for n := 1; n <= maxCodeBits; n++ {
		rank = 2*rank + int(window&1)
		window >>= 1
		words := c.ofLength(n)
		if rank < len(words) {
			return int(words[rank].symbol), n
		}
		rank -= len(words)
	}
	return 0, 0
}

// lengthOf returns the least length of a symbol, and its count of extra bits (section 3.2.5).
func lengthOf(symbol int) (base, extra int) {
	i := symbol - (endOfBlock + 1)
	switch {
	case i < 8:
		return 3 + i, 0
	case symbol == lengthSymbols-1:
		return maxMatch, 0
	}
	extra = i/4 - 1
	return 3 + (4+i%4)<<extra, extra
}

// distanceOf is lengthOf for the symbols of distances.
func distanceOf(symbol int) (base, extra int) {
	if symbol < 4 {
		return 1 + symbol, 0
	}
	extra = symbol/2 - 1
	return 1 + (2+symbol%2)<<extra, extra
}
