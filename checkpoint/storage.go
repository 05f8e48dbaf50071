package checkpoint

import (
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/format/cdf"
)

// A storage says how the values of a basic type lie in a NetCDF variable.
type storage struct {
	basic *datatype.Type
	as    cdf.Type
	label string // the value of attrType, if NetCDF lacks the type
	pairs bool   // a last dimension holds the real and the imaginary part
}

var labelled = []storage{
	{datatype.Bool, cdf.Byte, "bool", false},
	{datatype.Float16, cdf.UShort, "float16", false},
	{datatype.Complex64, cdf.Float, "complex64", true},
	{datatype.Complex128, cdf.Double, "complex128", true},
}

func storageOf(basic *datatype.Type) (storage, bool) {
	for _, s := range labelled {
		if s.basic == basic {
			return s, true
		}
	}
	as, ok := cdf.TypeOf(basic)
	return storage{basic: basic, as: as}, ok
}

func storageIn(v *cdf.Var) (storage, bool) {
	label, ok := cdf.Find(v.Attrs, attrType)
	if !ok {
		return storageOf(v.Type.Basic())
	}
	for _, s := range labelled {
		if s.label == string(label.Data) && s.as == v.Type {
			return s, true
		}
	}
	return storage{}, false
}
