package netcdf

import (
	"bufio"
	"context"
	"io"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/format/gridded"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
	"github.com/dtio/dtio/segment"
)

// batchBytes of values are read and written at a time.
const batchBytes = 2 << 20

// Write writes a table as a NetCDF file of the oldest version that holds it,
// with its dimensions, their chosen coordinates, and all attributes. A dropped
// dimension's coordinate becomes a scalar.
//
// Variables that follow the CF conventions keep their stored values and the
// attributes that decode them, and bring along the variables that their attributes
// name, such as bounds. Others are written decoded, with a _FillValue that no value
// equals where one is needed, which takes a pass over them first. Longitudes that
// were selected across the seam run on. A column of lists is a [formats.ErrValue].
func Write(ctx context.Context, w io.Writer, t *formats.Table) error {
	return WriteAll(ctx, w, []*formats.Table{t})
}

// WriteAll is [Write] for the tables of [formats.Dataset.SelectAll], whose
// dimensions differ. Coordinates that they share are written once.
func WriteAll(ctx context.Context, w io.Writer, tables []*formats.Table) error {
	if err := checked.NotNil("writer", w); err != nil {
		return err
	}
	sources := make([]*model.Table, len(tables))
	for i, t := range tables {
		sources[i] = (*model.Table)(t)
	}
	plan, err := gridded.NewPlan(ctx, classic, sources...)
	if err != nil {
		return err
	}
	defer plan.Scan.Close()
	source := sources[0].Dataset().Header()
	header, err := headerOf(plan, source.Format != "netcdf")
	if err != nil {
		return errkind.Errorf(errkind.ErrValue, "%s: NetCDF cannot hold it: %w", source.Name, err)
	}
	out := &writer{Writer: bufio.NewWriter(w), header: header, scan: plan.Scan}
	if _, err := out.Write(header.Encode()); err != nil {
		return err
	}
	var records []*output
	for i, v := range plan.Vars {
		o := &output{v, &header.Vars[i], i}
		if header.IsRecord(o.stored) {
			records = append(records, o)
		} else if err := out.writeSlab(ctx, o, 0, cdf.Pad(header.SlabSize(o.stored))); err != nil {
			return err
		}
	}
	if err := out.writeRecords(ctx, records); err != nil {
		return err
	}
	return out.Flush()
}

// An output is a variable of the plan, and its place in the file.
type output struct {
	*gridded.Var
	stored *cdf.Var
	column int // in the scan
}

// batch returns how many elements to read at a time.
func (o *output) batch() int64 {
	return min(o.Array.Batch(batchBytes), max(batchBytes/o.ElementSize(), 1))
}

// A writer writes the values of a file in their order.
type writer struct {
	*bufio.Writer
	header *cdf.Header
	scan   *model.Scan

	values  value.Values
	scratch gridded.Scratch
	buffer  []byte
}

// read returns n elements, from first on, as native values of the output's type.
func (w *writer) read(ctx context.Context, o *output, first, n int64) (segment.Buffer, error) {
	if err := w.scan.ReadElements(ctx, o.column, &w.values, first, n); err != nil {
		return segment.Buffer{}, err
	}
	return segment.Buffer{Data: o.Encode(&w.scratch, &w.values), Type: o.stored.Type.Basic(), Count: n * o.ElementSize() / o.Type.Size()}, nil
}

// perSlab returns how many elements o has in all, or in one record.
func (w *writer) perSlab(o *output) int64 { return w.header.SlabSize(o.stored) / o.ElementSize() }

// writeSlab writes a fixed variable, or one record of another, padded to size bytes.
func (w *writer) writeSlab(ctx context.Context, o *output, record, size int64) error {
	elements, batch := w.perSlab(o), o.batch()
	for at := int64(0); at < elements; at += batch {
		n := min(batch, elements-at)
		values, err := w.read(ctx, o, record*elements+at, n)
		if err != nil {
			return err
		}
		w.buffer = storage.Sized(w.buffer, n*o.ElementSize())
		if _, err := segment.Pack(w.buffer, values, 0, datatype.External32); err != nil {
			return err
		}
		if _, err := w.Write(w.buffer); err != nil {
			return err
		}
	}
	_, err := w.Write(make([]byte, size-w.header.SlabSize(o.stored)))
	return err
}

func (w *writer) writeRecords(ctx context.Context, outputs []*output) error {
	h := w.header
	if len(outputs) == 0 {
		return nil
	}
	batch := batchBytes / h.RecordSize
	for _, o := range outputs {
		batch = min(batch, o.batch()/w.perSlab(o))
	}
	for record := int64(0); record < h.Records; record += max(batch, 1) {
		if batch > 1 {
			if err := w.interleave(ctx, outputs, record, min(batch, h.Records-record)); err != nil {
				return err
			}
			continue
		}
		for _, o := range outputs {
			// A lone record variable is not padded, and then fills its record.
			if err := w.writeSlab(ctx, o, record, min(cdf.Pad(h.SlabSize(o.stored)), h.RecordSize)); err != nil {
				return err
			}
		}
	}
	return nil
}

// interleave writes n small records, with one copy for each variable.
func (w *writer) interleave(ctx context.Context, outputs []*output, first, n int64) error {
	w.buffer = storage.Sized(w.buffer, n*w.header.RecordSize)
	clear(w.buffer)
	for _, o := range outputs {
		values, err := w.read(ctx, o, first*w.perSlab(o), n*w.perSlab(o))
		if err != nil {
			return err
		}
		slabs, err := datatype.HVector(n, values.Count/n, w.header.RecordSize, values.Type)
		if err != nil {
			return err
		}
		origin := o.stored.Begin - outputs[0].stored.Begin
		if err := segment.Copy(segment.Buffer{Data: w.buffer, Origin: origin, Type: slabs, Count: 1, Rep: datatype.External32}, values); err != nil {
			return err
		}
	}
	_, err := w.Write(w.buffer)
	return err
}
