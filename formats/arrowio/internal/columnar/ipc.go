package columnar

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/dtio/dtio/internal/model"
)

const (
	ipcMagic     = "ARROW1"
	continuation = "\xff\xff\xff\xff" // starts every message
)

// A message is a header and the body after it.
type message struct {
	start, end int64
	kind       byte // 0 at the end of a stream
	header     fbTable
}

func readMessage(r *io.SectionReader, start int64) (message, error) {
	prefix, err := readAt(r, start, 8)
	if err != nil {
		return message{}, err
	}
	if string(prefix[:4]) != continuation {
		return message{}, fmt.Errorf("no message starts at byte %d", start)
	}
	n := int64(binary.LittleEndian.Uint32(prefix[4:]))
	if n == 0 {
		return message{start: start, end: start + 8}, nil
	}
	data, err := readAt(r, start+8, n)
	if err != nil {
		return message{}, err
	}
	root := fbRoot(data)
	body := root.int64(messageBodyLength)
	m := message{start, start + 8 + n + body, root.byte(messageKind), root.table(messageHeader)}
	if body < 0 || m.end < 0 || m.kind == 0 {
		return message{}, fmt.Errorf("the message at byte %d is of kind %d and claims %d bytes", start, m.kind, body)
	}
	if m.end > r.Size() {
		return message{}, truncated(m.end, r.Size())
	}
	return m, nil
}

// An ipcIndex is what the headers of the record batches tell.
type ipcIndex struct {
	rows  []int64
	nulls map[int]bool // the nodes that have any
	bytes int64
}

func (x *ipcIndex) add(m message) error {
	if m.kind != kindBatch {
		return fmt.Errorf("the message at byte %d is no record batch", m.start)
	}
	const nodeSize, nullCountOffset = 16, 8
	for node, nulls := range m.header.int64s(batchNodes, nodeSize, nullCountOffset) {
		if nulls != 0 {
			x.nulls[node] = true
		}
	}
	x.rows, x.bytes = append(x.rows, m.header.int64(batchLength)), x.bytes+m.end-m.start
	return nil
}

func (x *ipcIndex) table(kind string, schema *arrow.Schema, record func(int) (arrow.Record, error)) *table {
	return &table{
		format: "arrow", detail: fmt.Sprintf("IPC %s, record batches: %d", kind, len(x.rows)),
		schema: schema, rows: x.rows,
		hasNulls: func(l *leaf) bool {
			return slices.ContainsFunc(l.nodes, func(node int) bool { return x.nulls[node] })
		},
		itemBytes: func(*leaf) int64 { return x.bytes / int64(schema.NumFields()) },
		group: func(i int) (func(*leaf) (*chunk, error), error) {
			batch, err := record(i)
			return func(l *leaf) (*chunk, error) { return flatten(batch, l) }, err
		},
	}
}

func openIPCFile(ctx context.Context, r *io.SectionReader) (*table, error) {
	data, err := readFooter(r, ipcMagic)
	if err != nil {
		return nil, err
	}
	footer := fbRoot(data)
	if err := checkSchema(footer.table(footerSchema)); err != nil {
		return nil, err
	}
	index := ipcIndex{nulls: make(map[int]bool)}
	const blockSize = 24
	for _, start := range footer.int64s(footerBatches, blockSize, 0) {
		m, err := readMessage(r, start)
		if err == nil {
			err = cmp.Or(ctx.Err(), index.add(m))
		}
		if err != nil {
			return nil, err
		}
	}
	file, err := ipc.NewFileReader(r, ipc.WithAllocator(allocatorFor(r.Size())))
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex // reading joins the file's dictionaries with their deltas
	return index.table("file", file.Schema(), func(i int) (arrow.Record, error) {
		mu.Lock()
		defer mu.Unlock()
		return file.RecordAt(i)
	}), nil
}

// readFooter returns the bytes that end a file before their length and its magic.
func readFooter(r *io.SectionReader, magic string) ([]byte, error) {
	end := r.Size() - int64(4+len(magic))
	tail, err := readAt(r, max(end, 0), r.Size()-max(end, 0))
	if err != nil {
		return nil, err
	}
	if end < int64(len(magic)) || string(tail[4:]) != magic {
		return nil, model.Errorf(model.ErrTruncated, "it ends at byte %d without its footer: it is truncated, or still being written", r.Size())
	}
	n := int64(binary.LittleEndian.Uint32(tail))
	return readAt(r, end-n, n)
}
