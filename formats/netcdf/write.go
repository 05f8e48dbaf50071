package netcdf

import (
	"bufio"
	"context"
	"io"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/segment"
)

// batchBytes of values are read and written at a time.
const batchBytes = 2 << 20

// Write writes a table as a NetCDF file of the oldest version that holds it,
// with its dimensions, their chosen coordinates, and all attributes. A dropped
// dimension's coordinate becomes a scalar.
//
// Variables from a NetCDF file keep their stored values and the attributes that
// decode them, and bring their bounds and grid mappings. Others are written
// decoded, with a _FillValue that no value equals where one is needed, which
// takes a pass over them first. A column of lists is a [formats.ErrValue].
func Write(ctx context.Context, w io.Writer, t *formats.Table) error {
	p, err := newPlan((*model.Table)(t))
	if err != nil {
		return err
	}
	scan := p.startScan()
	defer scan.Close()
	if err := p.settle(ctx); err != nil {
		return err
	}
	out := &writer{Writer: bufio.NewWriter(w), header: &p.header}
	if _, err := out.Write(p.header.Encode()); err != nil {
		return err
	}
	var records []*output
	for _, o := range p.outputs {
		if p.header.IsRecord(o.stored) {
			records = append(records, o)
		} else if err := out.writeSlab(ctx, o, 0, cdf.Pad(p.header.SlabSize(o.stored))); err != nil {
			return err
		}
	}
	if err := out.writeRecords(ctx, records); err != nil {
		return err
	}
	return out.Flush()
}

// A writer writes the values of a file in their order.
type writer struct {
	*bufio.Writer
	header *cdf.Header
	buffer []byte
	scratch
}

// perSlab returns how many elements o has in all, or in one record.
func (w *writer) perSlab(o *output) int64 { return w.header.SlabSize(o.stored) / o.elementSize() }

// writeSlab writes a fixed variable, or one record of another, padded to size bytes.
func (w *writer) writeSlab(ctx context.Context, o *output, record, size int64) error {
	elements, batch := w.perSlab(o), o.batch()
	for at := int64(0); at < elements; at += batch {
		n := min(batch, elements-at)
		values, err := o.read(ctx, &w.scratch, record*elements+at, n)
		if err != nil {
			return err
		}
		w.buffer = storage.Sized(w.buffer, n*o.elementSize())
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
		values, err := o.read(ctx, &w.scratch, first*w.perSlab(o), n*w.perSlab(o))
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
