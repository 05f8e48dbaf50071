package model

import (
	"context"
	"io"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

// binBatchBytes of values are read and written at a time.
const binBatchBytes = 2 << 20

// WriteBin writes a table's values, and no coordinates, in C order. Several
// columns make records without padding. Text keeps its stored width and
// encoding. A null is a NaN or NaT, and an error in a type that has neither.
func WriteBin(ctx context.Context, w io.Writer, t *Table, rep datatype.Rep) error {
	cols := t.Values()
	parts := make([]*binPart, len(cols))
	var size int64
	for i, c := range cols {
		if err := c.Array.Check(); err != nil {
			return err
		}
		var err error
		if parts[i], err = newBinPart(c.Array, size); err != nil {
			return err
		}
		size += parts[i].size * c.Array.perRecord()
	}
	if size == 0 {
		return nil
	}
	var out []byte
	values := make([]Values, len(cols))
	for first, batch := int64(0), BatchRows(cols, binBatchBytes); first < t.Rows(); first += batch {
		n := min(batch, t.Rows()-first)
		if err := ReadColumns(ctx, cols, values, first, n); err != nil {
			return err
		}
		out = sized(out, n*size)
		for i, p := range parts {
			if err := p.put(out, []stride{{n: n, memory: size}}, 0, &values[i], first, rep); err != nil {
				return err
			}
		}
		if _, err := w.Write(out); err != nil {
			return err
		}
	}
	return nil
}

// A binPart is a column's or a field's place in an output record.
type binPart struct {
	array  *Array
	offset int64 // in its parent's record
	size   int64 // of one element
	unit   *datatype.Type
	fields []*binPart
}

func newBinPart(a *Array, offset int64) (*binPart, error) {
	p := &binPart{array: a, offset: offset}
	switch t := a.Type(); {
	case a.v.Kind == List:
		return nil, a.Fail(ErrValue, "bare values cannot show lengths that vary; Parquet and Arrow can")
	case t.Kind == Text:
		p.unit, p.size = a.v.Type, a.stored.size
	case t.Kind != Struct:
		p.unit, p.size = t.Number, t.Number.Size()*t.Cell()
	}
	for _, f := range a.fields {
		field, err := newBinPart(f, p.size)
		if err != nil {
			return nil, err
		}
		p.fields = append(p.fields, field)
		p.size += field.size * f.perRecord()
	}
	return p, nil
}

// put scatters v, which starts at row first, into the records that levels describe.
func (p *binPart) put(out []byte, levels []stride, origin int64, v *Values, first int64, rep datatype.Rep) error {
	a, t := p.array, p.array.typ
	if v.Nulls > 0 && t.Kind != Time && t.Kind != Duration && (t.Number == nil || isInteger(t.Number) || t.Number == datatype.Bool) {
		return a.Fail(ErrValue, "some values from row %d on are missing, which bare values of type %v cannot show; "+
			"--raw writes the stored numbers, fill values included", first, t)
	}
	origin += p.offset
	levels = append(levels[:len(levels):len(levels)], stride{n: a.perRecord(), memory: p.size})
	for i, f := range p.fields {
		if err := f.put(out, levels, origin, &v.Children[i], first, rep); err != nil {
			return err
		}
	}
	if p.unit == nil || v.Len == 0 || p.size == 0 {
		return nil
	}
	layout, err := datatype.Contiguous(p.size/p.unit.Size(), p.unit)
	for i := len(levels) - 1; i >= 0 && err == nil; i-- {
		layout, err = datatype.HVector(levels[i].n, 1, levels[i].memory, layout)
	}
	if err != nil {
		return err
	}
	data := v.Data
	if t.Kind == Text {
		data = v.stored
	}
	return segment.Copy(segment.Buffer{Data: out, Origin: origin, Type: layout, Count: 1, Rep: rep},
		segment.Buffer{Data: data, Type: p.unit, Count: int64(len(data)) / p.unit.Size()})
}
