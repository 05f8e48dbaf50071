package datatype

import (
	"slices"
	"strings"
)

// Parse reads a type in the notation, whose arguments are in MPI's order:
//
//	contiguous(n,T)   vector(n,blocklen,stride,T)   hvector(n,blocklen,bytestride,T)
//	indexed([lens],[displs],T)              hindexed([lens],[bytedispls],T)
//	indexed_block(blocklen,[displs],T)      hindexed_block(blocklen,[bytedispls],T)
//	struct([lens],[bytedispls],[T,...])     resized(T,lb,extent)     dup(T)
//	subarray([sizes],[subsizes],[starts],c|fortran,T)
//	darray(size,rank,[gsizes],[block|cyclic|none,...],[N|default,...],[psizes],c|fortran,T)
//	record{x: float64, "odd name": contiguous(3,int32)}
//
// A basic type is named like its variable here (float64, unsigned_long,
// double_int), or by MPI's name (MPI_DOUBLE). A record whose native offsets are
// not C's gives them, and then its extent: record{a: int8 @0, b: int64 @4, @12}.
// White space is free, and constructors nest at most 64 deep. Every error is a
// [*SyntaxError].
func Parse(text string) (*Type, error) {
	p := parser{scanner: scanner{text: strings.TrimPrefix(text, "\uFEFF")}}
	t := p.datatype()
	if p.next() < len(p.text) {
		p.expected(p.pos, "the end of the text")
	}
	if p.err != nil {
		return nil, p.err
	}
	return t, nil
}

type parser struct {
	scanner
	depth int
}

func (p *parser) datatype() *Type {
	start := p.next()
	word := p.word()
	if t := lookUp(word); t != nil {
		return t
	}
	made := Constructor(slices.Index(constructorNames, strings.ToLower(word)))
	if made <= Named {
		p.expected(start, "a type, such as "+hint(word))
		return nil
	}
	if p.depth++; p.depth > maxDepth {
		p.fail(start, invalid(made, "types nest deeper than the limit of %d", maxDepth))
		return nil
	}
	defer func() { p.depth-- }()
	t, err := p.construct(made)
	if err != nil {
		p.fail(start, err)
	}
	return t
}

// lookUp returns the basic type or pair of a name, or nil.
func lookUp(name string) *Type {
	if t := named[name]; t != nil {
		return t
	}
	name, isMPI := strings.CutPrefix(strings.ToUpper(name), "MPI_")
	if ours, ok := aliases[name]; isMPI && ok {
		return named[ours]
	}
	return named[strings.ToLower(name)]
}

// hint names our type for a word from C or Fortran, or else gives examples.
func hint(word string) string {
	if ours, ok := aliases[strings.ToUpper(word)]; ok {
		return ours
	}
	return "float64, vector(…) or record{…}"
}

// construct reads the arguments of a constructor and calls it. Go evaluates
// the calls in an argument list from left to right.
func (p *parser) construct(made Constructor) (*Type, error) {
	if made == ByRecord {
		return p.record()
	}
	p.expect('(')
	defer p.expect(')')
	switch made {
	case ByContiguous:
		return Contiguous(more(p, p.integer), p.datatype())
	case ByVector, ByHVector:
		return newVector(vector{made, more(p, p.integer), more(p, p.integer), more(p, p.integer), p.datatype()})
	case ByIndexed, ByHIndexed:
		return newIndexed(made, more(p, p.integers), more(p, p.integers), p.datatype())
	case ByIndexedBlock, ByHIndexedBlock:
		return newIndexedBlock(made, more(p, p.integer), more(p, p.integers), p.datatype())
	case ByStruct:
		return Struct(more(p, p.integers), more(p, p.integers), each(p, p.datatype)())
	case ByResized:
		return Resized(more(p, p.datatype), more(p, p.integer), p.integer())
	case BySubarray:
		return Subarray(more(p, p.integers), more(p, p.integers), more(p, p.integers), more(p, p.order), p.datatype())
	case ByDarray:
		return Darray(more(p, p.integer), more(p, p.integer), more(p, p.integers), more(p, each(p, p.distribution)),
			more(p, each(p, p.blockLength)), more(p, p.integers), more(p, p.order), p.datatype())
	}
	return Dup(p.datatype())
}

// more reads an argument that another follows.
func more[T any](p *parser, read func() T) T {
	v := read()
	p.expect(',')
	return v
}

// each returns a reader of lists.
func each[T any](p *parser, read func() T) func() []T {
	return func() (values []T) {
		p.list('[', ']', func() { values = append(values, read()) })
		return values
	}
}

func (p *parser) order() Order { return Order(p.keyword(orderNames)) }

func (p *parser) distribution() Distribution { return Distribution(p.keyword(distributionNames)) }

func (p *parser) blockLength() int64 {
	start := p.next()
	if strings.EqualFold(p.word(), "default") {
		return DefaultBlock
	}
	p.pos = start
	n := p.integer()
	if n <= 0 {
		p.expected(start, "a positive block length or default")
	}
	return n
}

func (p *parser) record() (*Type, error) {
	var r record
	var extents []int64
	p.list('{', '}', func() {
		if p.accept('@') {
			extents = append(extents, p.integer())
			return
		}
		name := p.name()
		p.expect(':')
		r.fields = append(r.fields, Field{name, p.datatype()})
		if p.accept('@') {
			r.offsets = append(r.offsets, p.integer())
		}
	})
	if len(r.offsets)+len(extents) > 0 && (len(r.offsets) != len(r.fields) || len(extents) != 1) {
		return nil, invalid(ByRecord, "give an @offset for every field and one @extent, or neither")
	}
	r.offsets = append(r.offsets, extents...)
	return newRecord(&r)
}
