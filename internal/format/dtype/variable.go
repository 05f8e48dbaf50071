package dtype

import (
	"strconv"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
)

// ErrObject is the refusal of numpy's object type.
var ErrObject = model.Errorf(model.ErrUnsupported,
	"it holds pickled Python objects, which only Python can read: save it with a numeric or fixed-width string dtype")

// Variable describes one value of the type, in rep if the type names no byte
// order. A type that cannot be read has its size and a refusal.
func (d DType) Variable(rep datatype.Rep) *model.Variable {
	v := &model.Variable{Type: d.Number(), Rep: d.Rep(rep)}
	var refusal error
	switch d.Kind {
	case 'S':
		v.Kind, v.Type, v.Width, v.InnerNULs = model.Text, datatype.Char, d.Size, true
	case 'U':
		v.Kind, v.Type, v.Width, v.InnerNULs = model.Text, datatype.Uint32, d.Size/4, true
	case 'M', 'm':
		var coding model.Coding
		coding, refusal = d.clock()
		v.Type, v.Coding = datatype.Int64, func(model.Attrs) model.Coding { return coding }
	case 'O':
		refusal = ErrObject
	case 'V':
		v.Type, v.Dims = datatype.Uint8, []model.Dim{{Len: d.Size}}
	default:
		if v.Type == nil {
			refusal = model.Errorf(model.ErrUnsupported,
				"it holds long doubles (%c%d), whose form depends on the machine that wrote them: save them as float64 or complex128",
				d.Kind, d.Size)
		}
	}
	if refusal != nil {
		return &model.Variable{Kind: model.Text, Type: datatype.Char, Width: d.Size, Refusal: refusal}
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

func (d DType) clock() (model.Coding, error) {
	unit := d.Unit
	switch {
	case unit == "":
		// Without a unit a datetime64 can only be NaT, and a timedelta64 is a bare count.
		return model.Coding{Missing: []any{int64(-1 << 63)}}, nil
	case d.Step > 1:
		unit = strconv.FormatInt(d.Step, 10) + unit
	}
	return model.NumpyTime(unit, d.Kind == 'm')
}
