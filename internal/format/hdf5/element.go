package hdf5

import (
	"reflect"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// A basic is an ordinary number, as the engine and as Go know it.
type basic struct {
	*datatype.Type
	slice reflect.Type
}

func newBasic[T any](t *datatype.Type) basic { return basic{t, reflect.TypeFor[[]T]()} }

// The ordinary numbers, by size.
var (
	signedBasics = [...]basic{
		1: newBasic[int8](datatype.Int8), 2: newBasic[int16](datatype.Int16),
		4: newBasic[int32](datatype.Int32), 8: newBasic[int64](datatype.Int64),
	}
	unsignedBasics = [...]basic{
		1: newBasic[uint8](datatype.Uint8), 2: newBasic[uint16](datatype.Uint16),
		4: newBasic[uint32](datatype.Uint32), 8: newBasic[uint64](datatype.Uint64),
	}
	floatBasics = [...]basic{2: {Type: datatype.Float16}, 4: newBasic[float32](datatype.Float32), 8: newBasic[float64](datatype.Float64)}
)

func basicOf(t *h5.Type) basic {
	switch {
	case t.Class == h5.Float:
		return floatBasics[t.Size]
	case t.Signed:
		return signedBasics[t.Size]
	}
	return unsignedBasics[t.Size]
}

func repOf(t *h5.Type) datatype.Rep {
	switch {
	case t.Size == 1 || t.BigEndian == rawbytes.BigEndian:
		return datatype.Native
	case t.BigEndian:
		return datatype.External32
	}
	return datatype.LittleEndian
}

// describeElement says what one element of an ordinary type holds, or sets v's
// Refusal. An element may be a cell of values, each of a size, whose dimensions it adds to v's.
func (f *file) describeElement(v *model.Variable, t *h5.Type) (cell []int64, size int64) {
	for ; t.Class == h5.Array; t = t.Base {
		cell = append(cell, t.Dims...)
	}
	if t.Class == h5.Opaque {
		cell, t = append(cell, t.Size), &h5.Type{Class: h5.Integer, Size: 1, Precision: 8}
	}
	for _, n := range cell {
		v.Dims = append(v.Dims, model.Dim{Len: n})
	}
	switch {
	case describeNumber(v, t):
	case t.Class == h5.String:
		v.Kind, v.Type, v.Width, v.TrimBlanks = value.Text, datatype.Char, t.Size, t.BlankPadded
	case t.Class == h5.Compound:
		v.Kind, v.Width = value.Struct, t.Size
		names := model.NameSet{}
		for _, m := range t.Members {
			field := &model.Variable{Name: names.Claim(value.UTF8([]byte(m.Name))), Offset: m.Offset}
			f.describeElement(field, m.Type)
			v.Fields = append(v.Fields, field)
		}
	case t.Class == h5.VarString:
		v.Kind, v.Width, v.Item, v.Heap = value.List, t.Size, characters(t), f.heapOf(t)
	case t.Class == h5.List:
		f.describeList(v, t)
	case t.ToObject:
		v.Kind, v.Width, v.Item, v.Heap, v.NullLists = value.List, t.Size, characters(t), &pathHeap{f, t.Size}, true
	default:
		v.Refusal = unsupportedType(t)
	}
	return cell, t.Size
}

// describeNumber reports whether an ordinary type is a number of any sort, and if so describes it.
func describeNumber(v *model.Variable, t *h5.Type) bool {
	switch re, _ := complexParts(t); {
	case re != nil && re.Type.Size == 4:
		v.Type, v.Rep = datatype.Complex64, repOf(re.Type)
	case re != nil:
		v.Type, v.Rep = datatype.Complex128, repOf(re.Type)
	case isNumber(t):
		v.Type, v.Rep = basicOf(t).Type, repOf(t)
	case isBool(t):
		v.Type = datatype.Bool
	case t.Class == h5.Enum && isNumber(t.Base):
		v.Type, v.Rep, v.Coding = basicOf(t.Base).Type, repOf(t.Base), enumCoding(t)
	default:
		return false
	}
	return true
}

func enumCoding(t *h5.Type) func(value.Attrs) value.Coding {
	labels := make(map[int64]string, len(t.Labels))
	for _, l := range t.Labels {
		labels[int64(integerAt(t.Base, l.Value))] = value.UTF8([]byte(l.Name))
	}
	return func(attrs value.Attrs) value.Coding {
		return value.Coding{Labels: labels, Missing: attrs.Numbers("_FillValue")}
	}
}

// characters describes the items of a string whose length varies.
func characters(t *h5.Type) *model.Variable {
	return &model.Variable{Kind: value.Text, Type: datatype.Char, Width: 1, TrimBlanks: t.BlankPadded}
}

func (f *file) describeList(v *model.Variable, t *h5.Type) {
	v.Kind, v.Width, v.Item, v.Heap = value.List, t.Size, new(model.Variable), f.heapOf(t)
	switch {
	case describeNumber(v.Item, ordinary(t.Base)):
	case t.Base.Class == h5.String, t.Base.Class == h5.VarString:
		v.Item.Kind, v.Item.Item = value.List, characters(t.Base)
	default:
		v.Item = nil
		v.Refusal = errkind.Errorf(errkind.ErrUnsupported, "its values are lists of %s, which are not supported", plural(t.Base))
	}
}

func unsupportedType(t *h5.Type) error {
	return errkind.Errorf(errkind.ErrUnsupported, "its values are %s, which are not supported", plural(t))
}

// plural names the values of a type that is refused, by itself or in a list.
func plural(t *h5.Type) string {
	switch t.Class {
	case h5.Integer, h5.Bitfield, h5.Enum:
		return "integers of over 64 bits"
	case h5.Float:
		return "floats of over 256 bits, or with over 31 in the exponent"
	case h5.Time:
		return "HDF5's obsolete times"
	case h5.Complex:
		return "complex numbers in polar form"
	case h5.Compound:
		return "compounds"
	case h5.List:
		return "lists"
	case h5.Array:
		return "arrays"
	case h5.Opaque:
		return "opaque bytes"
	}
	if t.ToObject {
		return "references"
	}
	return "references to regions, or of the kind that HDF5 1.12 added"
}
