package cdf

import (
	"fmt"

	"github.com/dtio/dtio/datatype"
)

// A Type is the type of stored values, by its code in the header.
type Type int32

// The types. Those from UByte on need CDF-5.
const (
	Byte Type = iota + 1
	Char
	Short
	Int
	Float
	Double
	UByte
	UShort
	UInt
	Int64
	UInt64
)

var types = [...]struct {
	name  string
	basic *datatype.Type
}{
	Byte: {"byte", datatype.Int8}, Char: {"char", datatype.Char},
	Short: {"short", datatype.Int16}, Int: {"int", datatype.Int32},
	Float: {"float", datatype.Float32}, Double: {"double", datatype.Float64},
	UByte: {"ubyte", datatype.Uint8}, UShort: {"ushort", datatype.Uint16}, UInt: {"uint", datatype.Uint32},
	Int64: {"int64", datatype.Int64}, UInt64: {"uint64", datatype.Uint64},
}

// TypeOf returns the type that stores a basic datatype, if there is one.
func TypeOf(basic *datatype.Type) (Type, bool) {
	for t := Byte; t <= UInt64; t++ {
		if t.Basic() == basic {
			return t, true
		}
	}
	return 0, false
}

func (t Type) valid() bool { return t >= Byte && t <= UInt64 }

// Basic returns the datatype whose external32 form t is.
func (t Type) Basic() *datatype.Type { return types[t].basic }

// Size returns the bytes of one value.
func (t Type) Size() int64 { return t.Basic().Size() }

// String returns the name that ncdump prints.
func (t Type) String() string {
	if !t.valid() {
		return fmt.Sprintf("type %d", int32(t))
	}
	return types[t].name
}
