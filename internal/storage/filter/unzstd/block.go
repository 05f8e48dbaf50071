package unzstd

import "errors"

// The kinds of blocks, and also of literals.
const (
	raw = iota
	repeated
	compressed
	// treeless literals use the code of the last compressed ones. No block is of this kind.
	treeless
)

type block struct {
	kind    int
	size    int // of the result, unless the block is compressed
	content []byte
	last    bool
}

// cutBlock splits off the first block (section 3.1.1.2).
func cutBlock(src []byte) (b block, rest []byte, err error) {
	const headerSize = 3
	if len(src) < headerSize {
		return b, nil, errCut
	}
	header, src := int(firstWord(src[:headerSize])), src[headerSize:]
	b = block{kind: header >> 1 & 3, size: header >> 3, last: header&1 != 0}
	stored := b.size
	if b.kind == repeated {
		stored = 1
	}
	switch {
	case b.kind == treeless || b.size > maxBlock:
		return b, nil, errBlock
	case stored > len(src):
		return b, nil, errCut
	}
	b.content = src[:stored]
	return b, src[stored:], nil
}

// block decodes b at out in dst, which starts with its frame, and returns where it ends.
func (d *decoder) block(b block, dst []byte, out int) (int, error) {
	switch {
	case b.kind == compressed && len(dst)-out > maxBlock:
		end, err := d.compressedBlock(dst[:out+maxBlock], out, b.content)
		if errors.Is(err, ErrFull) {
			err = errSequences // More room would not help.
		}
		return end, err
	case b.kind == compressed:
		return d.compressedBlock(dst, out, b.content)
	case b.size > len(dst)-out:
		return 0, ErrFull
	}
	// Raw content fills its place, and a single byte is repeated through it.
	span := dst[out:][:b.size]
	copyMatch(span, copy(span, b.content))
	return out + b.size, nil
}

func (d *decoder) compressedBlock(dst []byte, out int, content []byte) (int, error) {
	count, rest, ok := d.readLiterals(content)
	if !ok {
		return 0, errLiterals
	}
	r := sequenceRun{sequencer: &d.sequencer, dst: dst, literals: d.literals[:count], block: content}
	return r.run(out, rest, d.useKernels)
}

// copyMatch repeats the first distance bytes of span through the rest of it.
func copyMatch(span []byte, distance int) {
	for done := distance; done < len(span); {
		done += copy(span[done:], span[:done])
	}
}

// readLiterals decodes a block's first section into d.literals (section 3.1.1.3.1).
func (d *decoder) readLiterals(src []byte) (count int, rest []byte, ok bool) {
	header := firstWord(src)
	kind, format := int(header&3), header>>2&3
	var headerSize, stored int
	if kind == raw || kind == repeated {
		headerSize = [...]int{1, 2, 1, 3}[format]
		count = int(lowBits(header, 8*headerSize) >> (3 + format&1))
		stored = [...]int{raw: count, repeated: 1}[kind]
	} else {
		width := [...]int{10, 10, 14, 18}[format]
		headerSize = (4 + 2*width) / 8
		count, stored = int(lowBits(header>>4, width)), int(lowBits(header>>(4+width), width))
	}
	if count > maxBlock || headerSize+stored > len(src) {
		return 0, nil, false
	}
	literals, content, rest := d.literals[:count], src[headerSize:][:stored], src[headerSize+stored:]
	switch kind {
	case raw, repeated:
		copyMatch(literals, copy(literals, content))
		return count, rest, true
	case compressed:
		content = d.huffman.read(content)
	}
	if d.huffman.indexBits == 0 {
		return 0, nil, false
	}
	if format == 0 {
		return count, rest, d.huffman.decodeOne(literals, content)
	}
	return count, rest, d.huffman.decodeFour(literals, content, d.useKernels)
}
