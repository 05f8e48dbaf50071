package columnar

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/apache/arrow/go/v15/parquet/schema"
)

// checkedPages stops at a page that holds fewer slots than its header claims.
// Arrow's column reader would wait for the rest for ever, or run out of memory.
type checkedPages struct {
	file.PageReader
	column *schema.Column
	err    error
}

// newCheckedPages reads through bufio, since Arrow's own buffer offers the same
// bytes again and again at the end of a damaged chunk. A page's header must fit it.
func newCheckedPages(r *io.SectionReader, meta *metadata.ColumnChunkMetaData, column *schema.Column) (*checkedPages, error) {
	start, size := meta.DataPageOffset(), meta.TotalCompressedSize()
	if first := meta.DictionaryPageOffset(); first > 0 && (first < start || start == 0) {
		start = first
	}
	buffered := bufio.NewReaderSize(io.NewSectionReader(r, start, size), int(min(2*size+16<<10, 1<<20)))
	pages, err := file.NewPageReader(buffered, meta.NumValues(), meta.Compression(), allocatorFor(r.Size()), nil)
	return &checkedPages{PageReader: pages, column: column}, err
}

func (p *checkedPages) Err() error { return cmp.Or(p.err, p.PageReader.Err()) }

func (p *checkedPages) Next() bool {
	if p.err != nil || !p.PageReader.Next() {
		return false
	}
	if !p.isWhole(p.Page()) {
		p.err = errors.New("a page holds fewer values than its header claims")
	}
	return p.err == nil
}

// isWhole may panic on lengths that lie outside the page.
func (p *checkedPages) isWhole(page file.Page) bool {
	data, slots := page.Data(), uint64(page.NumValues())
	take := func(n int32) (part []byte) {
		part, data = data[:n], data[n:]
		return part
	}
	sized := func() []byte { return take(int32(binary.LittleEndian.Uint32(take(4)))) }
	width := uint64(bits.Len16(uint16(p.column.MaxDefinitionLevel())))
	var levels []byte
	switch page := page.(type) {
	case *file.DataPageV1:
		if width > 0 && page.DefinitionLevelEncoding() != parquet.Encodings.RLE {
			return uint64(len(data)) >= slots*width/8 // the deprecated bit packing
		}
		if p.column.MaxRepetitionLevel() > 0 {
			sized()
		}
		if width > 0 {
			levels = sized()
		}
	case *file.DataPageV2:
		take(page.RepetitionLevelByteLen())
		levels = take(page.DefinitionLevelByteLen())
	default:
		return slots <= uint64(len(data)) // the entries of a dictionary
	}
	return (width == 0 || holdsRuns(levels, slots, width)) && hasSaneDeltas(parquet.Encoding(page.Encoding()), data, slots)
}

// holdsRuns reports whether runs and packed stretches (Encodings.md, "RLE = 3")
// hold n values of a width.
func holdsRuns(data []byte, n, width uint64) bool {
	for n > 0 {
		header, size := binary.Uvarint(data)
		if size <= 0 || header < 2 || header > math.MaxInt32 {
			return false
		}
		count, length := min(header/2, n), (width+7)/8
		if header%2 == 1 {
			count = min(header/2*8, n)
			length = (count*width + 7) / 8
		}
		if data = data[size:]; uint64(len(data)) < length {
			return false
		}
		data, n = data[length:], n-count
	}
	return true
}

// hasSaneDeltas checks the sizes that the delta decoders allocate by.
func hasSaneDeltas(encoding parquet.Encoding, data []byte, slots uint64) bool {
	const maxBlock = 1 << 20 // writers use 128 to 2,048
	switch encoding {
	case parquet.Encodings.DeltaBinaryPacked, parquet.Encodings.DeltaLengthByteArray, parquet.Encodings.DeltaByteArray:
		r := bytes.NewReader(data) // a page of only nulls may end here, which reads as zeros
		block, _ := binary.ReadUvarint(r)
		parts, _ := binary.ReadUvarint(r)
		count, _ := binary.ReadUvarint(r)
		return block <= maxBlock && parts <= block && count <= min(slots, maxChunk/descriptorSize)
	}
	return true
}
