package records

import (
	"context"
	"io"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
	"github.com/dtio/dtio/segment"
)

// An Encoder returns values as a format stores them, but in native byte order.
// first is the index of the first among all of the leaf's values. The result
// may share memory with v, and holds until the next call.
type Encoder func(v *value.Values, first int64) ([]byte, error)

// AsDecoded is the Encoder of values that are stored as they are.
func AsDecoded(v *value.Values, _ int64) ([]byte, error) { return v.Data, nil }

// A Field is a leaf's place in a record.
type Field struct {
	*Leaf
	Encode Encoder
	Offset int64
	// Place lays out, from Offset on, what Encode makes of one row. Its elements
	// have one basic type.
	Place *datatype.Type
}

// A Format is a record that its fields fill without gaps.
type Format struct {
	Fields []Field
	Width  int64
	Rep    datatype.Rep
}

// Dense returns the format whose records hold the columns side by side, without
// padding. It takes a field for each of their [Leaves], with the Place of one value.
func Dense(cols []*model.Column, fields []Field, rep datatype.Rep) (Format, error) {
	row := &value.Type{Kind: value.Struct}
	for _, c := range cols {
		row.Fields = append(row.Fields, value.Field{Type: c.Type})
	}
	fields = slices.Clone(fields)
	_, width, err := layOut(row, fields)
	return Format{fields, width, rep}, err
}

// layOut places a cell of type t, whose leaves are the first of fields. It
// returns how many those are, and the bytes of the cell.
func layOut(t *value.Type, fields []Field) (leaves int, width int64, err error) {
	if t.Kind != value.Struct {
		fields[0].Place, err = datatype.Contiguous(t.Cell(), fields[0].Place)
		if err != nil {
			return 0, 0, err
		}
		return 1, fields[0].Place.Size(), nil
	}
	for _, member := range t.Fields {
		n, size, err := layOut(member.Type, fields[leaves:])
		if err != nil {
			return 0, 0, err
		}
		for i := range n {
			fields[leaves+i].Offset += width
		}
		leaves, width = leaves+n, width+size
	}
	for i := 0; i < leaves && err == nil; i++ {
		fields[i].Place, err = datatype.HVector(t.Cell(), 1, width, fields[i].Place)
	}
	return leaves, width * t.Cell(), err
}

// Write writes a record for each row of the columns that the fields come from.
func (f Format) Write(ctx context.Context, w io.Writer, source *Source) error {
	fields := slices.DeleteFunc(slices.Clone(f.Fields), func(field Field) bool { return field.Place.Size() == 0 })
	if len(fields) == 0 {
		return nil
	}
	for i := range fields {
		var err error
		if fields[i].Place, err = datatype.Resized(fields[i].Place, 0, f.Width); err != nil {
			return err
		}
	}
	var buffer []byte
	// Records can be much wider than the values: one long string pads all the others.
	step := min(source.BatchRows(batchBytes), max(2*batchBytes/f.Width, 1))
	return source.each(ctx, step, func(first, n int64, batch []value.Values) error {
		buffer = slices.Grow(buffer[:0], int(n*f.Width))[:n*f.Width]
		for _, field := range fields {
			if err := field.put(buffer, batch, first, n, f.Rep); err != nil {
				return err
			}
		}
		_, err := w.Write(buffer)
		return err
	})
}

func (f Field) put(records []byte, batch []value.Values, first, n int64, rep datatype.Rep) error {
	v := f.In(batch)
	data, err := f.Encode(v, first*f.PerRow())
	if err != nil {
		return err
	}
	return segment.Copy(
		segment.Buffer{Data: records, Origin: f.Offset, Type: f.Place, Count: n, Rep: rep},
		segment.Buffer{Data: data, Type: f.Place.Basic(), Count: n * f.Place.Elements()})
}

// Map returns an Encoder that makes width zeroed elements of each value, and
// lets put fill them from value i.
func Map[T any](width int64, put func(dst []T, v *value.Values, i int) error) Encoder {
	var out []T
	return func(v *value.Values, _ int64) ([]byte, error) {
		size := int(width)
		out = slices.Grow(out[:0], v.Len*size)[:v.Len*size]
		clear(out)
		for i := range v.Len {
			if err := put(out[i*size:][:size], v, i); err != nil {
				return nil, err
			}
		}
		return rawbytes.Of(out), nil
	}
}
