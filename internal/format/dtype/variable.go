package dtype

import (
	"strconv"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// ErrObject is the refusal of numpy's object type.
var ErrObject = errkind.Errorf(errkind.ErrUnsupported,
	"it holds pickled Python objects, which only Python can read: save it with a numeric or fixed-width string dtype")

// Variable describes one value of the type, in rep if the type names no byte
// order. A type that cannot be read has its size and a refusal.
func (d DType) Variable(rep datatype.Rep) *model.Variable {
	v := &model.Variable{Type: d.Number(), Rep: d.Rep(rep)}
	var refusal error
	switch d.Kind {
	case 'S':
		v.Kind, v.Type, v.Width, v.InnerNULs = value.Text, datatype.Char, d.Size, true
	case 'U':
		v.Kind, v.Type, v.Width, v.InnerNULs = value.Text, datatype.Uint32, d.Size/4, true
	case 'M', 'm':
		var coding value.Coding
		coding, refusal = d.clock()
		v.Type, v.Coding = datatype.Int64, func(value.Attrs) value.Coding { return coding }
	case 'O':
		refusal = ErrObject
	case 'V':
		v.Type, v.Dims = datatype.Uint8, []model.Dim{{Len: d.Size}}
	default:
		if v.Type == nil {
			refusal = errkind.Errorf(errkind.ErrUnsupported,
				"it holds long doubles (%c%d), whose form depends on the machine that wrote them: save them as float64 or complex128",
				d.Kind, d.Size)
		}
	}
	if refusal != nil {
		return &model.Variable{Kind: value.Text, Type: datatype.Char, Width: d.Size, Refusal: refusal}
	}
	return v
}

// Rep returns the representation with the type's byte order, or else fallback.
func (d DType) Rep(fallback datatype.Rep) datatype.Rep {
	switch d.Order {
	case '<':
		return datatype.LittleEndian
	case '>':
		return datatype.External32
	}
	return fallback
}

func (d DType) clock() (value.Coding, error) {
	unit := d.Unit
	switch {
	case unit == "":
		// Without a unit a datetime64 can only be NaT, and a timedelta64 is a bare count.
		return value.Coding{Missing: []any{int64(-1 << 63)}}, nil
	case d.Step > 1:
		unit = strconv.FormatInt(d.Step, 10) + unit
	}
	return value.NumpyTime(unit, d.Kind == 'm')
}
