package checkpoint

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/segment"
)

// A memory is the values that an item points at now.
type memory struct {
	columns  []*column
	elements int64
}

// A column is this rank's values of one NetCDF variable.
type column struct {
	name   string
	basic  *datatype.Type // as stored
	cell   []int64        // the shape of the values in one element
	values segment.Buffer
	narrow bool // the values are Go's int or uint of 32 bits, and stored in 64
}

// cellSize returns the stored bytes of one element.
func (c *column) cellSize() int64 { return product(c.cell) * c.basic.Size() }

// locate splits the memory of a variable into its columns.
func (item *Item) locate() (*memory, error) {
	b, element, err := item.checkedBuffer()
	if err != nil {
		return nil, err
	}
	fields, err := fieldsOf(b.Type)
	if err != nil {
		return nil, err
	}
	elementFields := fields
	if b.Type != element {
		elementFields, err = fieldsOf(element)
		if err != nil {
			return nil, err
		}
	}
	if !sameFields(fields, elementFields) {
		return nil, errkind.Errorf(ErrInvalid, "its memory type is not built from the type of its elements, %v", element)
	}
	m := &memory{}
	for i, f := range elementFields {
		c := &column{name: item.name + f.path, basic: f.basic, cell: f.cell, values: b}
		c.values.Type = fields[i].layout
		if item.goType != nil {
			c.cell = slices.Concat(f.outer, f.cell)
			c.widenGoInt(item.goType, f.offset)
		}
		m.columns = append(m.columns, c)
	}
	return m, m.count(fields)
}

// checkedBuffer returns the memory of a variable, and the type that it has
// without WithMemory.
func (item *Item) checkedBuffer() (b segment.Buffer, element *datatype.Type, err error) {
	if item.buffer == nil {
		return b, nil, errkind.Errorf(ErrInvalid, "it points at nothing")
	}
	b, err = item.buffer()
	if err != nil {
		return b, nil, errkind.Errorf(ErrInvalid, "%w", err)
	}
	element = b.Type
	if element == nil || b.Rep != datatype.Native {
		return b, nil, errkind.Errorf(ErrInvalid, "its buffer needs a type, and the native representation")
	}
	if item.memtype != nil {
		b.Type, b.Count = item.memtype, 1
	}
	if err := b.Check(); err != nil {
		return b, nil, errkind.Errorf(ErrInvalid, "%w", err)
	}
	return b, element, nil
}

// count sets the number of elements.
func (m *memory) count(fields []field) error {
	for i, c := range m.columns {
		if perElement := product(c.cell); perElement > 0 {
			values := c.values.Count * (c.values.Type.Size() / fields[i].basic.Size())
			if values%perElement != 0 {
				return errkind.Errorf(ErrInvalid, "its memory type picks %d values, which are no whole number of elements of %d", values, perElement)
			}
			m.elements = values / perElement
			return nil
		}
	}
	return errkind.Errorf(ErrInvalid, "its elements hold no values")
}

// widenGoInt makes the file the same as that of a 64-bit host.
func (c *column) widenGoInt(element reflect.Type, offset int64) {
	if strconv.IntSize == 64 {
		return
	}
	switch kindAt(element, uintptr(offset)) {
	case reflect.Int:
		c.basic, c.narrow = datatype.Int64, true
	case reflect.Uint, reflect.Uintptr:
		c.basic, c.narrow = datatype.Uint64, true
	}
}

// kindAt returns the kind of the value that starts at an offset in t.
func kindAt(t reflect.Type, offset uintptr) reflect.Kind {
	switch t.Kind() {
	case reflect.Array:
		return kindAt(t.Elem(), offset)
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Offset <= offset && offset < f.Offset+f.Type.Size() {
				return kindAt(f.Type, offset-f.Offset)
			}
		}
	}
	return t.Kind()
}

// staging returns room for the values of a narrow column, side by side: in 32
// bits, and in 64.
func (c *column) staging() (narrow, wide segment.Buffer) {
	n := c.values.Count * c.values.Type.Size() / 4
	narrow = segment.Buffer{Data: rawbytes.Of(make([]uint32, n)), Type: c.values.Type.Basic(), Count: n}
	wide = segment.Buffer{Data: rawbytes.Of(make([]uint64, n)), Type: c.basic, Count: n}
	return narrow, wide
}

func (c *column) extend(v uint32) uint64 {
	if c.basic == datatype.Int64 {
		return uint64(int32(v))
	}
	return uint64(v)
}

// source returns the values in their stored type.
func (c *column) source() (segment.Buffer, error) {
	if !c.narrow {
		return c.values, nil
	}
	narrow, wide := c.staging()
	err := segment.Copy(narrow, c.values)
	extended := rawbytes.As[uint64](wide.Data)
	for i, v := range rawbytes.As[uint32](narrow.Data) {
		extended[i] = c.extend(v)
	}
	return wide, err
}

// target returns room for the values in their stored type, and what must be
// done once they are there.
func (c *column) target() (b segment.Buffer, finish func() error) {
	if !c.narrow {
		return c.values, func() error { return nil }
	}
	narrow, wide := c.staging()
	return wide, func() error {
		cut := rawbytes.As[uint32](narrow.Data)
		for i, v := range rawbytes.As[uint64](wide.Data) {
			cut[i] = uint32(v)
			if c.extend(cut[i]) != v {
				return errkind.Errorf(ErrMismatch, "value %d of %q does not fit this machine's 32-bit int: load it as %v", i, c.name, c.basic)
			}
		}
		return segment.Copy(c.values, narrow)
	}
}

// String describes the column in a message, without the variable's own shape.
func (c *column) String() string {
	if len(c.cell) == 0 {
		return fmt.Sprintf("%s: %v", c.name, c.basic)
	}
	return fmt.Sprintf("%s: %v%v", c.name, c.basic, c.cell)
}
