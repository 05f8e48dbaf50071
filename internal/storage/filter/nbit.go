package filter

// nbit is HDF5's filter that keeps only the significant bits of each number,
// from the highest down. The others decode as zeros.
type nbit struct {
	count   uint32
	element nbitType
}

// An nbitType is a number, or else made of parts.
type nbitType struct {
	size int
	// The number has precision bits, above the lowest offset bits.
	precision, offset int
	bigEndian         bool
	parts             []nbitPart
}

// An nbitPart is a compound's member, or an array's items.
type nbitPart struct {
	start, count int
	nbitType
}

// The classes of types among the filter's parameters.
const (
	nbitNumber = 1 + iota
	nbitArray
	nbitCompound
	nbitOther
)

// newNbit reads the count of parameters, whether to do nothing, the count of
// elements, and their type.
func newNbit(values []uint32) (Codec, error) {
	if len(values) < 3 {
		return nil, errParameters("nbit", values)
	}
	if values[1] != 0 {
		return verbatim("nbit"), nil
	}
	p := nbitParser{values: values[3:]}
	element := p.parseType(0)
	if p.failed {
		return nil, errParameters("nbit", values)
	}
	return &nbit{values[2], element}, nil
}

type nbitParser struct {
	values []uint32
	failed bool
}

func (p *nbitParser) require(ok bool) bool {
	p.failed = p.failed || !ok
	return !p.failed
}

// next returns a parameter small enough that its count of bits fits any int.
func (p *nbitParser) next() int {
	if !p.require(len(p.values) > 0 && p.values[0] < 1<<27) {
		return 0
	}
	value := p.values[0]
	p.values = p.values[1:]
	return int(value)
}

func (p *nbitParser) parseType(depth int) nbitType {
	const maxDepth = 32
	class := p.next()
	t := nbitType{size: p.next()}
	if !p.require(t.size > 0 && depth < maxDepth) {
		return t
	}
	switch class {
	case nbitNumber:
		t.bigEndian, t.precision, t.offset = p.next() == 1, p.next(), p.next()
		p.require(t.precision > 0 && t.precision+t.offset <= 8*t.size)
	case nbitOther:
		t.bigEndian, t.precision = true, 8*t.size // All its bytes are kept, in their order.
	case nbitArray:
		item := p.parseType(depth + 1)
		if p.require(item.size <= t.size) {
			t.parts = []nbitPart{{0, t.size / item.size, item}}
		}
	case nbitCompound:
		used := 0
		for members := p.next(); members > 0 && !p.failed; members-- {
			member := nbitPart{p.next(), 1, p.parseType(depth + 1)}
			used += member.size
			p.require(max(used, member.start+member.size) <= t.size)
			t.parts = append(t.parts, member)
		}
	default:
		p.failed = true
	}
	return t
}

func (*nbit) MaxEncoded(n int) int { return grown(n, 1) }

func (f *nbit) Decode(dst, src []byte, _ Range) (int, error) {
	if uint64(f.count)*uint64(f.element.size) > uint64(len(dst)) {
		return 0, damaged("nbit", ErrTooLong)
	}
	dst = dst[:int(f.count)*f.element.size]
	clear(dst)
	r := bitReader{src: src}
	for start := 0; start < len(dst); start += f.element.size {
		f.element.decode(dst[start:], &r)
	}
	if r.cut() {
		return 0, damaged("nbit", errCut)
	}
	return len(dst), nil
}

func (t *nbitType) decode(dst []byte, r *bitReader) {
	for i := range t.parts {
		part := &t.parts[i]
		for item := range part.count {
			part.decode(dst[part.start+item*part.size:], r)
		}
	}
	for top := t.offset + t.precision; top > t.offset; {
		index := (top - 1) / 8
		bottom := max(8*index, t.offset)
		if t.bigEndian {
			index = t.size - 1 - index
		}
		dst[index] = byte(r.read(top-bottom) << (bottom % 8))
		top = bottom
	}
}

// verbatim is a filter, so named, whose parameters tell it to change nothing.
type verbatim string

func (verbatim) MaxEncoded(n int) int { return n }

func (v verbatim) Decode(dst, src []byte, _ Range) (int, error) { return copyAll(string(v), dst, src) }
