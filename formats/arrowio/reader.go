package arrowio

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/arrowio/internal/records"
	"github.com/dtio/dtio/formats/arrowio/internal/scan"
)

// NewRecordReader returns the rows of t as Arrow records of a few megabytes,
// each read when Next asks for it. The table's dataset must stay open until
// then, and ctx governs every read. Check Err once Next has returned false.
// Release frees the buffers and temporary files of a reader that is left earlier.
//
// A record has memory of its own, which the garbage collector frees: it stays
// valid after the next one is read and after the dataset is closed. The options
// about compression and CSV have no effect here.
func NewRecordReader(ctx context.Context, t *formats.Table, opts ...Option) (array.RecordReader, error) {
	c := newConfig(opts)
	plan, err := c.plan(t)
	if err != nil {
		return nil, err
	}
	schema, err := records.Schema(plan.Fields, plan.Table.Attrs(), time.Second)
	if err != nil {
		return nil, inFile(plan, err)
	}
	r := &recordReader{ctx: ctx, plan: plan, schema: schema, progress: c.progress}
	r.references.Store(1)
	return r, nil
}

type recordReader struct {
	ctx      context.Context // Next has no parameter for it
	plan     *scan.Plan
	schema   *arrow.Schema
	progress func(done, total int64)
	done     int64
	record   arrow.Record
	err      error

	references atomic.Int64
}

func (r *recordReader) Retain() { r.references.Add(1) }

// Release frees the scan of a reader that is left before its end.
func (r *recordReader) Release() {
	if r.references.Add(-1) == 0 {
		r.plan.Close()
	}
}

func (r *recordReader) Schema() *arrow.Schema { return r.schema }
func (r *recordReader) Record() arrow.Record  { return r.record }
func (r *recordReader) Err() error            { return r.err }

func (r *recordReader) Next() bool {
	r.record = nil
	for total := r.plan.Table.Rows(); r.record == nil && r.err == nil && r.done < total; {
		n := min(r.plan.BatchRows(recordBytes), total-r.done)
		r.record, r.err = r.read(n)
		if r.err == nil {
			r.done += n
			r.progress(r.done, total)
		}
	}
	if r.record == nil {
		r.plan.Close()
	}
	return r.record != nil
}

// read returns the next n rows, or nil if all are dropped.
func (r *recordReader) read(n int64) (arrow.Record, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	if r.plan.Scan == nil {
		r.plan.Start(r.plan.Columns)
	}
	var batch scan.Batch
	if err := batch.Read(r.ctx, r.plan, r.done, n); err != nil || batch.Rows == 0 {
		return nil, err
	}
	record, err := new(records.Builder).Record(r.schema, r.plan.Fields, batch.Values, batch.Rows)
	return record, inFile(r.plan, err)
}
