// Package basic lists the kinds of basic element, their sizes in each
// representation, and what must happen to one that changes representation.
package basic

import "github.com/dtio/dtio/internal/rawbytes"

// A Rep is a representation of values. It has the values of datatype.Rep.
type Rep uint8

// The representations.
const (
	Native Rep = iota
	External32
	LittleEndian
	Reps = 3
)

// BigEndian reports whether r stores the most significant byte first.
func (r Rep) BigEndian() bool { return r == External32 || r == Native && rawbytes.BigEndian }

// A Kind is one of MPI's basic types.
type Kind uint8

// The kinds. Mixed stands for elements of several kinds.
const (
	Mixed Kind = iota
	Byte
	Char
	WChar
	Bool
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float16
	Float32
	Float64
	Complex64
	Complex128
	Long
	UnsignedLong
	LongDouble
	LongDoubleComplex
	Aint
	Offset
	Count
)

// Native sizes are those of Linux on x86-64; external ones are from MPI 4.1, 14.5.2.
var kinds = [...]struct {
	name             string
	native, external int64
}{
	Mixed: {"mixed", 0, 0}, Byte: {"byte", 1, 1}, Char: {"char", 1, 1}, WChar: {"wchar", 4, 2}, Bool: {"bool", 1, 1},
	Int8: {"int8", 1, 1}, Int16: {"int16", 2, 2}, Int32: {"int32", 4, 4}, Int64: {"int64", 8, 8},
	Uint8: {"uint8", 1, 1}, Uint16: {"uint16", 2, 2}, Uint32: {"uint32", 4, 4}, Uint64: {"uint64", 8, 8},
	Float16: {"float16", 2, 2}, Float32: {"float32", 4, 4}, Float64: {"float64", 8, 8},
	Complex64: {"complex64", 8, 8}, Complex128: {"complex128", 16, 16},
	Long: {"long", 8, 4}, UnsignedLong: {"unsigned_long", 8, 4},
	LongDouble: {"long_double", 16, 16}, LongDoubleComplex: {"long_double_complex", 32, 32},
	Aint: {"aint", 8, 8}, Offset: {"offset", 8, 8}, Count: {"count", 8, 8},
}

// String returns the kind's name in the notation.
func (k Kind) String() string { return kinds[k].name }

// Size returns the bytes of one element in r.
func (k Kind) Size(r Rep) int64 {
	if r == Native {
		return kinds[k].native
	}
	return kinds[k].external
}

// Align returns the alignment of an element in r.
func (k Kind) Align(r Rep) int64 {
	if r != Native {
		return 1
	}
	part, _ := k.parts()
	return part.Size(Native)
}

// parts splits an element into the numbers that are converted one by one.
func (k Kind) parts() (Kind, int64) {
	switch k {
	case Complex64:
		return Float32, 2
	case Complex128:
		return Float64, 2
	case LongDoubleComplex:
		return LongDouble, 2
	}
	return k, 1
}

// A Unit is what a run of a loop repeats: an element, or after Erase a piece
// of one that is converted as a whole.
type Unit struct {
	Kind   Kind  // Byte for an erased unit that is at most reversed
	Width  int64 // bytes in the layout
	Stream int64 // bytes in the packed stream
}

// Unit returns one element in r, on both sides.
func (k Kind) Unit(r Rep) Unit { return Unit{k, k.Size(r), k.Size(r)} }

// Erase returns an element as n units that keep no more of its kind than the
// conversion between a layout and a stream needs. A unit of kind Byte has its
// bytes reversed, which for a width of 1 is a plain copy.
func (k Kind) Erase(layout, stream Rep) (u Unit, n int64) {
	part, n := k.parts()
	width := part.Size(layout)
	switch {
	case layout != stream && part.recoded(layout, stream):
		return Unit{part, width, part.Size(stream)}, n
	case layout.BigEndian() != stream.BigEndian():
		return Unit{Byte, width, width}, n
	}
	return Unit{Byte, 1, 1}, n * width
}

// recoded reports whether two different representations differ in more than byte order.
func (k Kind) recoded(a, b Rep) bool {
	switch k {
	case Bool:
		return true
	case WChar, Long, UnsignedLong, LongDouble:
		return a == Native || b == Native
	}
	return false
}
