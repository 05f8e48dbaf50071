package model

import "github.com/dtio/dtio/datatype"

// A Kind is a class of values, stored or decoded.
type Kind uint8

// The kinds up to Struct describe stored and decoded values alike.
const (
	Number Kind = iota // one value of a basic type: integer, float, complex or bool
	Text               // a string
	List               // a varying number of values
	Struct             // named fields

	// Stored only.

	Logical // one byte: 'T', 'F', or anything else for null; decodes to bool
	Bits    // Width bits, the first in the top bit of the first byte; decodes to Width bools
	Numeral // a number written in Width characters; blank is null

	// Decoded only.

	Time     // int64 units since 1970-01-01 UTC
	Date     // int32 days since 1970-01-01
	Duration // int64 units
)

// A Dim is a dimension. Variables share it if name and length agree.
type Dim struct {
	Name      string // "" becomes dim_0, dim_1, … by position
	Len       int64
	Unlimited bool // NetCDF's record dimension
}

// A Variable is a parser's account of where an array's values lie and what
// they mean. It must not change once a Dataset holds it.
type Variable struct {
	Name string
	// Aliases also select the variable: "1" or "SCI,2". Where several variables
	// answer to a word, the first wins.
	Aliases []string
	// Detail is a few words for a listing, such as "binary table".
	Detail string
	// Notes tell the user of the variable what may be amiss with it.
	Notes []string
	Attrs Attrs
	// Unit is the values' unit, where no attribute named "units" gives it.
	Unit string
	// Dims are the dimensions, slowest first. A string's length is none. A
	// field gives only those of its cell; its parent's come before them.
	Dims []Dim
	// Refusal, if not nil, is why the variable is listed but cannot be read.
	Refusal error
	// Incidental keeps the variable out of a selection that does not name it.
	Incidental bool

	Kind Kind
	// Type is the basic type of a Number; Char (UTF-8, else Latin-1) or Uint32
	// (UCS-4) for Text; Int64 or Float64, the result, for a Numeral; and Int32
	// or Int64 for a List, whose element is a count followed by a heap offset.
	Type *datatype.Type
	Rep  datatype.Rep
	// Width counts the characters of a Text or Numeral, the bits of Bits and
	// the bytes of a Struct's record, padding included.
	Width int64
	// WidthName is the dimension along which a NetCDF string's characters lie.
	WidthName string
	// TrimBlanks drops a Text's trailing blanks. Text always ends at a NUL.
	TrimBlanks bool
	// Decimals is the number of digits after the point that a Numeral without
	// one implies, as in Fortran's Fw.d.
	Decimals int
	// Coding derives the meaning of a Number or Numeral from the attributes
	// that the user has not set aside. Nil means that values are as stored.
	Coding func(Attrs) Coding

	// Source holds the bytes. A field that leaves it nil lies in its parent's
	// records, Offset bytes into each. A field with a Source of its own is a
	// dense array there, with its parent's dimensions followed by its own.
	Source *Source
	Offset int64
	// Strides gives the bytes from one index to the next in each of Dims, none
	// negative. Nil means dense, in C order.
	Strides []int64
	// Valid, if not nil, has one byte for each value in C order: 0 for a null.
	Valid *Source

	// Fields are the members of a Struct. A variable that is a Struct is a
	// table, and these are its columns.
	Fields []*Variable
	// Item describes a List's values by Kind, Type, Rep and Coding (which gets
	// the list's attributes). Its Source (nil for the list's) and Offset are
	// the start of the heap. With a Text item each list is one string, and with
	// a Bits item a list of as many bools as its count says.
	Item *Variable
	// HeapSize is the length in bytes of a List's heap.
	HeapSize int64
	// ListBytes is about how many bytes one list's items take, where HeapSize
	// is no guide to that; else 0.
	ListBytes int64
}

// FortranStrides returns the strides of a dense array whose first dimension
// varies fastest. The caller has checked that its size does not overflow.
func FortranStrides(dims []Dim, elemSize int64) []int64 {
	strides := make([]int64, len(dims))
	for i, d := range dims {
		strides[i] = elemSize
		elemSize *= max(d.Len, 1)
	}
	return strides
}

// ElemSize returns the bytes that one element takes in the source.
func (v *Variable) ElemSize() int64 {
	if v.Kind == Struct {
		return v.Width
	}
	unit, count := v.unit()
	return count * unit.Bounds(v.Rep).Size
}

// unit returns an element as a count of basic values.
func (v *Variable) unit() (*datatype.Type, int64) {
	switch v.Kind {
	case Text:
		return v.Type, v.Width
	case List:
		return v.Type, 2
	case Logical:
		return datatype.Uint8, 1
	case Bits:
		return datatype.Uint8, (v.Width + 7) / 8
	case Numeral:
		return datatype.Uint8, v.Width
	}
	return v.Type, 1
}

// Units returns the unit of the values, or "".
func (v *Variable) Units() string {
	if units, ok := v.Attrs.Text("units"); ok {
		return units
	}
	return v.Unit
}
