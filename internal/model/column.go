package model

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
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
	Type  *value.Type
	Attrs value.Attrs
	Units string
	// Array holds the values once each, with its dimensions in the table's order.
	Array *Array
	// Repeat, if it is not zero, says that row r holds the array's element
	// r / Repeat % Array.Len(). It is zero for values, and for a coordinate
	// whose dimensions are not neighbours in the table.
	Repeat int64

	rows grid.Region // the table's
	per  int64       // elements in a row, unless the column is repeated
	has  []bool      // for each of rows, whether a coordinate varies along it; nil for values
}

func newColumn(name string, role Role, a *Array, rows grid.Region, has []bool) *Column {
	c := &Column{Name: name, Role: role, Type: a.cellType(), Attrs: a.Attrs(), Units: a.Units(), Array: a, rows: rows, per: a.perRecord(), has: has}
	if has == nil {
		return c
	}
	c.Repeat = 1
	inner, outer := true, false
	for i, x := range slices.Backward(rows) {
		switch {
		case x.N <= 1:
		case has[i] && outer:
			c.Repeat = 0
		case has[i]:
			inner = false
		case inner:
			c.Repeat *= x.N
		default:
			outer = true
		}
	}
	return c
}

// AsColumn returns a column with a row for each of the array's elements.
func (a *Array) AsColumn() *Column {
	c := newColumn(a.Name(), RoleValue, a, regionOf(a.axes), nil)
	c.Type, c.per = a.Type(), 1
	return c
}

// Rows returns the number of rows.
func (c *Column) Rows() int64 { return c.rows.Len() }

// IsIndex reports whether the column holds the indices of a dimension.
func (c *Column) IsIndex() bool { return c.Array.index }

// SoleAxis returns the position among a table's [Table.Axes] of the one that the
// column varies along, or -1 if there are more or none.
func (c *Column) SoleAxis() int {
	sole, own := -1, c.Array.axes
	for i := range c.rows {
		if c.has != nil && !c.has[i] {
			continue
		}
		if !own[0].dropped && sole >= 0 {
			return -1
		} else if !own[0].dropped {
			sole = i
		}
		own = own[1:]
	}
	return sole
}

// Part returns the column's values for other indices along the table's axes, each
// once, and says which of those axes it lies along.
func (c *Column) Part(rows grid.Region) (*Array, []bool) {
	if c.has == nil {
		return c.over(rows).Array, slices.Repeat([]bool{true}, len(rows))
	}
	return c.over(rows).Array, c.has
}

// Raw returns the column without its coding.
func (c *Column) Raw() *Column { return newColumn(c.Name, c.Role, c.Array.Raw(), c.rows, c.has) }

// Decode decodes native numbers of the column's stored type into dst.
func (c *Column) Decode(dst *value.Values, stored []byte) error {
	a := c.Array.compiled()
	if a.err != nil || a.v.Kind != value.Number {
		return a.wrap(errkind.Errorf(errkind.ErrUnsupported, "its values are not stored as numbers"))
	}
	size := a.v.Type.Size()
	copy(a.decoder.Prepare(dst, int64(len(stored))/size, size, storage.Layout{}).Data, stored)
	return a.wrap(a.decoder.Decode(dst))
}

// CodingAttrs are the CF attributes that describe stored numbers only.
var CodingAttrs = []string{
	"scale_factor", "add_offset", "_FillValue", "missing_value", "_Unsigned", "valid_min", "valid_max", "valid_range",
}

// DecodedAttrs returns Attrs without those that decoding has used up.
func (c *Column) DecodedAttrs() value.Attrs {
	if c.Array.raw || c.Array.v.Coding == nil {
		return c.Attrs
	}
	return c.Attrs.Without(CodingAttrs...)
}

// Read decodes n rows, from first on, into dst. A loop over batches needs a [Scan].
func (c *Column) Read(ctx context.Context, dst *value.Values, first, n int64) error {
	if c.isRepeated() {
		return c.readRepeated(dst, first, n, func(dst *value.Values, first, n int64) error { return c.Array.Read(ctx, dst, first, n) })
	}
	return c.Array.Read(ctx, dst, first*c.per, n*c.per)
}

// isRepeated reports whether some element of the array is in several rows.
func (c *Column) isRepeated() bool { return c.has != nil && c.Array.Len() != c.Rows() }

// elements returns the range of a coordinate that a box of rows holds.
func (c *Column) elements(b grid.Box) (first, n int64) {
	n = 1
	for i, side := range b.Sides {
		if c.has[i] {
			first, n = first*c.rows[i].N+side.Start, n*side.N
		}
	}
	return first, n
}

// readRepeated decodes each value of a coordinate once, and then repeats it.
func (c *Column) readRepeated(dst *value.Values, first, n int64, read func(dst *value.Values, first, n int64) error) error {
	if rows := c.Rows(); first < 0 || n < 0 || n > rows-first {
		return c.Array.wrap(errkind.Errorf(errkind.ErrSelection, "%d rows from %d on are not among the table's %d", n, first, rows))
	}
	dst.Reset(n)
	if c.Type.Kind == value.Text {
		dst.Offsets = append(dst.Offsets, 0)
	} else {
		dst.Data = storage.Sized(dst.Data, n*c.Type.Number.Size())
	}
	defer dst.CountNulls()
	return c.rows.Boxes(first, n, func(b grid.Box) error {
		from, elements := c.elements(b)
		if err := read(dst.Spare(), from, elements); err != nil {
			return err
		}
		return c.Array.wrap(c.spread(dst, int(b.First-first), b))
	})
}

// spread fills a box of dst's rows, from row at on, with the values in its spare.
func (c *Column) spread(dst *value.Values, at int, b grid.Box) error {
	base := dst.Spare()
	if c.Type.Kind != value.Text {
		size := int(c.Type.Number.Size())
		repeat(dst.Data[at*size:][:int(b.N)*size], base.Data, b.Sides, c.has)
		if base.Nulls == 0 {
			return nil
		}
	}
	// Strings and nulls follow the positions of the values, repeated likewise.
	scratch := dst.Scratch(4 * (b.N + int64(base.Len)))
	positions := rawbytes.As[int32](scratch)
	for i := range base.Len {
		positions[i] = int32(i)
	}
	repeat(scratch[4*base.Len:], scratch[:4*base.Len], b.Sides, c.has)
	for row, i := range positions[base.Len:] {
		if base.IsNull(int(i)) {
			dst.SetNull(at + row)
		}
		if c.Type.Kind == value.Text {
			dst.Data = append(dst.Data, base.Bytes(int(i))...)
			dst.Offsets = append(dst.Offsets, int32(len(dst.Data)))
		}
	}
	if c.Type.Kind == value.Text {
		return value.CheckOffsets(int64(len(dst.Data)))
	}
	return nil
}

// repeat fills dst, which has the given sides, from src, which has only those
// that has marks.
func repeat(dst, src []byte, sides []grid.Run, has []bool) {
	if len(dst) == len(src) {
		copy(dst, src)
		return
	}
	n := int(sides[0].N)
	part := len(dst) / n
	if !has[0] {
		repeat(dst[:part], src, sides[1:], has[1:])
		storage.Repeat(dst, part)
		return
	}
	for i, from := 0, len(src)/n; i < n; i++ {
		repeat(dst[i*part:][:part], src[i*from:][:from], sides[1:], has[1:])
	}
}
