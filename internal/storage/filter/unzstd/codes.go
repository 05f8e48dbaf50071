package unzstd

import "slices"

// The three numbers of a sequence, in the order of their tables.
const (
	literalLength = iota
	offset
	matchLength
)

// An alphabet describes the symbols of one of the numbers (section 3.1.1.3.2).
type alphabet struct {
	symbols, maxAccuracy int
	// firstLong is the first length's symbol that has extra bits or is over 16.
	firstLong  int
	predefined distribution
}

var alphabets = [...]alphabet{
	literalLength: {36, 9, 16, distribution{6, [maxSymbols]int16{
		4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1,
	}}},
	offset: {32, 8, maxSymbols, distribution{5, [maxSymbols]int16{
		1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1,
	}}},
	matchLength: {53, 9, 14, distribution{6, [maxSymbols]int16{
		1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
		1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1,
	}}},
}

// A lengthCode has the least length of a symbol above its count of extra bits.
type lengthCode uint32

func (c lengthCode) read(b *backward) uint32 { return uint32(c>>8) + b.take(int(c&0xff)) }

// lengthCodes gives consecutive lengths from least on to symbols, of which the
// first plain ones have no extra bits.
func lengthCodes(least, plain int, extraBits ...int) (codes [64]lengthCode) {
	for symbol, extra := range slices.Concat(make([]int, plain), extraBits) {
		codes[symbol] = lengthCode(least<<8 | extra)
		least += 1 << extra
	}
	return codes
}

// A recall says how a sequence changes the three recent offsets. It is laid out
// for vectors, whose fourth number is the sequence's offset value.
type recall struct {
	// from gives the byte that each byte comes from.
	from [16]uint8
	add  [4]int32
}

// recallIndex numbers the cases of section 3.1.1.5.
func recallIndex(value, literals uint32) uint32 { return 2*min(value, 4) + 1 - min(literals, 1) }

func newRecall(value, literals uint32) (r recall) {
	order := [...]uint8{3, 0, 1}
	if value > 3 {
		r.add[0] = -3
	} else {
		choice := value - min(literals, 1)
		order = [...][3]uint8{{0, 1, 2}, {1, 0, 2}, {2, 0, 1}, {0, 0, 1}}[choice]
		r.add[0] = [...]int32{3: -1}[choice]
	}
	for i := range 4 * len(order) {
		r.from[i] = 4*order[i/4] + uint8(i%4)
	}
	return r
}

func (s *sequencer) setConstants() {
	s.literalCodes = lengthCodes(0, 16, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)
	s.matchCodes = lengthCodes(3, 32, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)
	for value := uint32(1); value <= 4; value++ {
		for literals := range uint32(2) {
			s.recalls[recallIndex(value, literals)] = newRecall(value, literals)
		}
	}
}

// readTable sets the table of one number, in the way that its mode says.
func (s *sequencer) readTable(number int, mode byte, src []byte) (rest []byte, ok bool) {
	const predefined, single, described = 0, 1, 2
	a, table := &alphabets[number], s.tables[number][:]
	switch mode {
	case predefined:
		a.predefined.build(table, a.firstLong)
		s.accuracies[number] = a.predefined.accuracy
	case single:
		symbol := uint8(firstWord(src))
		if len(src) == 0 || int(symbol) >= a.symbols {
			return nil, false
		}
		table[0], s.accuracies[number], src = newState(symbol, a.firstLong), 0, src[1:]
	case described:
		var d distribution
		src, ok = d.read(src, a.symbols, a.maxAccuracy)
		if !ok {
			return nil, false
		}
		d.build(table, a.firstLong)
		s.accuracies[number] = d.accuracy
	}
	return src, s.accuracies[number] != noTable
}
