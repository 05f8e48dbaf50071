// Package ipcread reads Arrow IPC files and streams.
//
// It uses nothing of Arrow v15, whose reader has these faults. It reads and
// decompresses all the columns of a batch to give one. It misplaces the buffers of
// string views, which polars writes for all text. It trusts the sizes and the
// nesting in a header, and so can run out of memory or stack.
package ipcread

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
)

// A file starts with Magic. Every message, and so a stream, starts with Continuation.
const (
	Magic        = "ARROW1"
	Continuation = "\xff\xff\xff\xff"
)

// The fields of the table Footer in File.fbs.
const footerVersion, footerSchema, footerDictionaries, footerBatches = 0, 1, 2, 3

// A file is the index of a file or a stream.
type file struct {
	columnar.File
	*schema
	batches []*batch
	// dictionaries has the versions of each, by its id and in order.
	dictionaries map[int64][]*dictionary
	// largest is the number of the batch with the largest body, and decodedSizes
	// has the sizes of some of its compressed buffers, by their offsets.
	largest      int
	decodedSizes map[int64]int64
}

// OpenFile reads the headers of a file in the random-access format.
func OpenFile(ctx context.Context, in columnar.File) (*columnar.Table, error) {
	data, err := in.Footer(Magic)
	if err != nil {
		return nil, err
	}
	footer := fbRoot(data)
	s, err := parseSchema(footer.table(footerSchema), footer.int16(footerVersion, 0))
	if err != nil {
		return nil, err
	}
	f := &file{File: in, schema: s, dictionaries: make(map[int64][]*dictionary)}
	headers, err := f.readHeaders(ctx, footer)
	if err != nil {
		return nil, err
	}
	for _, header := range headers {
		if err := f.addBlock(header); err != nil {
			return nil, err
		}
	}
	return f.table("file"), f.sample(ctx)
}

// readHeaders reads those of the dictionaries and then of the batches, all at once.
func (f *file) readHeaders(ctx context.Context, footer fbTable) (headers []blob.Range, err error) {
	const blockSize = 24 // an offset, a header's length in 32 bits, and a body's
	var total int64
	for _, field := range []int{footerDictionaries, footerBatches} {
		for blocks := footer.structs(field, blockSize); len(blocks) > 0; blocks = blocks[blockSize:] {
			start, size := int64At(blocks, 0), int64(binary.LittleEndian.Uint32(blocks[8:]))
			if err := f.CheckHeader(start, size); err != nil {
				return nil, err
			}
			total += size
			if total > f.Size {
				return nil, errors.New("its footer lists more batches than it has room for")
			}
			headers = append(headers, blob.Range{Offset: start, Data: make([]byte, size)})
		}
	}
	return headers, f.Read(ctx, headers...)
}

func (f *file) addBlock(header blob.Range) error {
	n, err := headerLength(header.Data, header.Offset)
	if err != nil {
		return err
	}
	if n > int64(len(header.Data)-prefixSize) {
		return fmt.Errorf("the header at byte %d is longer than the footer says", header.Offset)
	}
	m, err := parseMessage(f.File, header.Offset, header.Data[prefixSize:][:n])
	if err != nil {
		return err
	}
	return f.add(m)
}

// OpenStream reads the headers of a stream. It requires the end marker, which the
// format leaves optional: without it a stream cut between batches would pass for whole.
func OpenStream(ctx context.Context, in columnar.File) (*columnar.Table, error) {
	s, m, err := readSchema(in)
	if err != nil {
		return nil, err
	}
	f := &file{File: in, schema: s, dictionaries: make(map[int64][]*dictionary)}
	for m.kind != kindEnd {
		if m.end == in.Size {
			return nil, errkind.Errorf(errkind.ErrTruncated, "the stream lacks its end marker: it is truncated, or its writer was not closed")
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m, err = readMessage(in, m.end)
		if err == nil && m.kind != kindEnd {
			err = f.add(m)
		}
		if err != nil {
			return nil, err
		}
	}
	if next, _ := in.Header(m.end, 4); string(next) == Continuation { // anything else is padding
		return nil, errkind.Errorf(errkind.ErrUnsupported, "a second stream follows at byte %d: give each as a file of its own", m.end)
	}
	return f.table("stream"), f.sample(ctx)
}

// readSchema reads the message that starts a stream.
func readSchema(in columnar.File) (*schema, message, error) {
	m, err := readMessage(in, 0)
	if err != nil {
		return nil, m, err
	}
	if m.kind != kindSchema {
		return nil, m, errors.New("its first message is no schema")
	}
	s, err := parseSchema(m.header, m.version)
	return s, m, err
}

func (f *file) add(m message) error {
	switch m.kind {
	case kindDictionary:
		return f.addDictionary(m)
	case kindBatch:
		b, err := newBatch(m, m.header)
		f.batches = append(f.batches, b)
		return err
	}
	return fmt.Errorf("the message at byte %d is no record batch", m.start)
}

func (f *file) table(kind string) *columnar.Table {
	t := &columnar.Table{
		Format: "arrow", Detail: fmt.Sprintf("IPC %s, record batches: %d", kind, len(f.batches)),
		Attrs: f.attrs, Fields: f.fields, File: f.Reader,
		Reader: func(c *columnar.Column) columnar.Reader { return &reader{file: f, column: c} },
	}
	for _, b := range f.batches {
		t.Rows = append(t.Rows, b.rows)
	}
	return t
}
