package arrowio

import (
	"bufio"
	"context"
	"errors"
	"io"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/dtio/dtio/formats/arrowio/internal/records"
	"github.com/dtio/dtio/formats/arrowio/internal/scan"
	"github.com/dtio/dtio/internal/value"
)

// recordBytes is the size of an Arrow record.
const recordBytes = 4 << 20

type ipcSink struct {
	w      io.Writer
	format Format
	codec  string

	out    *forwardOnly
	schema *arrow.Schema
	writer interface {
		Write(arrow.Record) error
		Close() error
	}
	pool [scan.MaxWorkers]ipcWorker
}

func (s *ipcSink) begin(p *scan.Plan, fields []value.Field) (err error) {
	s.schema, err = records.Schema(fields, p.Table.Attrs(), time.Second)
	if err != nil {
		return inFile(p, err)
	}
	opts := []ipc.Option{ipc.WithSchema(s.schema)}
	switch s.codec {
	case "zstd":
		opts = append(opts, ipc.WithZstd())
	case "lz4":
		opts = append(opts, ipc.WithLZ4())
	}
	s.out = &forwardOnly{w: bufio.NewWriterSize(s.w, 64<<10)}
	if s.format == IPCStream {
		s.writer = ipc.NewWriter(s.out, opts...)
		return nil
	}
	s.writer, err = ipc.NewFileWriter(s.out, opts...)
	return err
}

func (s *ipcSink) workers(p *scan.Plan) (int64, func(int) scan.Worker, error) {
	p.Start(p.Columns)
	return p.BatchRows(recordBytes), func(i int) scan.Worker {
		s.pool[i].sink, s.pool[i].plan = s, p
		return &s.pool[i]
	}, nil
}

func (s *ipcSink) end() error { return s.flush(s.writer.Close()) }

// flush prefers the output's own error to Arrow's account of it.
func (s *ipcSink) flush(err error) error {
	if failure := s.out.w.Flush(); failure != nil {
		return failure
	}
	return err
}

// forwardOnly lets Arrow v15's file writer write to a pipe: it asks for a seekable
// output, but only ever seeks to learn its position.
type forwardOnly struct {
	w      *bufio.Writer
	offset int64
}

func (f *forwardOnly) Write(p []byte) (int, error) {
	n, err := f.w.Write(p)
	f.offset += int64(n)
	return n, err
}

func (f *forwardOnly) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return f.offset, nil
}

type ipcWorker struct {
	sink    *ipcSink
	plan    *scan.Plan
	batch   scan.Batch
	builder records.Builder
	record  arrow.Record
}

func (w *ipcWorker) Prepare(ctx context.Context, first, n int64) (err error) {
	if err := w.batch.Read(ctx, w.plan, first, n); err != nil {
		return err
	}
	w.record, err = w.builder.Record(w.sink.schema, w.plan.Fields, w.batch.Values, w.batch.Rows)
	return inFile(w.plan, err)
}

func (w *ipcWorker) Emit() error {
	if w.batch.Rows == 0 {
		return nil
	}
	return w.sink.flush(w.sink.writer.Write(w.record))
}
