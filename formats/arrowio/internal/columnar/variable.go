package columnar

import (
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// Header describes the table as one variable, "data", with a field for each column.
func (t *Table) Header() (model.Header, error) {
	c, err := newCutter(t)
	if err != nil {
		return model.Header{}, err
	}
	data := &model.Variable{Name: "data", Kind: value.Struct, Dims: []model.Dim{{Name: "row", Len: c.rows()}}}
	data.Fields = describer{t, c}.fields(t.Fields, new(Column))
	return model.Header{Format: t.Format, Detail: t.Detail, Attrs: t.Attrs, Vars: []*model.Variable{data}}, nil
}

// A describer makes variables of a table's fields.
type describer struct {
	table  *Table
	cutter *cutter
}

func (d describer) fields(fields []*Field, parent *Column) []*model.Variable {
	vars := make([]*model.Variable, len(fields))
	for i, f := range fields {
		vars[i] = &model.Variable{Name: value.UTF8([]byte(f.Name)), Attrs: f.Attrs}
		vars[i].Refusal = d.field(vars[i], parent.enter(f))
	}
	return vars
}

// field completes v from the last field of c, or returns why it cannot be read.
func (d describer) field(v *model.Variable, c *Column) error {
	whole := c.Leaf()
	for c.Leaf().Kind == FixedList {
		v.Dims = append(v.Dims, model.Dim{Len: c.Leaf().Len})
		c.Dims = append(slices.Clip(c.Dims), c.Leaf().Len)
		c = c.enter(c.Leaf().Children[0])
	}
	var ok bool
	c.Cell, ok = checked.Product(c.Dims...)
	if !ok || c.Cell > MaxDecoded {
		return ErrTooLarge
	}
	if leaf := c.Leaf(); leaf.Kind == Struct && len(leaf.Children) > 0 && leaf.complexType() == nil {
		v.Kind, v.Fields = value.Struct, d.fields(leaf.Children, c)
		if reader := d.table.Reader(c); reader.HasNulls(0) {
			return d.attach(v, c, reader)
		}
		return nil
	}
	for c.Leaf().Kind == List || c.Leaf().Kind == FixedList {
		c = c.enter(c.Leaf().Children[0])
		c.Lists++
	}
	reader := d.reader(c)
	if reader == nil {
		v.Detail = whole.typeName()
		return errkind.Errorf(errkind.ErrUnsupported,
			"its type %s cannot be read: select the other columns, or cast it to numbers or strings first", v.Detail)
	}
	describeValues(v, c, reader)
	return d.attach(v, c, reader)
}

// reader returns nil if the leaf's values cannot be read. It makes the leaf of a
// column of complex numbers a Number.
func (d describer) reader(c *Column) Reader {
	leaf := c.Leaf()
	switch {
	case leaf.complexType() != nil:
		reader := newComplexReader(d.table, c)
		c.Path = slices.Clone(c.Path)
		c.Path[len(c.Path)-1] = &Field{Kind: Number, Number: leaf.complexType()}
		return reader
	case leaf.Kind == Unreadable, leaf.Kind == Struct:
		return nil
	}
	return d.table.Reader(c)
}

// describeValues gives v, and the items under it, their types.
func describeValues(v *model.Variable, c *Column, reader Reader) {
	leaf := c.Leaf()
	if leaf.Coding != nil {
		// They tell how some earlier file counted time, not how this one does.
		v.Attrs = v.Attrs.Without("units", "calendar")
	}
	for level := range c.Lists {
		v.NullItems = reader.HasNulls(level + 1)
		v = listOf(v)
	}
	switch {
	case leaf.Kind == Text:
		v = listOf(v)
		v.Kind, v.Type, v.InnerNULs = value.Text, datatype.Char, true
	case c.HasArrays():
		listOf(v).Type = datatype.Uint8
	case leaf.Kind == FixedBytes:
		v.Type, v.Dims = datatype.Uint8, append(v.Dims, model.Dim{Len: leaf.Len})
	default:
		v.Type, v.Coding, v.Untyped = leaf.Number, leaf.Coding, leaf.Kind == Null
	}
}

// listOf makes v a list, and returns its item.
func listOf(v *model.Variable) *model.Variable {
	v.Kind, v.Type, v.Item = value.List, datatype.Int64, new(model.Variable)
	return v.Item
}

// attach gives v the chunks of a column.
func (d describer) attach(v *model.Variable, c *Column, reader Reader) error {
	size := int64(c.ElementSize(0))
	var itemBytes int64
	if c.Lists > 0 || c.HasArrays() {
		itemBytes = min(max(reader.ItemBytes(), 1), MaxDecoded)
	}
	cuts, err := d.cutter.cut(c.Cell*max(size, 1), itemBytes)
	if err != nil {
		return err
	}
	column := &chunks{column: c, reader: reader, cutter: d.cutter, cuts: cuts, spread: 1}
	for level := range c.Lists + 1 {
		column.nullable = append(column.nullable, reader.HasNulls(level))
	}
	cell := c.Dims
	if c.Leaf().Kind == FixedBytes && c.Lists == 0 {
		cell, column.spread, size = append(slices.Clip(cell), size), int(size), 1
	}
	array := &storage.Chunked{
		Chunks: column, File: d.table.File, Size: size, Nullable: column.nullable[0], Clipped: true,
		Shape: append([]int64{d.cutter.rows()}, cell...),
		Grid:  append(grid.Grid{cuts}, grid.Regular(cell...)...),
	}
	if itemBytes > 0 {
		array.ItemBytes = max(itemBytes/max(c.Cell, 1), 1)
	}
	v.Storage = array
	return nil
}
