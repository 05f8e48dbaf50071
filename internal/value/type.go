package value

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf/calendar"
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
	Untyped  bool    // all are null, and Number only stands in for a type
	Item     *Type   // of a List
	Fields   []Field // of a Struct
	// Naive says that a Time has no zone.
	Naive bool
	// Calendar, unless nil, gives the dates of a Number that is a time.
	Calendar *calendar.Axis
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

// InCells returns t with a shape before its own.
func (t *Type) InCells(shape []int64) *Type {
	u := *t
	u.Shape = slices.Concat(shape, t.Shape)
	return &u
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

// IsInteger reports whether t is one of the integers of stated width.
func IsInteger(t *datatype.Type) bool { return otherSign[t] != nil }

func isSigned(t *datatype.Type) bool {
	return t == datatype.Int8 || t == datatype.Int16 || t == datatype.Int32 || t == datatype.Int64
}

// IsComplex reports whether t is a complex number.
func IsComplex(t *datatype.Type) bool { return t == datatype.Complex64 || t == datatype.Complex128 }

// IsReal reports whether t is a real number or a bool.
func IsReal(t *datatype.Type) bool { return realOf(t) != nil }
