package model

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dtio/dtio/datatype"
)

// A Type describes decoded values.
type Type struct {
	Kind Kind
	// Number is the type in Values.Data: a bool, an integer of stated width, a
	// float or a complex number. It is nil for Text, List and Struct.
	Number   *datatype.Type
	Unit     time.Duration // of a Time or a Duration
	Chars    int64         // the stored width of a Text, or 0 if it varies
	Shape    []int64       // of the cell that each row or struct holds
	Nullable bool
	Item     *Type   // of a List
	Fields   []Field // of a Struct
}

// A Field is a member of a decoded struct.
type Field struct {
	Name  string
	Type  *Type
	Attrs Attrs
}

// Cell returns the number of values in a cell.
func (t *Type) Cell() int64 {
	n := int64(1)
	for _, length := range t.Shape {
		n *= length
	}
	return n
}

var unitSymbols = map[time.Duration]string{time.Second: "s", time.Millisecond: "ms", time.Microsecond: "us", time.Nanosecond: "ns"}

// UnitSymbol returns the unit of a timestamp or duration: "s", "ms", "us" or "ns".
func (t *Type) UnitSymbol() string { return unitSymbols[t.Unit] }

// String returns a name such as "float32", "timestamp[us]" or "list<int16>",
// followed by the shape of the cell.
func (t *Type) String() string {
	var name string
	switch t.Kind {
	case Text:
		name = "string"
	case Time:
		name = "timestamp[" + t.UnitSymbol() + "]"
	case Date:
		name = "date"
	case Duration:
		name = "duration[" + t.UnitSymbol() + "]"
	case List:
		name = "list<" + t.Item.String() + ">"
	case Struct:
		name = "struct"
	default:
		name = t.Number.String()
	}
	if len(t.Shape) > 0 {
		name += strings.ReplaceAll(fmt.Sprint(t.Shape), " ", ",")
	}
	return name
}

// inCells returns t with a shape before its own.
func (t *Type) inCells(shape []int64) *Type {
	u := *t
	u.Shape = slices.Concat(shape, t.Shape)
	return &u
}

// cellType returns the type of a field's values in one record.
func (a *Array) cellType() *Type {
	return a.Type().inCells(lengths(keptDims(a.axes[len(a.axes)-a.cell:])))
}

func (a *Array) decodedType() *Type {
	t := a.codec.typ
	switch a.v.Kind {
	case Struct:
		for _, f := range a.fields {
			t.Fields = append(t.Fields, Field{f.Name(), f.cellType(), f.Attrs()})
		}
	case List:
		item := a.heap.codec.typ
		item.Shape = nil
		if t.Item = &item; item.Kind == Text {
			t = Type{Kind: Text}
		}
	}
	t.Nullable = t.Nullable || a.v.Valid != nil
	return &t
}

func storedName(v *Variable) string {
	switch v.Kind {
	case Text:
		return "string"
	case Logical:
		return "bool"
	case Bits:
		return "bits"
	case Numeral:
		return "number"
	case Struct:
		return "struct"
	case List:
		if v.Item != nil && v.Item.Kind == Text {
			return "string"
		} else if v.Item != nil {
			return "list<" + storedName(v.Item) + ">"
		}
	}
	if v.Type == nil {
		return ""
	}
	return v.Type.String()
}

// goNumber maps MPI's basic types that Go lacks to the type of the same form.
func goNumber(t *datatype.Type) *datatype.Type {
	switch t {
	case datatype.Byte, datatype.Char:
		return datatype.Uint8
	case datatype.WChar:
		return datatype.Uint32
	case datatype.Long, datatype.Aint, datatype.Offset, datatype.Count:
		return datatype.Int64
	case datatype.UnsignedLong:
		return datatype.Uint64
	}
	return t
}

// otherSign maps each integer type to its twin of the other signedness.
var otherSign = map[*datatype.Type]*datatype.Type{
	datatype.Int8: datatype.Uint8, datatype.Int16: datatype.Uint16, datatype.Int32: datatype.Uint32, datatype.Int64: datatype.Uint64,
	datatype.Uint8: datatype.Int8, datatype.Uint16: datatype.Int16, datatype.Uint32: datatype.Int32, datatype.Uint64: datatype.Int64,
}

func isInteger(t *datatype.Type) bool { return otherSign[t] != nil }

func isSigned(t *datatype.Type) bool {
	return t == datatype.Int8 || t == datatype.Int16 || t == datatype.Int32 || t == datatype.Int64
}

func isComplex(t *datatype.Type) bool { return t == datatype.Complex64 || t == datatype.Complex128 }
