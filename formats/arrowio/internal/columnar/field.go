package columnar

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/value"
)

// A Kind is a class of the types in a schema.
type Kind uint8

// The kinds of field.
const (
	Unreadable Kind = iota // a map, a union, an interval and the like
	Number                 // also a bool or a time
	Decimal                // read as the nearest float64
	Null                   // has no values, and is read as int32
	Text
	Bytes
	FixedBytes
	List
	FixedList
	Struct
)

// A Field is a node of a schema.
type Field struct {
	Name  string
	Attrs value.Attrs
	Kind  Kind
	// TypeName names the type of an Unreadable field.
	TypeName string
	// Number is the type that a Number, Decimal or Null is read as.
	Number *datatype.Type
	// Coding is nil unless the numbers are times.
	Coding func(value.Attrs) value.Coding
	// Len is the length of a FixedBytes or a FixedList.
	Len int64
	// Scale is the count of a Decimal's digits after the point.
	Scale int
	// Children are the members of a Struct, or the one item of a list.
	Children []*Field
}

// Refuse makes f a field that is listed by the name of its type, but not read.
func (f *Field) Refuse(typeName string) { f.Kind, f.TypeName = Unreadable, typeName }

// SetNumber makes f a Number.
func (f *Field) SetNumber(t *datatype.Type) { f.Kind, f.Number = Number, t }

// SetNull makes f a Null.
func (f *Field) SetNull() { f.Kind, f.Number = Null, datatype.Int32 }

// SetDecimal makes f a Decimal.
func (f *Field) SetDecimal(scale int) { f.Kind, f.Number, f.Scale = Decimal, datatype.Float64, scale }

var integers = map[bool]map[int64]*datatype.Type{
	true:  {8: datatype.Int8, 16: datatype.Int16, 32: datatype.Int32, 64: datatype.Int64},
	false: {8: datatype.Uint8, 16: datatype.Uint16, 32: datatype.Uint32, 64: datatype.Uint64},
}

// SetInteger makes f an integer, or refuses it if no integer has so many bits.
func (f *Field) SetInteger(bits int64, signed bool) {
	f.SetNumber(integers[signed][bits])
	if f.Number == nil {
		f.Refuse(fmt.Sprintf("integer of %d bits", bits))
	}
}

// SetClock makes f a time, a date or a duration that is stored as a t. A time of
// day is the duration since midnight.
func (f *Field) SetClock(t *datatype.Type, kind value.Kind, unit time.Duration, notes ...string) {
	coding := value.Coding{Clock: &value.Clock{Kind: kind, Unit: unit, Step: 1}, Notes: notes}
	f.SetNumber(t)
	f.Coding = func(value.Attrs) value.Coding { return coding }
}

// SetTimestamp makes f a time, with a note unless its zone is UTC.
func (f *Field) SetTimestamp(unit time.Duration, zone string) {
	var notes []string
	switch {
	case zone == "":
		notes = append(notes, "its times have no zone, and are taken as UTC")
	case !strings.EqualFold(zone, "UTC") && zone != "+00:00" && zone != "Etc/UTC":
		notes = append(notes, fmt.Sprintf("its times are given in UTC, not in the zone %q", zone))
	}
	f.SetClock(datatype.Int64, value.Time, unit, notes...)
}

// typeName names f's type in a message.
func (f *Field) typeName() string {
	switch f.Kind {
	case Unreadable:
		return f.TypeName
	case List, FixedList:
		return "list<" + f.Children[0].typeName() + ">"
	}
	return "struct" // nothing else is ever refused
}

// complexType recognises the structs that complex numbers are written as.
func (f *Field) complexType() *datatype.Type {
	if f.Kind != Struct || len(f.Children) != 2 {
		return nil
	}
	re, im := f.Children[0], f.Children[1]
	if re.Name != "real" || im.Name != "imag" || re.Kind != Number || im.Kind != Number || re.Number != im.Number {
		return nil
	}
	switch re.Number {
	case datatype.Float32:
		return datatype.Complex64
	case datatype.Float64:
		return datatype.Complex128
	}
	return nil
}

// Reserved reports whether a metadata key is an instruction to some library's
// reader about the file's own columns, which must not travel as an attribute.
func Reserved(key string) bool {
	return strings.HasPrefix(key, "ARROW:") || strings.HasPrefix(key, "PARQUET:") || key == "pandas"
}

const (
	// AstropyKey is the key under which astropy keeps the units of a table's columns.
	AstropyKey = "table_meta_yaml"
	// OwnAstropyHeader starts a value that only repeats the columns' attributes.
	OwnAstropyHeader = "# from the fields' metadata\n"
)

// AppendAttr adds a pair of metadata to attrs, unless it is no attribute.
func AppendAttr(attrs value.Attrs, key, text []byte) value.Attrs {
	if Reserved(string(key)) || string(key) == AstropyKey && bytes.HasPrefix(text, []byte(OwnAstropyHeader)) {
		return attrs
	}
	return append(attrs, value.Attr{Name: value.UTF8(key), Value: value.UTF8(text)})
}
