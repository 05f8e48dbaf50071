package unzstd

const (
	// copyMargin covers the two copies of 16 bytes with which the kernel starts a sequence.
	copyMargin = 32
	noTable    = -1
)

// A sequencer decodes a block's sequences. The kernel knows its layout.
type sequencer struct {
	tables                   [3][1 << maxAccuracy]state
	literalCodes, matchCodes [64]lengthCode
	recalls                  [10]recall

	// recent has the last three offsets, the latest first.
	recent [4]uint32
	states [3]uint32
	// pending is a sequence that is decoded but not copied, unless its match is 0.
	pending sequence
	// left counts the sequences that are not decoded.
	left uint32
	// out counts bytes of the frame, used those of the literals, and position the
	// bits of the block that are left.
	out, used, position int

	accuracies [3]int
}

// A sequence is some literals and then a match, whose offset is the latest one.
type sequence struct{ literals, match uint32 }

// reset starts a frame.
func (s *sequencer) reset() {
	s.recent, s.accuracies = [4]uint32{1, 4, 8}, [3]int{noTable, noTable, noTable}
}

// A sequenceRun is a sequencer at work on one block.
type sequenceRun struct {
	*sequencer
	// dst starts with the frame, and ends where the block must end at the latest.
	dst, literals, block []byte
}

// run decodes src, the block's second section, at out, and returns where it ends.
func (r *sequenceRun) run(out int, src []byte, useKernel bool) (int, error) {
	stream, ok := r.readHeader(src)
	if !ok {
		return 0, errSequences
	}
	r.out, r.used, r.pending = out, 0, sequence{}
	if r.left > 0 {
		if err := r.sequences(stream, useKernel); err != nil {
			return 0, err
		}
	}
	if len(r.literals)-r.used > len(r.dst)-r.out {
		return 0, ErrFull
	}
	return r.out + copy(r.dst[r.out:], r.literals[r.used:]), nil
}

// readHeader reads the count of sequences and their tables (section 3.1.1.3.2.1).
func (s *sequencer) readHeader(src []byte) (stream []byte, ok bool) {
	header, size := uint32(firstWord(src)), 1
	s.left = header & 0xff
	switch {
	case s.left == 0xff:
		s.left, size = 0x7f00+header>>8&0xffff, 3
	case s.left >= 0x80:
		s.left, size = (s.left-0x80)<<8+header>>8&0xff, 2
	}
	if s.left == 0 || len(src) <= size {
		return nil, s.left == 0 && len(src) == size
	}
	modes, src := src[size], src[size+1:]
	for number := range s.tables {
		src, ok = s.readTable(number, modes>>(6-2*number)&3, src)
		if !ok {
			return nil, false
		}
	}
	return src, modes&3 == 0
}

// sequences lets the kernel take all that is usual. It stops near the ends of the
// buffers, before the last sequence, and at errors, all of which get care here.
func (r *sequenceRun) sequences(stream []byte, useKernel bool) error {
	b := newBackward(stream)
	for number, accuracy := range r.accuracies {
		r.states[number] = b.take(accuracy)
	}
	// The kernel may read the bytes before the stream, but their bits are never used.
	before := 8 * (len(r.block) - len(stream))
	for r.left > 0 && b.position >= 0 {
		if useKernel && r.left > 1 && r.out <= len(r.dst)-copyMargin {
			r.position = before + b.position
			decodeSequences((*uint32)(&r.tables[0][0]), &r.dst[0], len(r.dst)-copyMargin, &r.literals[:1][0], &r.block[0])
			b.position = r.position - before
		}
		if r.pending.match == 0 {
			r.decode(&b)
		}
		if b.position < 0 {
			break
		}
		if err := r.execute(); err != nil {
			return err
		}
	}
	if b.position != 0 {
		return errSequences
	}
	return nil
}

// decode makes the next sequence the pending one.
func (s *sequencer) decode(b *backward) {
	var current [3]state
	for number, index := range s.states {
		current[number] = s.tables[number][index]
	}
	offsetBits := current[offset].symbol()
	value := 1<<offsetBits + b.take(int(offsetBits))
	s.pending.match = s.matchCodes[current[matchLength].symbol()].read(b)
	s.pending.literals = s.literalCodes[current[literalLength].symbol()].read(b)

	how, old := &s.recalls[recallIndex(value, s.pending.literals)], s.recent
	old[3] = value
	for i := range s.recent {
		s.recent[i] = old[how.from[4*i]/4] + uint32(how.add[i])
	}
	s.left--
	if s.left > 0 {
		for _, number := range [...]int{literalLength, matchLength, offset} {
			s.states[number] = current[number].next(b)
		}
	}
}

// execute copies the pending sequence, and tests every bound.
func (r *sequenceRun) execute() error {
	literals, match, distance := int(r.pending.literals), int(r.pending.match), r.recent[0]
	switch {
	case literals > len(r.literals)-r.used:
		return errSequences
	case literals+match > len(r.dst)-r.out:
		return ErrFull
	case distance == 0 || uint64(distance) > uint64(r.out+literals):
		return errDistance
	}
	r.out += copy(r.dst[r.out:], r.literals[r.used:][:literals])
	copyMatch(r.dst[r.out-int(distance):r.out+match], int(distance))
	r.out, r.used, r.pending = r.out+match, r.used+literals, sequence{}
	return nil
}
