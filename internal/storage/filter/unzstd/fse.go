package unzstd

import "math/bits"

const (
	maxAccuracy = 9
	// maxSymbols is those of the largest alphabet, that of the lengths of matches.
	maxSymbols = 53
	// rare is the count of a symbol whose probability is below that of one state.
	rare = -1
)

// A state of an FSE table holds, from its lowest byte up, the count of bits that
// choose the next state, its symbol, and the first of the states that may be next.
type state uint32

// longFlag, in the byte of the count, marks a length that is too long for the
// kernel's quick path.
const longFlag = 0x40

func (s state) symbol() uint8 { return uint8(s >> 8) }

// next reads the index of the next state.
func (s state) next(b *backward) uint32 { return uint32(s>>16) + b.take(int(s%longFlag)) }

// A distribution says how many of 1<<accuracy states each symbol has.
type distribution struct {
	accuracy int
	counts   [maxSymbols]int16
}

// read reads the description at the start of src (section 4.1.1), of at most so
// many symbols and such an accuracy.
func (d *distribution) read(src []byte, symbols, accuracy int) (rest []byte, ok bool) {
	*d = distribution{accuracy: 5 + int(bitsAt(src, 0, 4))}
	if d.accuracy > accuracy {
		return nil, false
	}
	position, symbol := 4, 0
	for left := 1 << d.accuracy; left > 0; {
		if symbol >= symbols {
			return nil, false
		}
		value, width := readBounded(bitsAt(src, position, maxAccuracy+1), left+1)
		count := value - 1
		d.counts[symbol] = int16(count)
		position, symbol, left = position+width, symbol+1, left-max(count, -count)
		for more := count == 0; more; position += 2 {
			zeros := int(bitsAt(src, position, 2))
			symbol, more = symbol+zeros, zeros == 3
		}
	}
	size := (position + 7) / 8
	return src[min(size, len(src)):], size <= len(src)
}

// readBounded reads a value of at most limit. The smallest ones take a bit less.
func readBounded(window uint64, limit int) (value, width int) {
	width = bits.Len(uint(limit))
	spare := 1<<width - 1 - limit
	short, long := int(lowBits(window, width-1)), int(lowBits(window, width))
	switch {
	case short < spare:
		return short, width - 1
	case long == short:
		return long, width
	}
	return long - spare, width
}

// build fills the first 1<<d.accuracy states. It flags the symbols from firstLong on.
func (d *distribution) build(table []state, firstLong int) {
	size := 1 << d.accuracy
	var symbols [1 << maxAccuracy]uint8
	var ranks [maxSymbols]uint16
	end := size
	for symbol, count := range d.counts {
		ranks[symbol] = uint16(max(count, -count))
		if count == rare {
			end--
			symbols[end] = uint8(symbol)
		}
	}
	place, step := 0, size/2+size/8+3
	for symbol, count := range d.counts {
		for range count {
			symbols[place] = uint8(symbol)
			place = (place + step) & (size - 1)
			for place >= end {
				place = (place + step) & (size - 1)
			}
		}
	}
	for i, symbol := range symbols[:size] {
		rank := ranks[symbol]
		ranks[symbol]++
		width := (d.accuracy + 1 - bits.Len16(rank)) & 15
		table[i] = newState(symbol, firstLong) | state(width) | state(int(rank)<<width-size)<<16
	}
}

// newState returns a state that reads no bits and leads to state 0.
func newState(symbol uint8, firstLong int) state {
	flag := 0
	if int(symbol) >= firstLong {
		flag = longFlag
	}
	return state(symbol)<<8 | state(flag)
}
