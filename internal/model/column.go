package model

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/rawbytes"
)

// A Role is the part that a column plays in its table.
type Role uint8

// The roles, in the order in which their columns stand.
const (
	RoleDimension Role = iota // a dimension's coordinates, or else its indices
	RoleAuxiliary             // a variable that a coordinates attribute names
	RoleValue
)

// A Column gives an array's values for each row of a table.
type Column struct {
	Name  string // unique in the table
	Role  Role
	Type  *Type
	Attrs Attrs
	Units string
	// Array holds the values once each, with its dimensions in the table's order.
	Array *Array
	// Repeat, if it is not zero, says that row r holds the array's element
	// r / Repeat % Array.Len(). It is zero for values, and for a coordinate
	// whose dimensions are not neighbours in the table.
	Repeat int64

	rows []axis // the table's
	has  []bool // for each of rows, whether a coordinate varies along it; nil for values
}

func newColumn(name string, role Role, a *Array, rows []axis, has []bool) *Column {
	c := &Column{Name: name, Role: role, Type: a.cellType(), Attrs: a.Attrs(), Units: a.Units(), Array: a, rows: rows, has: has}
	if has == nil {
		return c
	}
	c.Repeat = 1
	inner, outer := true, false
	for i, x := range slices.Backward(rows) {
		switch {
		case x.n <= 1:
		case has[i] && outer:
			c.Repeat = 0
		case has[i]:
			inner = false
		case inner:
			c.Repeat *= x.n
		default:
			outer = true
		}
	}
	return c
}

// IsIndex reports whether the column holds the indices of a dimension.
func (c *Column) IsIndex() bool { return c.Array.index }

// Raw returns the column without its coding.
func (c *Column) Raw() *Column { return newColumn(c.Name, c.Role, c.Array.Raw(), c.rows, c.has) }

// Decode decodes native numbers of the column's stored type into dst.
func (c *Column) Decode(dst *Values, stored []byte) error {
	a := c.Array.compiled()
	if a.err != nil || a.v.Kind != Number {
		return a.wrap(Errorf(ErrUnsupported, "its values are not stored as numbers"))
	}
	size := a.v.Type.Size()
	copy(a.codec.buffer(dst, int64(len(stored))/size, size), stored)
	return a.wrap(a.codec.decode(dst))
}

// CodingAttrs are the CF attributes that describe stored numbers only.
var CodingAttrs = []string{
	"scale_factor", "add_offset", "_FillValue", "missing_value", "_Unsigned", "valid_min", "valid_max", "valid_range",
}

// DecodedAttrs returns Attrs without those that decoding has used up.
func (c *Column) DecodedAttrs() Attrs {
	if c.Array.raw || c.Array.v.Coding == nil {
		return c.Attrs
	}
	return c.Attrs.Without(CodingAttrs...)
}

// Read decodes n rows, from first on, into dst.
func (c *Column) Read(ctx context.Context, dst *Values, first, n int64) error {
	if c.isRepeated() {
		return c.readRepeated(ctx, dst, first, n, nil)
	}
	per := c.Array.perRecord()
	return c.Array.Read(ctx, dst, first*per, n*per)
}

// isRepeated reports whether some element of the array is in several rows.
func (c *Column) isRepeated() bool { return c.has != nil && c.Array.Len() != count(c.rows) }

// Release drops the mapped pages of n rows, from first on, from memory.
func (c *Column) Release(first, n int64) {
	if !c.isRepeated() {
		c.Array.Release(first*c.Array.perRecord(), n*c.Array.perRecord())
		return
	}
	var passed pages
	_ = boxes(c.rows, first, n, func(b box) error { // never fails
		c.pass(&passed, b)
		return nil
	})
	passed.release()
}

// pass notes the pages of a coordinate, unless it is so small that they are better kept.
func (c *Column) pass(passed *pages, b box) {
	if s := c.Array.compiled().stored.bytes; s.hi-s.lo > releaseBytes {
		first, n := c.elements(b)
		passed.add(c.Array, first, n)
	}
}

// elements returns the range of a coordinate that a box of rows holds.
func (c *Column) elements(b box) (first, n int64) {
	n = 1
	for i, side := range b.sides {
		if c.has[i] {
			first, n = first*c.rows[i].n+side.start, n*side.n
		}
	}
	return first, n
}

// readRepeated decodes each value of a coordinate once, and then repeats it.
func (c *Column) readRepeated(ctx context.Context, dst *Values, first, n int64, passed *pages) error {
	if rows := count(c.rows); first < 0 || n < 0 || n > rows-first {
		return c.Array.wrap(Errorf(ErrSelection, "%d rows from %d on are not among the table's %d", n, first, rows))
	}
	if dst.base == nil {
		dst.base = new(Values)
	}
	dst.reset(n)
	if c.Type.Kind == Text {
		dst.Offsets = append(dst.Offsets, 0)
	} else {
		dst.Data = sized(dst.Data, n*c.Type.Number.Size())
	}
	defer dst.countNulls()
	return boxes(c.rows, first, n, func(b box) error {
		from, elements := c.elements(b)
		if err := c.Array.Read(ctx, dst.base, from, elements); err != nil {
			return err
		}
		if passed != nil {
			c.pass(passed, b)
		}
		return c.Array.wrap(c.spread(dst, int(b.first-first), b))
	})
}

// spread fills a box of dst's rows, from row at on, with the values in dst.base.
func (c *Column) spread(dst *Values, at int, b box) error {
	base := dst.base
	if c.Type.Kind != Text {
		size := int(c.Type.Number.Size())
		repeat(dst.Data[at*size:][:int(b.n)*size], base.Data, b.sides, c.has)
		if base.Nulls == 0 {
			return nil
		}
	}
	// Strings and nulls follow the positions of the values, repeated likewise.
	dst.scratch = sized(dst.scratch, 4*(b.n+int64(base.Len)))
	positions := rawbytes.As[int32](dst.scratch)
	for i := range base.Len {
		positions[i] = int32(i)
	}
	repeat(dst.scratch[4*base.Len:], dst.scratch[:4*base.Len], b.sides, c.has)
	for row, i := range positions[base.Len:] {
		if base.IsNull(int(i)) {
			dst.setNull(at + row)
		}
		if c.Type.Kind == Text {
			dst.Data = append(dst.Data, base.Bytes(int(i))...)
			dst.Offsets = append(dst.Offsets, int32(len(dst.Data)))
		}
	}
	if c.Type.Kind == Text {
		return checkOffsets(int64(len(dst.Data)))
	}
	return nil
}

// repeat fills dst, which has the given sides, from src, which has only those
// that has marks.
func repeat(dst, src []byte, sides []run, has []bool) {
	if len(dst) == len(src) {
		copy(dst, src)
		return
	}
	n := int(sides[0].n)
	part := len(dst) / n
	if !has[0] {
		repeat(dst[:part], src, sides[1:], has[1:])
		fill(dst, part)
		return
	}
	for i, from := 0, len(src)/n; i < n; i++ {
		repeat(dst[i*part:][:part], src[i*from:][:from], sides[1:], has[1:])
	}
}
