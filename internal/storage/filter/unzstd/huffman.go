package unzstd

import (
	"encoding/binary"
	"math/bits"
)

const (
	maxCodeBits = 11
	// The kernel decodes so many literals of each stream from one word of 64 bits.
	literalsPerRound = 5
)

// A huffman decodes literals (section 4.2).
type huffman struct {
	// table is indexed by the next indexBits. An entry has a literal above the
	// length of its word.
	table [1 << maxCodeBits]uint16
	// indexBits is 0 if there is no code.
	indexBits int
}

// read reads the code at the start of src, and returns what follows. If that is
// damaged, there is no code afterwards.
func (h *huffman) read(src []byte) (rest []byte) {
	const direct = 128
	h.indexBits = 0
	if len(src) == 0 {
		return nil
	}
	header, src := int(src[0]), src[1:]
	count, size := 0, header
	if header >= direct {
		count = header - direct + 1
		size = (count + 1) / 2
	}
	if size > len(src) {
		return nil
	}
	var weights [256]uint8
	for i := range count {
		weights[i] = src[i/2] >> (4 - i%2*4) & 15
	}
	if header < direct {
		count = readWeights(weights[:len(weights)-1], src[:size])
	}
	h.build(weights[:count+1])
	return src[size:]
}

// readWeights decodes weights that two states of FSE give by turns (section
// 4.2.1.2), and returns how many, or 0 if they are damaged.
func readWeights(weights []uint8, src []byte) int {
	const accuracy = 6
	var d distribution
	src, ok := d.read(src, maxCodeBits+1, accuracy)
	if !ok {
		return 0
	}
	var table [1 << accuracy]state
	d.build(table[:], maxSymbols)
	b := newBackward(src)
	this := table[b.take(d.accuracy)]
	other := table[b.take(d.accuracy)]
	for n := 0; b.position >= 0 && n+1 < len(weights); n++ {
		weights[n] = this.symbol()
		this, other = other, table[this.next(&b)]
		if b.position < 0 {
			weights[n+1] = this.symbol()
			return n + 2
		}
	}
	return 0
}

// build works out the last weight, which completes the code, and fills the table.
// A literal of weight w has 1<<(w-1) entries, and the lightest come first.
func (h *huffman) build(weights []uint8) {
	var entries [16]int // of each weight
	total := 0
	for _, w := range weights[:len(weights)-1] {
		entries[w] += 1 << w >> 1
		total += 1 << w >> 1
	}
	indexBits := bits.Len(uint(total))
	missing := 1<<indexBits - total
	if total == 0 || indexBits > maxCodeBits || bits.OnesCount(uint(missing)) != 1 {
		return
	}
	last := bits.Len(uint(missing))
	weights[len(weights)-1] = uint8(last)
	entries[last] += missing
	if entries[1] == 0 { // The longest words have weight 1.
		return
	}
	var places [len(entries)]int
	for w := 2; w <= indexBits; w++ {
		places[w] = places[w-1] + entries[w-1]
	}
	for literal, w := range weights {
		span := h.table[places[w]:][:1<<w>>1]
		for i := range span {
			span[i] = uint16(literal<<8 | (indexBits + 1 - int(w)))
		}
		places[w] += len(span)
	}
	h.indexBits = indexBits
}

// decodeOne fills dst from a stream, and reports whether that used up all of it.
func (h *huffman) decodeOne(dst, stream []byte) bool { return h.finish(dst, newBackward(stream)) }

func (h *huffman) finish(dst []byte, b backward) bool {
	for i := range dst {
		entry := h.table[b.peek(h.indexBits)]
		dst[i] = byte(entry >> 8)
		b.position -= int(entry & 0xff)
	}
	return b.position == 0
}

// decodeFour is decodeOne for four streams, which follow the sizes of the first three.
func (h *huffman) decodeFour(dst, src []byte, useKernel bool) bool {
	const sizesSize = 6
	quarter := (len(dst) + 3) / 4
	if len(src) < sizesSize || 3*quarter > len(dst) {
		return false
	}
	edges := [5]int{0: sizesSize, 4: len(src)}
	for k := range 3 {
		edges[k+1] = edges[k] + int(binary.LittleEndian.Uint16(src[2*k:]))
	}
	if edges[3] > len(src) {
		return false
	}
	var positions [4]int // in src
	for k := range positions {
		positions[k] = 8*edges[k] + newBackward(src[edges[k]:edges[k+1]]).position
	}
	done := 0
	if useKernel {
		done = h.decodeMost(dst, src, quarter, &positions)
	}
	for k, position := range positions {
		b := backward{src[edges[k]:edges[k+1]], position - 8*edges[k]}
		if !h.finish(dst[k*quarter+done:min((k+1)*quarter, len(dst))], b) {
			return false
		}
	}
	return true
}

// decodeMost runs the kernel as far as it surely stays inside the buffers, and
// returns the literals that it took from each stream. A damaged stream may run
// into the one before it, which its position then shows.
func (h *huffman) decodeMost(dst, src []byte, quarter int, positions *[4]int) (done int) {
	for {
		least := min(positions[0], positions[1], positions[2], positions[3])
		rounds := min((len(dst)-3*quarter-done)/literalsPerRound, (least-64)/(literalsPerRound*h.indexBits))
		if rounds <= 0 {
			return done
		}
		decodeLiterals(&h.table[0], 64-h.indexBits, &dst[done], quarter, &src[0], positions, rounds)
		done += rounds * literalsPerRound
	}
}
