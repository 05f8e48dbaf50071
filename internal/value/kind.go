// Package value says what stored elements mean: their types, their attributes,
// and how they decode into [Values]. It does not know where they lie.
package value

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

// Stored describes an element as a file holds it.
type Stored struct {
	Kind Kind
	// Type is the basic type of a Number; Char (UTF-8, else Latin-1) or Uint32
	// (UCS-4) for Text; and Int64 or Float64, the result, for a Numeral.
	Type *datatype.Type
	// Width counts the characters of a Text or Numeral, and the bits of Bits.
	Width int64
	// TrimBlanks drops a Text's trailing blanks. Text ends at its first NUL,
	// unless InnerNULs says that it loses only those that pad it to its Width.
	TrimBlanks, InnerNULs bool
	// Decimals is the number of digits after the point that a Numeral without
	// one implies, as in Fortran's Fw.d.
	Decimals int
	// Item describes what a List holds. With a Text item each list is one string,
	// and with a Bits item a list of as many bools as its count says.
	Item *Stored
	// Nullable says that the storage may mark the element as null.
	Nullable bool
	// Untyped says that every element is null, and that Type only stands in for one.
	Untyped bool
}
