package pages

import (
	"encoding/binary"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/metadata"
)

// pageBytes is the size of a page's values before compression. With its levels
// it makes one zstd block, which is compressed in place, in the core's cache.
const pageBytes = 127 << 10

// An Encoder builds one row group at a time, from columns added in the order
// of the schema. Its arrays have no offset and the group's number of rows.
type Encoder struct {
	compress compressor
	rows     int
	out      []byte
	chunks   []chunk
	cycles   map[cycle]cyclePages

	// Scratch memory.
	page, packed, bitmap []byte
	words                []uint64 // the values of a leaf that are not null
	entries              []uint64 // their dictionary
	slots                []uint16 // its hash table
	indices              []uint16
	picked               []int32 // the strings of a leaf that are not null
	shredder             shredder
}

// NewEncoder returns an encoder that compresses with codec.
func NewEncoder(codec Codec) (*Encoder, error) {
	compress, err := newCompressor(codec)
	return &Encoder{compress: compress, cycles: make(map[cycle]cyclePages)}, err
}

// Reset starts a group of so many rows, which take about size bytes.
func (e *Encoder) Reset(rows, size int) {
	e.rows, e.chunks = rows, e.chunks[:0]
	e.out = slices.Grow(e.out[:0], size)
}

// Add adds a column of any type.
func (e *Encoder) Add(column arrow.ArrayData) {
	if len(column.Children()) == 0 {
		leaf := leaf{data: column, count: column.Len() - column.NullN(), present: validity(column)}
		e.addLeaf(leaf, &flatLevels{bitmap: leaf.present, rows: column.Len()})
		return
	}
	e.shredder.each(column, column.Len(), e.addLeaf)
}

// A valueCoder is the values of a leaf, without nulls, in one encoding.
type valueCoder struct {
	encoding parquet.Encoding
	bits     int // that a value takes, about
	// dictionary appends a range of the entries that RLEDict refers to.
	dictionary func(dst []byte, from, to int) []byte
	entries    int
	// page appends the values from..to as one page has them.
	page  func(dst []byte, from, to int) []byte
	stats metadata.EncodedStatistics
}

// addChunk writes a leaf's pages.
func (e *Encoder) addChunk(lv levels, values valueCoder) {
	c := e.startChunk(values)
	size := pageBytes
	if values.encoding == parquet.Encodings.RLEDict {
		size /= 2 // the fewer entries a page uses, the better its entropy code fits
	}
	perPage, done := max(8*size/values.bits, 1), 0
	for lv.more() {
		var slots, count int
		e.page, slots, count = lv.next(e.page[:0], perPage)
		e.page = values.page(e.page, done, done+count)
		e.dataPage(&c, slots)
		done += count
	}
	e.endChunk(c, c.slots-int64(done))
}

func (e *Encoder) startChunk(values valueCoder) chunk {
	c := chunk{start: int64(len(e.out)), encoding: values.encoding, stats: values.stats}
	if values.encoding == parquet.Encodings.RLEDict {
		e.page = values.dictionary(e.page[:0], 0, values.entries)
		e.writePage(&c, dictionaryPage, e.page, values.entries, int(parquet.Encodings.Plain))
	}
	c.dataStart = int64(len(e.out))
	return c
}

func (e *Encoder) endChunk(c chunk, nulls int64) {
	c.end = int64(len(e.out))
	c.stats.SetNullCount(nulls)
	e.chunks = append(e.chunks, c)
}

// dataPage writes e.page, which holds so many slots.
func (e *Encoder) dataPage(c *chunk, slots int) {
	rle := int(parquet.Encodings.RLE)
	e.writePage(c, dataPage, e.page, slots, int(c.encoding), rle, rle)
	c.slots += int64(slots)
	c.dataPages++
}

// A pageKind is a PageType of parquet.thrift, with the field of PageHeader
// that describes such a page.
type pageKind struct{ code, field int }

var (
	dataPage       = pageKind{0, 5}
	dictionaryPage = pageKind{2, 7}
)

// writePage writes a PageHeader in Thrift's compact protocol, then the page.
// The details are the first fields of the kind's own header.
func (e *Encoder) writePage(c *chunk, kind pageKind, page []byte, details ...int) {
	const thriftStruct, thriftStop = 12, 0
	e.packed = e.compress(e.packed, page)
	start := len(e.out)
	e.out = appendFields(e.out, kind.code, len(page), len(e.packed))
	e.out = append(e.out, byte(kind.field-3)<<4|thriftStruct)
	e.out = append(appendFields(e.out, details...), thriftStop, thriftStop)
	c.plainSize += int64(len(e.out) - start + len(page))
	e.out = append(e.out, e.packed...)
}

// appendFields appends i32 fields with consecutive numbers.
func appendFields(dst []byte, values ...int) []byte {
	const nextI32 = 1<<4 | 5
	for _, v := range values {
		dst = binary.AppendVarint(append(dst, nextI32), int64(v))
	}
	return dst
}

// resized returns s with length n and any contents.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/16)
	}
	return s[:n]
}
