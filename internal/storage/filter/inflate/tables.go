package inflate

import "sync"

const (
	minIndexBits = 7
	maxIndexBits = 12
	distanceBits = 9
	// maxTokenMatch is the bytes that the kernel copies for each token.
	maxTokenMatch = 16
	maxMatch      = 258
)

// tables decodes a block. The next indexBits of the stream choose a token: one
// or two literals, or a whole short match but for its distance's extra bits.
// The kernel knows the layout of the first three fields.
type tables struct {
	// steps has each token's kind and all its bits. It lies apart from the rest so
	// that it stays in the nearest cache: no token can be found before the last one's step.
	steps  [1 << maxIndexBits]uint8
	tokens [1 << maxIndexBits]entry
	// distances has entries whose size counts the bits with the extra ones. They are
	// 0 for the words that it cannot decode.
	distances [1 << distanceBits]entry

	indexBits                int
	lengthCode, distanceCode code
}

// The kinds of tokens, in the top bits of a step.
const (
	// shortMatch has a distance's base for its value, and does not overlap itself.
	shortMatch = 0x00
	// literals has them for its value.
	literals = 0x40
	// lengthOnly has a length's base for its value. The distance follows.
	lengthOnly = 0x80
	// unusual is the end of the block, a word longer than the index, or a wrong one.
	unusual = 0xc0

	widthMask = 0x3f
)

// An entry holds a value of 16 bits, a size, and how many bits come before the
// extra bits that are added to the value. A token's size is its bytes of output.
type entry uint32

func newEntry(value, size, codeBits int) entry { return entry(value | size<<16 | codeBits<<24) }

func (e entry) size() int { return int(e >> 16 & 0xff) }

// number returns the value with its extra bits, which end at the given width.
func (e entry) number(window uint64, width uint8) int {
	return int(e&0xffff) + int(window&(1<<(width&widthMask)-1)>>(e>>24&widthMask))
}

func (t *tables) set(index int, step int, token entry) {
	index &= 1<<maxIndexBits - 1
	t.steps[index], t.tokens[index] = uint8(step), token
}

// build fills the tables from the codes. It doubles them for each bit of the
// index and then adds the tokens of just that many bits, so that each is written
// once, and over the shorter token with which it starts.
func (t *tables) build(indexBits int) {
	t.indexBits = indexBits
	t.steps[0], t.distances[0] = unusual, 0
	var literalsOf [maxIndexBits + 1][]word
	shorts := make([]shortLength, 0, maxTokenMatch)
	for n := 1; n <= indexBits; n++ {
		half := 1 << (n - 1)
		copy(t.steps[half:], t.steps[:half])
		copy(t.tokens[half:], t.tokens[:half])
		words, count := t.lengthCode.ofLength(n), 0
		for _, w := range words {
			switch {
			case w.symbol < endOfBlock:
				t.set(int(w.bits), literals|n, newEntry(int(w.symbol), 1, 0))
				count++
			case w.symbol > endOfBlock && w.symbol < lengthSymbols:
				shorts = t.addLength(shorts, w, n)
			}
		}
		literalsOf[n] = words[:count]
		for first := 1; first < n; first++ {
			t.addPairs(literalsOf[first], literalsOf[n-first], first, n)
		}
		t.addShortMatches(shorts, n)
	}
	t.buildDistances()
}

// addPairs adds two literals in a row, of which the first has shift of the n bits.
func (t *tables) addPairs(firsts, seconds []word, shift, n int) {
	for _, second := range seconds {
		index, token := int(second.bits)<<shift, newEntry(int(second.symbol)<<8, 2, 0)
		for _, first := range firsts {
			t.set(index|int(first.bits), literals|n, token|entry(first.symbol))
		}
	}
}

// A shortLength is a length that a token can hold, with its word and extra bits.
type shortLength struct{ length, bits, width int }

// addLength adds a length's word of n bits, and appends its short lengths.
func (t *tables) addLength(shorts []shortLength, w word, n int) []shortLength {
	base, extra := lengthOf(int(w.symbol))
	t.set(int(w.bits), lengthOnly|(n+extra), newEntry(base, 0, n))
	for more := 0; more < 1<<extra && base+more <= maxTokenMatch; more++ {
		shorts = append(shorts, shortLength{base + more, int(w.bits) | more<<n, n + extra})
	}
	return shorts
}

// addShortMatches adds those whose length and distance's word take n bits together.
func (t *tables) addShortMatches(shorts []shortLength, n int) {
	for _, s := range shorts {
		if s.width >= n {
			continue
		}
		for _, w := range t.distanceCode.ofLength(n - s.width) {
			base, extra := distanceOf(int(w.symbol))
			if w.symbol < distanceSymbols && base >= s.length {
				t.set(s.bits|int(w.bits)<<s.width, shortMatch|(n+extra), newEntry(base, s.length, n))
			}
		}
	}
}

func (t *tables) buildDistances() {
	for n := 1; n <= distanceBits; n++ {
		half := 1 << (n - 1)
		copy(t.distances[half:], t.distances[:half])
		for _, w := range t.distanceCode.ofLength(n) {
			if w.symbol < distanceSymbols {
				base, extra := distanceOf(int(w.symbol))
				t.distances[w.bits] = newEntry(base, n+extra, n)
			}
		}
	}
}

// fixedTables decodes the fixed codes of section 3.2.6.
var fixedTables = sync.OnceValue(func() *tables {
	var lengths []uint8
	for _, run := range [...]struct{ end, bits int }{{144, 8}, {256, 9}, {280, 7}, {288, 8}, {320, 5}} {
		for len(lengths) < run.end {
			lengths = append(lengths, uint8(run.bits))
		}
	}
	t := new(tables)
	t.lengthCode.assign(lengths[:288])
	t.distanceCode.assign(lengths[288:])
	t.build(maxIndexBits)
	return t
})
