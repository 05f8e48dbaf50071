package cdf

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
)

type truncated struct{}

func (truncated) Error() string { return "it is truncated" }
func (truncated) Unwrap() error { return io.ErrUnexpectedEOF }

// Parse reads the header of a file of size bytes. The values need not all be
// there, so that the first records of a cut file stay readable: callers compare
// Header.End with the size.
func Parse(r io.ReaderAt, size int64) (*Header, error) {
	p := &parser{r: bufio.NewReader(io.NewSectionReader(r, 0, size)), size: size}
	h := &Header{Version: p.magic()}
	records, streaming := p.records()
	h.Records = records
	h.Dims = list(p, tagDims, "dimensions", MaxDims, p.dim)
	h.Attrs = p.attrs()
	h.Vars = list(p, tagVars, "variables", MaxVars, p.variable)
	if p.err != nil {
		return nil, p.err
	}
	h.Size = p.offset
	if err := h.measure(); err != nil {
		return nil, err
	}
	if streaming {
		h.Records = h.RecordsIn(size)
	}
	if err := h.checkPlaces(); err != nil {
		return nil, err
	}
	return h, nil
}

// RecordsIn counts the whole records in a file of size bytes. The last may
// lack its padding.
func (h *Header) RecordsIn(size int64) int64 {
	if h.RecordSize == 0 {
		return 0
	}
	records := int64(math.MaxInt64)
	for i := range h.Vars {
		if v := &h.Vars[i]; h.IsRecord(v) {
			if size-v.Begin < h.SlabSize(v) {
				return 0
			}
			records = min(records, (size-v.Begin-h.SlabSize(v))/h.RecordSize+1)
		}
	}
	return records
}

// A parser keeps its first error, after which every read gives zero.
type parser struct {
	r            *bufio.Reader
	version      Version
	offset, size int64
	attrsSeen    int64
	err          error
	word         [8]byte
}

func (p *parser) fail(kind error, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%w: %s (before byte %d)", kind, fmt.Sprintf(format, args...), p.offset)
	}
}

// claim reports whether count items of width bytes can follow, and so must
// come before any allocation whose size the file chooses.
func (p *parser) claim(count, width int64) bool {
	switch {
	case p.err != nil:
	case count > (p.size-p.offset)/width:
		p.err = fmt.Errorf("the NetCDF header goes on past the end of the file at byte %d: %w", p.size, ErrTruncated)
	case count > (MaxHeader-p.offset)/width:
		p.fail(ErrLimit, "it is larger than %d MiB", MaxHeader>>20)
	}
	return p.err == nil
}

func (p *parser) read(b []byte) bool {
	if !p.claim(int64(len(b)), 1) {
		return false
	}
	_, err := io.ReadFull(p.r, b)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrTruncated
	}
	if err != nil {
		p.err = fmt.Errorf("reading the NetCDF header at byte %d: %w", p.offset, err)
	}
	p.offset += int64(len(b))
	return err == nil
}

func (p *parser) unsigned(width int64) (n uint64) {
	if p.read(p.word[:width]) {
		for _, b := range p.word[:width] {
			n = n<<8 | uint64(b)
		}
	}
	return n
}

// number reads a length or an offset. Those of 32 bits are unsigned, as in the
// C library, which writes dimensions of up to 2³² - 4 in CDF-2.
func (p *parser) number(width int64) int64 {
	n := p.unsigned(width)
	if n > math.MaxInt64 {
		p.fail(ErrFormat, "a length or offset of %d overflows", n)
		return 0
	}
	return int64(n)
}

func (p *parser) count() int64 { return p.number(p.version.countSize()) }

// padded reads count values and the padding after them, which may hold anything.
func (p *parser) padded(count, width int64) []byte {
	if !p.claim(count, width) {
		return nil
	}
	n := count * width
	b := make([]byte, Pad(n))
	p.read(b)
	return b[:n:n]
}

func (p *parser) magic() Version {
	magic := p.unsigned(4)
	p.version = Version(magic)
	if magic>>8 != 'C'<<16|'D'<<8|'F' {
		p.fail(ErrFormat, `it does not start with "CDF"`)
	} else if p.version != CDF1 && p.version != CDF2 && p.version != CDF5 {
		p.fail(ErrFormat, "its version is %d, not 1, 2 or 5", p.version)
	}
	return p.version
}

// records reads the record count, in which all ones mean that the writer
// streamed the file and left the count to its size.
func (p *parser) records() (n int64, streaming bool) {
	width := p.version.countSize()
	count := p.unsigned(width)
	if count == math.MaxUint64>>(64-8*width) {
		return 0, true
	}
	if count > math.MaxInt64 {
		p.fail(ErrFormat, "a count of %d records overflows", count)
	}
	return int64(count), false
}

// list reads one tagged list. An empty one may have either its tag or zero.
func list[T any](p *parser, tag uint64, what string, limit int64, item func() T) []T {
	found, n := p.unsigned(4), p.count()
	if found != tag && (found != 0 || n != 0) {
		p.fail(ErrFormat, "the list of %s has the tag %#x", what, found)
	}
	const smallestItem = 8
	if p.claim(n, smallestItem) && n > limit {
		p.fail(ErrLimit, "it has %d %s, and at most %d are read", n, what, limit)
	}
	if p.err != nil || n == 0 {
		return nil
	}
	items := make([]T, n)
	for i := 0; i < len(items) && p.err == nil; i++ {
		items[i] = item()
	}
	return items
}

// name drops the terminating NUL that some writers count as part of a name.
func (p *parser) name() string {
	return string(bytes.TrimRight(p.padded(p.count(), 1), "\x00"))
}

func (p *parser) valueType() Type {
	t := Type(p.unsigned(4))
	if !t.valid() {
		p.fail(ErrFormat, "%v is unknown", t)
		return Byte
	}
	return t
}

func (p *parser) dim() Dim { return Dim{Name: p.name(), Len: p.count()} }

func (p *parser) attrs() []Attr {
	return list(p, tagAttrs, "attributes", MaxAttrs, func() Attr {
		if p.attrsSeen++; p.attrsSeen > MaxAttrs {
			p.fail(ErrLimit, "it has more than %d attributes", MaxAttrs)
		}
		a := Attr{Name: p.name(), Type: p.valueType()}
		a.Data = p.padded(p.count(), a.Type.Size())
		return a
	})
}

func (p *parser) variable() Var {
	v := Var{Name: p.name()}
	rank := p.count()
	if p.claim(rank, p.version.countSize()) && rank > MaxRank {
		p.fail(ErrLimit, "variable %q has %d dimensions, and at most %d are read", v.Name, rank, MaxRank)
	}
	if p.err == nil && rank > 0 {
		v.Dims = make([]int, rank)
	}
	for i := range v.Dims {
		v.Dims[i] = int(min(p.count(), math.MaxInt32))
	}
	v.Attrs = p.attrs()
	v.Type = p.valueType()
	// The stored size is redundant, and wrong for large variables (NetCDF
	// classic format, "Note on vsize").
	p.unsigned(p.version.countSize())
	v.Begin = p.number(p.version.offsetSize())
	return v
}
