package meta

import (
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/format/dtype"
	"github.com/dtio/dtio/internal/format/zarr/pyjson"
)

// A Pipeline says how a box of elements became bytes.
type Pipeline struct {
	// Order lists the array's dimensions from the slowest in the box to the fastest.
	Order []int
	// Shard, if not nil, says that the box is cut into inner chunks.
	Shard *Shard
	// Codecs were then applied in turn, to the elements side by side or to the shard.
	Codecs []Codec
}

// A Codec is one step from bytes to bytes, by its name in numcodecs.
type Codec struct {
	Name   string
	Config pyjson.Value
	// ByteOrder, if not 0, overrides that of the types in Config. In version 3
	// the codecs on numbers come before the one that chooses the order.
	ByteOrder byte
}

// A Shard is a box of inner chunks with an index.
type Shard struct {
	// Chunk is the inner chunks' shape, in the array's order of dimensions.
	Chunk []int64
	Inner Pipeline
	// The index has the inner chunks in the Order of the shard's own pipeline.
	IndexAtStart   bool
	IndexBigEndian bool
	IndexCodecs    []Codec
}

// numberCodecs turn numbers into other numbers, so in version 3 they come before "bytes".
var numberCodecs = []string{"delta", "fixedscaleoffset", "quantize", "bitround", "astype", "packbits"}

func identity(rank int) []int {
	order := make([]int, rank)
	for i := range order {
		order[i] = i
	}
	return order
}

// A pipelineParser reads a list of version 3 codecs.
type pipelineParser struct {
	Pipeline
	typ   *Type
	box   []int64
	depth int
	// isBytes says that the codec that turns values into bytes has passed.
	isBytes bool
}

// parsePipeline reads the codecs for a box, whose dimensions an outer pipeline
// has already put in the given order. It sets the byte order of typ.
func parsePipeline(codecs pyjson.Value, typ *Type, box []int64, order []int, depth int) (Pipeline, error) {
	p := pipelineParser{Pipeline: Pipeline{Order: order}, typ: typ, box: box, depth: depth}
	items := codecs.Items()
	if len(items) > maxCodecs || depth > maxNesting {
		return Pipeline{}, unsupported("it has more than %d codecs in a list, or shards nested more than %d deep", maxCodecs, maxNesting)
	}
	for _, item := range items {
		if err := p.add(item); err != nil {
			return Pipeline{}, err
		}
	}
	if !p.isBytes {
		return Pipeline{}, malformed("none of its codecs %v turns values into bytes", codecs)
	}
	return p.Pipeline, nil
}

func (p *pipelineParser) add(item pyjson.Value) error {
	fullName, config := extension(item)
	name := strings.TrimPrefix(fullName, "numcodecs.")
	var onValues func(pyjson.Value) error
	switch {
	case name == "":
		return malformed("its codec %v has no name", item)
	case name == "transpose":
		onValues = p.transpose
	case name == "bytes", name == "endian": // the second is its name before 2023
		onValues = p.bytes
	case name == "vlen-utf8", name == "vlen-bytes":
		onValues = p.strings
	case name == "sharding_indexed":
		onValues = p.shard
	case slices.Contains(numberCodecs, name):
		onValues = func(config pyjson.Value) error { return p.numbers(name, config) }
	case p.isBytes:
		p.Codecs = append(p.Codecs, Codec{Name: name, Config: config})
		return nil
	default:
		return unsupported("its codec %q is unknown, or stands before the codec that turns values into bytes", fullName)
	}
	if p.isBytes {
		return malformed("its codec %q takes values, but follows the one that turns them into bytes", fullName)
	}
	return onValues(config)
}

func (p *pipelineParser) transpose(config pyjson.Value) error {
	order := config.Get("order")
	permutation, _ := order.Ints()
	// Early writers gave the order as numpy does.
	if letter, _ := order.Text(); letter == "C" || letter == "F" {
		for i := range p.box {
			permutation = append(permutation, int64(i))
		}
		if letter == "F" {
			slices.Reverse(permutation)
		}
	}
	isPermutation := len(permutation) == len(p.box)
	for i := range p.box {
		isPermutation = isPermutation && slices.Contains(permutation, int64(i))
	}
	if !isPermutation {
		return malformed("its transpose codec has the order %v, which does not name each of its %d dimensions once", order, len(p.box))
	}
	// These two run along the elements, so they must see them in the stored order.
	if slices.ContainsFunc(p.Codecs, func(c Codec) bool { return c.Name == "delta" || c.Name == "packbits" }) {
		return unsupported("it has a transpose codec after delta or packbits, which cannot be read")
	}
	before := p.Order
	p.Order = make([]int, len(before))
	for i, from := range permutation {
		p.Order[i] = before[from]
	}
	return nil
}

func (p *pipelineParser) numbers(name string, config pyjson.Value) error {
	// Rounding leaves nothing to undo, so it may stand anywhere.
	if name != "bitround" {
		p.Codecs = append(p.Codecs, Codec{Name: name, Config: config})
	}
	return nil
}

func (p *pipelineParser) bytes(config pyjson.Value) error {
	if p.typ.Varies() {
		return malformed("its codec \"bytes\" cannot store strings whose lengths vary")
	}
	endian := config.Get("endian")
	order := byte('<')
	switch text, _ := endian.Text(); {
	case text == "big":
		order = '>'
	case text == "little":
	// zarr-python 3.1 gave none for records, nor for numbers that a codec had made single bytes.
	case endian.IsNull() && (p.typ.wordSize() == 1 || len(p.Codecs) > 0):
	default:
		return malformed(`its codec "bytes" has the endian %v, not "little" or "big"`, endian)
	}
	p.typ.setOrder(order)
	for i := range p.Codecs {
		p.Codecs[i].ByteOrder = order
	}
	p.isBytes = true
	return nil
}

func (p *pipelineParser) strings(pyjson.Value) error {
	if !p.typ.Varies() || len(p.Codecs) > 0 {
		return malformed("it has a codec for strings whose lengths vary, but holds other values")
	}
	p.isBytes = true
	return nil
}

func (p *pipelineParser) shard(config pyjson.Value) error {
	if len(p.Codecs) > 0 {
		return unsupported("it applies the codec %q to whole shards, which cannot be read", p.Codecs[0].Name)
	}
	fields := config.Object()
	s := &Shard{}
	var err error
	s.Chunk, err = p.innerShape(fields["chunk_shape"])
	if err != nil {
		return err
	}
	s.Inner, err = parsePipeline(fields["codecs"], p.typ, s.Chunk, p.Order, p.depth+1)
	if err != nil {
		return err
	}
	switch location, _ := fields["index_location"].Text(); {
	case location == "start":
		s.IndexAtStart = true
	case location != "end" && !fields["index_location"].IsNull():
		return malformed(`its shards have the index_location %v, not "start" or "end"`, fields["index_location"])
	}
	p.Shard, p.isBytes = s, true
	return s.parseIndexCodecs(fields["index_codecs"], p.depth+1)
}

// innerShape reads the shape of a shard's chunks, which is given in the
// transposed order, and returns it in the array's.
func (p *pipelineParser) innerShape(v pyjson.Value) ([]int64, error) {
	transposed, ok := v.Ints()
	if !ok || len(transposed) != len(p.box) {
		return nil, malformed("its shards have the chunk shape %v, not a length for each of its %d dimensions", v, len(p.box))
	}
	inner := make([]int64, len(p.box))
	for i, dim := range p.Order {
		inner[dim] = transposed[i]
		if inner[dim] < 1 || p.box[dim]%inner[dim] != 0 {
			return nil, malformed("its inner chunks of shape %v do not divide its shards of shape %v", transposed, p.box)
		}
	}
	return inner, nil
}

func (s *Shard) parseIndexCodecs(codecs pyjson.Value, depth int) error {
	entry := &Type{DType: dtype.DType{Kind: 'u', Size: 8}}
	rank := len(s.Chunk) + 1
	index, err := parsePipeline(codecs, entry, slices.Repeat([]int64{1}, rank), identity(rank), depth)
	if err != nil {
		return err
	}
	if index.Shard != nil || !slices.IsSorted(index.Order) {
		return unsupported("its shards' index_codecs %v transpose or shard the index, which cannot be read", codecs)
	}
	s.IndexBigEndian, s.IndexCodecs = entry.Order == '>', index.Codecs
	return nil
}
