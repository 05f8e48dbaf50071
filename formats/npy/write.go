package npy

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/format/records"
	"github.com/dtio/dtio/internal/model"
)

// Write writes a table's values as a .npy file, little-endian and in C order.
// One variable makes a plain array. Several, or the columns of a table, make a
// structured one without padding. Coordinates and attributes are left out.
//
// A null becomes NaN in floats, NaT in times and the empty string in text. One
// among integers or bools is a [formats.ErrValue], and a variable-length list a
// [formats.ErrUnsupported]. After an error, w may hold a part of the file.
func Write(ctx context.Context, w io.Writer, table *formats.Table) error {
	if err := cmp.Or(checked.NotNil("writer", w), checked.NotNil("table", table)); err != nil {
		return err
	}
	t := (*model.Table)(table)
	if err := t.Check(); err != nil {
		return err
	}
	cols := t.Values()
	elements, err := chooseElements(ctx, cols, t.Rows())
	if err != nil {
		return err
	}
	b := builder{elements: elements}
	root := &model.Type{Kind: model.Struct}
	for _, c := range cols {
		root.Fields = append(root.Fields, model.Field{Name: c.Name, Type: c.Type})
	}
	if len(cols) == 1 && !t.IsRecords() {
		root = cols[0].Type
	}
	descr, format, err := b.build(root)
	if err != nil {
		return err
	}
	shape := slices.Concat(t.Shape(), root.Shape)
	header, err := encodeHeader(descr, shape)
	if err != nil {
		return fmt.Errorf("%s: %w", t.Dataset().Header().Name, err)
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	format.Rep = datatype.LittleEndian
	return format.Write(ctx, w, cols, t.Rows())
}

// builder hands out the leaves' elements as it meets them, depth first.
type builder struct{ elements []*element }

// build returns the dtype of one of t's values, and the layout of its cell.
func (b *builder) build(t *model.Type) (descr string, f records.Format, err error) {
	if t.Kind != model.Struct {
		e := b.elements[0]
		b.elements = b.elements[1:]
		place, err := datatype.Contiguous(e.units*t.Cell(), e.unit)
		if err != nil {
			return "", f, err
		}
		field := records.Field{Leaf: e.leaf, Encode: e.encode, Place: place}
		return "'" + e.descr() + "'", records.Format{Fields: []records.Field{field}, Width: place.Size()}, nil
	}
	var entries []string
	names := model.NameSet{}
	for i, member := range t.Fields {
		descr, inner, err := b.build(member.Type)
		if err != nil {
			return "", f, err
		}
		if len(member.Type.Shape) > 0 {
			descr += ", " + formatShape(member.Type.Shape)
		}
		name := names.Claim(cmp.Or(member.Name, fmt.Sprintf("f%d", i)))
		entries = append(entries, "("+quote(name)+", "+descr+")")
		for _, field := range inner.Fields {
			field.Offset += f.Width
			f.Fields = append(f.Fields, field)
		}
		f.Width += inner.Width
	}
	for i := 0; i < len(f.Fields) && err == nil; i++ {
		f.Fields[i].Place, err = datatype.HVector(t.Cell(), 1, f.Width, f.Fields[i].Place)
	}
	f.Width *= t.Cell()
	return "[" + strings.Join(entries, ", ") + "]", f, err
}

// quote writes a Python string in ASCII, which every version of the format
// holds. Python knows all of Go's escapes.
func quote(name string) string {
	quoted := strconv.QuoteToASCII(name)
	if strings.ContainsAny(name, `'"`) {
		return quoted
	}
	return "'" + quoted[1:len(quoted)-1] + "'"
}

func formatShape(shape []int64) string {
	lengths := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		lengths += ","
	}
	return "(" + lengths + ")"
}

// alignment is that of the values, as in numpy's own files.
const alignment = 64

// encodeHeader uses version 1, or 2 for a header too long for that.
func encodeHeader(descr string, shape []int64) ([]byte, error) {
	text := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }", descr, formatShape(shape))
	if len(shape) > maxDims || len(text)+alignment > maxHeaderBytes {
		return nil, model.Errorf(model.ErrUnsupported,
			"a .npy file may have %d dimensions and a header of %d bytes, but this needs %d and %d", maxDims, maxHeaderBytes, len(shape), len(text))
	}
	version, lengthBytes := byte(1), 2
	if len(text)+alignment > math.MaxUint16 {
		version, lengthBytes = 2, 4
	}
	header := append([]byte(magic), version, 0)
	text += strings.Repeat(" ", -(len(header)+lengthBytes+len(text)+1)&(alignment-1)) + "\n"
	header = binary.LittleEndian.AppendUint32(header, uint32(len(text)))[:len(header)+lengthBytes]
	return append(header, text...), nil
}
