package arrowio

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/dtio/dtio/formats/arrowio/internal/pages"
	"github.com/dtio/dtio/formats/arrowio/internal/records"
	"github.com/dtio/dtio/formats/arrowio/internal/scan"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

type parquetSink struct {
	w     io.Writer
	codec string

	schema *arrow.Schema
	file   *pages.File
	pool   [scan.MaxWorkers]groupWorker
}

func (s *parquetSink) begin(p *scan.Plan, fields []value.Field) (err error) {
	// Parquet's coarsest timestamps count milliseconds.
	s.schema, err = records.Schema(fields, p.Table.Attrs(), time.Millisecond)
	if err != nil {
		return inFile(p, err)
	}
	codec := pages.Codecs[cmp.Or(s.codec, "zstd")]
	for i := range s.pool {
		s.pool[i].encoder, err = pages.NewEncoder(codec)
		if err != nil {
			return err
		}
	}
	s.file, err = pages.NewFile(s.w, s.schema, codec)
	return err
}

func (s *parquetSink) workers(p *scan.Plan) (int64, func(int) scan.Worker, error) {
	plan, err := planGroups(p, s.schema)
	if err != nil {
		return 0, nil, inFile(p, err)
	}
	return plan.rows, func(i int) scan.Worker {
		s.pool[i].sink, s.pool[i].plan = s, plan
		return &s.pool[i]
	}, nil
}

func (s *parquetSink) end() error {
	s.pool = [scan.MaxWorkers]groupWorker{} // the footer can use their memory
	return s.file.Close()
}

// A groupWorker makes a row group of each batch.
type groupWorker struct {
	sink    *parquetSink
	plan    *groupPlan
	batch   model.Batch
	extra   [2]value.Values // what the batch does not hold
	builder records.Builder
	encoder *pages.Encoder
}

func (w *groupWorker) Prepare(ctx context.Context, first, n int64) error {
	if err := w.plan.Scan.ReadBatch(ctx, &w.batch, first, n); err != nil {
		return err
	}
	w.encoder.Reset(w.batch.Rows, int(n*w.plan.rowBytes))
	if w.batch.Rows == 0 {
		return nil
	}
	for i, r := range w.plan.routes {
		if err := cmp.Or(ctx.Err(), w.addColumn(ctx, i, r, first)); err != nil {
			return err
		}
	}
	return nil
}

func (w *groupWorker) Emit() error { return w.sink.file.Append(w.encoder) }

func (w *groupWorker) addColumn(ctx context.Context, i int, r route, first int64) error {
	w.builder.Reset()
	switch {
	case r.column == nil:
		scan.FillText(&w.extra[0], w.plan.File, 1)
		return w.addCycle(i, 0, int64(w.batch.Rows))
	case r.cycles:
		return w.addCoordinate(ctx, i, r.column, first)
	case r.lookup != nil:
		w.encoder.AddStored(r.lookup, w.batch.Values[i].Data)
		return nil
	}
	return w.addValues(i, &w.batch.Values[i])
}

func (w *groupWorker) array(i int, v *value.Values, rows int) (arrow.ArrayData, error) {
	data, err := w.builder.Column(w.sink.schema.Field(i).Type, w.plan.Fields[i], v, rows)
	return data, inFile(w.plan.Plan, err)
}

func (w *groupWorker) addValues(i int, v *value.Values) error {
	data, err := w.array(i, v, w.batch.Rows)
	if err == nil {
		w.encoder.Add(data)
	}
	return err
}

// addCycle takes its entries from w.extra[0].
func (w *groupWorker) addCycle(i int, phase, repeat int64) error {
	entries, err := w.array(i, &w.extra[0], w.extra[0].Len)
	if err == nil {
		w.encoder.AddCycle(entries, phase, repeat)
	}
	return err
}

// addCoordinate reads only the coordinate's own values that the group passes
// through, in that order, and never spreads them over the rows unless one is null.
func (w *groupWorker) addCoordinate(ctx context.Context, i int, c *model.Column, first int64) error {
	rows, length := int64(w.batch.Rows), c.Array.Len()
	from := first / c.Repeat
	count := min((first+rows-1)/c.Repeat-from+1, length)
	head, tail := &w.extra[0], &w.extra[1]
	beforeEnd := min(count, length-from%length)
	if err := w.plan.Scan.ReadElements(ctx, i, head, from%length, beforeEnd); err != nil {
		return err
	}
	if count > beforeEnd {
		if err := w.plan.Scan.ReadElements(ctx, i, tail, 0, count-beforeEnd); err != nil {
			return err
		}
		head.Data = append(head.Data, tail.Data...)
		head.Len, head.Nulls = head.Len+tail.Len, head.Nulls+tail.Nulls
	}
	if head.Nulls == 0 {
		return w.addCycle(i, first%c.Repeat, c.Repeat)
	}
	if err := w.plan.Scan.ReadColumn(ctx, i, head, first, rows); err != nil {
		return err
	}
	return w.addValues(i, head)
}
