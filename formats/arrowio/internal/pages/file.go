// Package pages writes Parquet files. Arrow's Go library supplies the schema
// and the footer; the pages are encoded here, a whole row group at a time, so
// that several groups can be encoded side by side with buffers that are reused.
//
// No value passes through that library's own writer. In v15 it is slower than a
// Python script, and has these faults, each of which is a test here:
//
//   - A fixed-size list that is not nullable becomes nulls, a null row fails, and
//     a list that is split restarts at row 0. Here levels are worked out for each
//     row group, with every level optional.
//   - The bounds of nullable unsigned columns are wrong.
//   - Dictionaries of floats are slow, and those of timestamps panic. So does
//     byte-stream-split, which is not written here because v15 cannot read it.
//   - Buffered writing holds every row group until the end.
//   - It has no durations, gives every timestamp a zone, and writes float16
//     wrongly on big-endian hosts.
//
// An [Encoder] turns columns into a row group, and a [File] appends it.
package pages

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/metadata"

	"github.com/dtio/dtio/internal/errkind"
)

const magic = "PAR1"

// A File is a Parquet file being written.
type File struct {
	w      io.Writer
	offset int64
	footer *metadata.FileMetaDataBuilder
}

// NewFile starts a file on w, whose row groups will be compressed with codec.
func NewFile(w io.Writer, schema *arrow.Schema, codec Codec) (*File, error) {
	columns, err := parquetSchema(schema)
	if err != nil {
		return nil, err
	}
	pairs, err := keyValues(withAstropyHeader(schema))
	if err != nil {
		return nil, err
	}
	props := parquet.NewWriterProperties(parquet.WithCompression(codec), parquet.WithCreatedBy(creator()))
	f := &File{w: w, footer: metadata.NewFileMetadataBuilder(columns, props, pairs)}
	return f, f.write([]byte(magic))
}

func (f *File) write(p []byte) error {
	n, err := f.w.Write(p)
	f.offset += int64(n)
	return err
}

// Append writes the row group that e holds, unless it has no rows.
func (f *File) Append(e *Encoder) error {
	if e.rows == 0 {
		return nil
	}
	group := f.footer.AppendRowGroup()
	var size int64
	for _, c := range e.chunks {
		if max(c.plainSize, c.end-c.start) > math.MaxInt32 { // a row group is only so large for a single row
			return errkind.Errorf(errkind.ErrUnsupported, "a cell of %d bytes is over the 2 GiB that a Parquet page holds", c.plainSize)
		}
		if err := c.describe(group.NextColumnChunk(), f.offset); err != nil {
			return err
		}
		size += c.plainSize
	}
	group.SetNumRows(e.rows)
	if err := group.Finish(size, 0); err != nil {
		return err
	}
	return f.write(e.out)
}

// Close writes the footer.
func (f *File) Close() error {
	footer, err := f.footer.Finish()
	if err != nil {
		return err
	}
	for _, group := range footer.RowGroups {
		group.Ordinal = nil // only encryption needs it, and it ends at 32,767
	}
	n, err := footer.WriteTo(f.w, nil)
	if err != nil {
		return err
	}
	return f.write(append(binary.LittleEndian.AppendUint32(nil, uint32(n)), magic...))
}

// A chunk describes one leaf column of a row group. Its offsets count from the
// start of the group.
type chunk struct {
	start, dataStart, end int64 // a dictionary page lies before dataStart
	plainSize             int64 // before compression, with the page headers
	slots                 int64 // values, nulls and empty lists
	dataPages             int32
	encoding              parquet.Encoding
	stats                 metadata.EncodedStatistics
}

func (c *chunk) describe(column *metadata.ColumnChunkMetaDataBuilder, base int64) error {
	info := metadata.ChunkMetaInfo{
		NumValues:        c.slots,
		IndexPageOffset:  -1,
		DataPageOffset:   base + c.dataStart,
		CompressedSize:   c.end - c.start,
		UncompressedSize: c.plainSize,
	}
	counts := metadata.EncodingStats{DataEncodingStats: map[parquet.Encoding]int32{c.encoding: c.dataPages}}
	if c.encoding == parquet.Encodings.RLEDict {
		info.DictPageOffset = base + c.start
		counts.DictEncodingStats = map[parquet.Encoding]int32{parquet.Encodings.Plain: 1}
	}
	column.SetStats(c.stats)
	if err := column.Finish(info, info.DictPageOffset > 0, false, counts, nil); err != nil {
		return err
	}
	// Finish lists the encoding that the file's properties name; ours varies by chunk.
	meta := column.Contents().MetaData
	meta.Encodings[0] = meta.EncodingStats[len(meta.EncodingStats)-1].Encoding
	return nil
}
