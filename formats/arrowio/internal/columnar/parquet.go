package columnar

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/metadata"

	"github.com/dtio/dtio/formats/arrowio/internal/pages"
	"github.com/dtio/dtio/internal/model"
)

const parquetMagic, encryptedMagic = "PAR1", "PARE"

var errEncrypted = model.Errorf(model.ErrUnsupported, "it is an encrypted Parquet file: decrypt it first")

type parquetFile struct {
	r       *io.SectionReader
	footer  *metadata.FileMetaData
	buffers sync.Pool // for Arrow's column readers
}

func openParquet(r *io.SectionReader) (*table, error) {
	data, err := readFooter(r, parquetMagic)
	if err != nil {
		return nil, err
	}
	f := &parquetFile{r: r}
	if f.footer, err = metadata.NewFileMetaData(data, nil); err != nil {
		return nil, err
	}
	if f.footer.IsSetEncryptionAlgorithm() {
		return nil, errEncrypted
	}
	f.buffers.New = func() any { return memory.NewResizableBuffer(allocatorFor(r.Size())) }
	t := &table{format: "parquet", hasNulls: f.hasNulls, itemBytes: f.itemBytes, group: f.group}
	t.detail = fmt.Sprintf("row groups: %d", len(f.footer.RowGroups))
	for i, g := range f.footer.RowGroups {
		if t.rows = append(t.rows, g.NumRows); len(g.Columns) != f.footer.Schema.NumColumns() {
			return nil, fmt.Errorf("row group %d has %d columns, and the schema %d", i, len(g.Columns), f.footer.Schema.NumColumns())
		}
	}
	t.schema, err = f.arrowSchema()
	return t, err
}

func (f *parquetFile) arrowSchema() (*arrow.Schema, error) {
	var keys, values []string
	var hints []arrow.Field
	for _, pair := range f.footer.KeyValueMetadata() {
		keys, values = append(keys, pair.Key), append(values, pair.GetValue())
		if pair.Key == pages.SchemaKey {
			hints = storedFields(pair.GetValue())
		}
	}
	fields, err := arrowFields(f.footer.Schema.Root(), hints, 0)
	meta := arrow.NewMetadata(keys, values)
	return arrow.NewSchema(fields, &meta), err
}

// storedFields decodes the Arrow schema in a footer. One that Arrow's library
// cannot read is passed over, since Parquet's own says all that reading needs.
func storedFields(encoded string) (fields []arrow.Field) {
	_ = guarded(func() error {
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if err != nil {
			return err
		}
		schema, _, err := readSchema(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
		if err == nil {
			fields = schema.Fields()
		}
		return err
	})
	return fields
}

func (f *parquetFile) hasNulls(l *leaf) bool {
	if f.footer.Schema.Column(l.column).MaxDefinitionLevel() == 0 {
		return false
	}
	for _, g := range f.footer.RowGroups {
		meta := g.Columns[l.column].MetaData
		if meta == nil || meta.Statistics == nil || !meta.Statistics.IsSetNullCount() || meta.Statistics.GetNullCount() != 0 {
			return true
		}
	}
	// Writers differ on whether a null list or struct counts among a leaf's nulls.
	return len(l.path) > 1 && f.footer.GetCreatedBy() != pages.Creator
}

func (f *parquetFile) itemBytes(l *leaf) (total int64) {
	const usualString = 16 // for those that a dictionary hides
	for _, g := range f.footer.RowGroups {
		if meta := g.Columns[l.column].MetaData; meta != nil && l.text {
			total += max(meta.TotalUncompressedSize, meta.NumValues*usualString)
		} else if meta != nil {
			total += meta.NumValues * int64(l.wholeSize())
		}
	}
	return total
}

func (f *parquetFile) group(i int) (func(*leaf) (*chunk, error), error) {
	return func(l *leaf) (*chunk, error) {
		group := f.footer.RowGroup(i)
		meta, err := group.ColumnChunk(l.column)
		if err != nil {
			return nil, err
		}
		if err := f.check(meta); err != nil {
			return nil, err
		}
		source, err := newCheckedPages(f.r, meta, f.footer.Schema.Column(l.column))
		if err != nil {
			return nil, err
		}
		column := file.NewColumnReader(source.column, source, allocatorFor(f.r.Size()), &f.buffers)
		return assemble(column, l, group.NumRows())
	}, nil
}

// check refuses by name what Arrow's library cannot decode.
func (f *parquetFile) check(meta *metadata.ColumnChunkMetaData) error {
	const byteStreamSplit, lz4Raw = 9, 7
	if _, err := compress.GetCodec(meta.Compression()); err != nil {
		name := meta.Compression().String()
		if meta.Compression() == lz4Raw {
			name = "LZ4_RAW"
		}
		return model.Errorf(model.ErrUnsupported, "its compression is %s: write the file with zstd, snappy, gzip or brotli", name)
	}
	for _, encoding := range meta.Encodings() {
		if encoding == byteStreamSplit {
			return model.Errorf(model.ErrUnsupported, "its encoding is BYTE_STREAM_SPLIT: write the file without it")
		}
	}
	if meta.FilePath() != "" {
		return model.Errorf(model.ErrUnsupported, "its values lie in another file, %q: read that one", meta.FilePath())
	}
	if size := meta.TotalCompressedSize(); size < 0 || size > f.r.Size() {
		return fmt.Errorf("a column chunk claims %d bytes", size)
	}
	return nil
}
