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
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/records"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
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
	t, err := records.Rows((*model.Table)(table))
	if err != nil {
		return err
	}
	if err := t.Check(); err != nil {
		return err
	}
	cols := t.Values()
	elements, surveys, err := chooseElements(cols)
	if err != nil {
		return err
	}
	source := records.NewSource(t, cols, surveys)
	defer source.Close()
	if err := source.Survey(ctx, surveys); err != nil {
		return err
	}
	format, err := layOut(cols, elements)
	if err != nil {
		return err
	}
	root := &value.Type{Kind: value.Struct}
	for _, c := range cols {
		root.Fields = append(root.Fields, value.Field{Name: c.Name, Type: c.Type})
	}
	if len(cols) == 1 && !t.IsRecords() {
		root = cols[0].Type
	}
	header, err := encodeHeader((&describer{elements}).describe(root), slices.Concat(source.Shape(), root.Shape))
	if err != nil {
		return fmt.Errorf("%s: %w", t.Dataset().Header().Name, err)
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	return format.Write(ctx, w, source)
}

// layOut settles the surveyed elements, and returns the record that they make.
func layOut(cols []*model.Column, elements []*element) (records.Format, error) {
	fields := make([]records.Field, len(elements))
	for i, e := range elements {
		if e.leaf.Type.Kind == value.Text {
			e.finishText()
		}
		place, err := datatype.Contiguous(e.units, e.unit)
		if err != nil {
			return records.Format{}, err
		}
		fields[i] = records.Field{Leaf: e.leaf, Encode: e.encode, Place: place}
	}
	return records.Dense(cols, fields, datatype.LittleEndian)
}

// A describer takes the leaves' elements as it meets them, depth first.
type describer struct{ elements []*element }

// describe returns the dtype of one of t's values.
func (d *describer) describe(t *value.Type) string {
	if t.Kind != value.Struct {
		e := d.elements[0]
		d.elements = d.elements[1:]
		return "'" + e.descr() + "'"
	}
	var entries []string
	names := model.NameSet{}
	for i, member := range t.Fields {
		descr := d.describe(member.Type)
		if len(member.Type.Shape) > 0 {
			descr += ", " + formatShape(member.Type.Shape)
		}
		name := names.Claim(cmp.Or(member.Name, fmt.Sprintf("f%d", i)))
		entries = append(entries, "("+quote(name)+", "+descr+")")
	}
	return "[" + strings.Join(entries, ", ") + "]"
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
		return nil, errkind.Errorf(errkind.ErrUnsupported,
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
