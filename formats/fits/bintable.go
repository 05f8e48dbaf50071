package fits

import (
	"fmt"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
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
	if form.list != 0 && form.repeat > 0 {
		c.Refusal = u.describeList(c, form, number)
		return previous + form.width, nil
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
	return previous + form.width, nil
}

func (u *hdu) describeElement(v *model.Variable, code byte, number string) (err error) {
	switch code {
	case 'A':
		v.Kind, v.Type, v.TrimBlanks = model.Text, datatype.Char, true
	case 'L':
		v.Kind = model.Logical
	case 'X':
		v.Kind = model.Bits
	default:
		v.Type = numberTypes[code]
		v.Coding, err = u.coding(v.Type, columnScaling, number)
	}
	return err
}

// describeList describes a column of variable-length arrays. The heap starts
// THEAP bytes into the data, and PCOUNT includes the gap before it (FITS 4.0,
// section 7.3.5).
func (u *hdu) describeList(c *model.Variable, form tform, number string) error {
	c.Kind, c.Type, c.Item = model.List, descriptorTypes[form.list], &model.Variable{Rep: c.Rep}
	if err := u.describeElement(c.Item, form.code, number); err != nil {
		return err
	}
	rows := u.size - u.extra
	heap, err := u.countOr("THEAP", rows)
	if err != nil {
		return err
	}
	if heap == 0 { // some writers' way to say "no gap"
		heap = rows
	}
	if heap < rows || heap > u.size {
		return model.Errorf(model.ErrMalformed, "THEAP is %d, but the heap must start between bytes %d and %d of the data", heap, rows, u.size)
	}
	c.Item.Offset, c.HeapSize = u.start+heap, u.size-heap
	return nil
}
