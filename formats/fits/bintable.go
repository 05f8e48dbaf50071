package fits

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

var numberTypes = map[byte]*datatype.Type{
	'B': datatype.Uint8, 'I': datatype.Int16, 'J': datatype.Int32, 'K': datatype.Int64,
	'E': datatype.Float32, 'D': datatype.Float64, 'C': datatype.Complex64, 'M': datatype.Complex128,
}

// descriptorTypes has the type of a variable-length array's count and offset.
var descriptorTypes = map[byte]*datatype.Type{'P': datatype.Int32, 'Q': datatype.Int64}

// binaryColumn is the columnReader of binary tables, whose columns are adjacent.
func (u *hdu) binaryColumn(c *model.Variable, number string, previous int64) (int64, error) {
	form, err := parseTForm(u.text("TFORM" + number))
	if err != nil {
		return 0, fmt.Errorf("its TFORM %w", err)
	}
	c.Offset = previous
	u.describeCell(c, form, number)
	if c.Kind == value.List && c.Refusal == nil {
		c.Item.Offset, c.HeapSize, c.Refusal = u.heap()
	}
	return previous + form.width, nil
}

// describeCell gives a column its type and shape, or else a refusal.
func (u *hdu) describeCell(c *model.Variable, form tform, number string) {
	if form.list != 0 && form.repeat > 0 {
		c.Refusal = u.describeList(c, form, number)
		return
	}
	c.Refusal = u.describeElement(c, form.code, number)
	shape := form.cellShape(u.text("TDIM" + number))
	switch form.code {
	case 'A':
		c.Width, shape = shape[len(shape)-1], shape[:len(shape)-1]
	case 'X':
		c.Width, shape = form.repeat, nil
	}
	c.Dims = dimsOf(shape)
}

func (u *hdu) describeElement(v *model.Variable, code byte, number string) (err error) {
	switch code {
	case 'A':
		v.Kind, v.Type, v.TrimBlanks = value.Text, datatype.Char, true
	case 'L':
		v.Kind = value.Logical
	case 'X':
		v.Kind = value.Bits
	default:
		v.Type = numberTypes[code]
		v.Coding, err = u.coding(v.Type, columnScaling, number)
	}
	return err
}

// describeList describes a column of variable-length arrays, but not their heap.
func (u *hdu) describeList(c *model.Variable, form tform, number string) error {
	c.Kind, c.Type, c.Item = value.List, descriptorTypes[form.list], &model.Variable{Rep: c.Rep}
	if err := u.describeElement(c.Item, form.code, number); err != nil {
		return err
	}
	if shape := parseTDim(u.text("TDIM" + number)); len(shape) > 1 {
		lengths := strings.ReplaceAll(fmt.Sprint(shape), " ", ", ")
		c.Item.Coding = withNote(c.Item.Coding, fmt.Sprintf("its lists stay flat, though TDIM = %s gives each the shape %s", u.text("TDIM"+number), lengths))
	}
	return nil
}

// withNote returns a coding that also has a note.
func withNote(coding func(value.Attrs) value.Coding, note string) func(value.Attrs) value.Coding {
	return func(attrs value.Attrs) (c value.Coding) {
		if coding != nil {
			c = coding(attrs)
		}
		c.Notes = append(slices.Clip(c.Notes), note)
		return c
	}
}

// heap returns the place of a table's heap in the file. It starts THEAP bytes into
// the data, and PCOUNT includes the gap before it (FITS 4.0, section 7.3.5).
func (u *hdu) heap() (start, size int64, err error) {
	rows := u.size - u.extra
	offset, err := u.countOr("THEAP", rows)
	if err != nil {
		return 0, 0, err
	}
	if offset == 0 { // some writers' way to say "no gap"
		offset = rows
	}
	if offset < rows || offset > u.size {
		return 0, 0, errkind.Errorf(errkind.ErrMalformed, "THEAP is %d, but the heap must start between bytes %d and %d of the data", offset, rows, u.size)
	}
	return u.start + offset, u.size - offset, nil
}
