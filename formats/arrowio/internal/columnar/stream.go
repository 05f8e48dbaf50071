package columnar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/dtio/dtio/internal/model"
)

// A stream finds each record batch with the messages that it depends on.
type stream struct {
	r       *io.SectionReader
	schema  *io.SectionReader
	batches []streamBatch
	// dictionaries lists the dictionary messages in order.
	dictionaries []streamDictionary
}

type streamBatch struct {
	data         *io.SectionReader
	dictionaries int // how many came before it
}

type streamDictionary struct {
	data  *io.SectionReader
	id    int64
	delta bool
}

func (m message) section(r io.ReaderAt) *io.SectionReader {
	return io.NewSectionReader(r, m.start, m.end-m.start)
}

// openIPCStream requires the end-of-stream marker, which the format leaves
// optional: without it a stream cut between batches would pass for whole.
func openIPCStream(ctx context.Context, r *io.SectionReader) (*table, error) {
	schema, m, err := readSchema(r)
	if err != nil {
		return nil, err
	}
	s, index := stream{r: r, schema: m.section(r)}, ipcIndex{nulls: make(map[int]bool)}
	for m.kind != 0 && err == nil {
		if m.end == r.Size() {
			return nil, model.Errorf(model.ErrTruncated,
				"the stream lacks its end marker: it is truncated, or its writer was not closed")
		}
		if m, err = readMessage(r, m.end); m.kind == kindDictionary {
			s.dictionaries = append(s.dictionaries,
				streamDictionary{m.section(r), m.header.int64(dictionaryID), m.header.byte(dictionaryIsDelta) != 0})
		} else if m.kind != 0 {
			s.batches = append(s.batches, streamBatch{m.section(r), len(s.dictionaries)})
			err = cmp.Or(ctx.Err(), index.add(m))
		}
	}
	if err != nil {
		return nil, err
	}
	if next, _ := readAt(r, m.end, 4); string(next) == continuation { // anything else is padding
		return nil, model.Errorf(model.ErrUnsupported, "a second stream follows at byte %d: give each as a file of its own", m.end)
	}
	return index.table("stream", schema, s.record), nil
}

// readSchema reads the message that starts a stream.
func readSchema(r *io.SectionReader) (*arrow.Schema, message, error) {
	m, err := readMessage(r, 0)
	if err != nil {
		return nil, m, err
	}
	if m.kind != kindSchema {
		return nil, m, errors.New("its first message is no schema")
	}
	if err := checkSchema(m.header); err != nil {
		return nil, m, err
	}
	reader, err := ipc.NewReader(m.section(r))
	if err != nil {
		return nil, m, err
	}
	return reader.Schema(), m, nil
}

// record reads a stream of just the schema, the dictionaries in force and batch i.
func (s *stream) record(i int) (arrow.Record, error) {
	fresh := func(r *io.SectionReader) io.Reader { return io.NewSectionReader(r, 0, r.Size()) }
	var bases, deltas []io.Reader
	found := make(map[int64]bool)
	for _, d := range slices.Backward(s.dictionaries[:s.batches[i].dictionaries]) {
		switch {
		case found[d.id]:
		case d.delta:
			deltas = append(deltas, fresh(d.data))
		default:
			bases, found[d.id] = append(bases, fresh(d.data)), true
		}
	}
	slices.Reverse(bases)
	slices.Reverse(deltas)
	parts := slices.Concat([]io.Reader{fresh(s.schema)}, bases, deltas, []io.Reader{fresh(s.batches[i].data)})
	reader, err := ipc.NewReader(io.MultiReader(parts...), ipc.WithAllocator(allocatorFor(s.r.Size())))
	if err != nil {
		return nil, err
	}
	if !reader.Next() {
		return nil, fmt.Errorf("record batch %d: %w", i, cmp.Or(reader.Err(), io.ErrUnexpectedEOF))
	}
	return reader.Record(), nil
}
