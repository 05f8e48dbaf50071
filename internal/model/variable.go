package model

import (
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A Dim is a dimension. Variables share it if all of its fields agree.
type Dim struct {
	Name      string // "" becomes dim_0, dim_1, … by position
	Len       int64
	Unlimited bool // NetCDF's record dimension
	// Path tells apart the dimensions of one name in a file with groups. A 1-D
	// variable of that path holds the coordinates. Without a Path they are sought
	// by the dimension's name, in the variable's group and those around it.
	Path string
}

// A Variable is a parser's account of where an array's values lie and what
// they mean. It must not change once a Dataset holds it.
type Variable struct {
	Name string
	// Group is the path of the group that holds the variable, without a slash at
	// either end. It is empty for the root.
	Group string
	// Aliases also select the variable: "1" or "SCI,2". Where several variables
	// answer to a word, the first wins.
	Aliases []string
	// Detail is a few words for a listing, such as "binary table".
	Detail string
	// Notes tell the user of the variable what may be amiss with it.
	Notes []string
	Attrs value.Attrs
	// Unit is the values' unit, where no attribute named "units" gives it.
	Unit string
	// Dims are the dimensions, slowest first. A string's length is none. A
	// field gives only those of its cell; its parent's come before them.
	Dims []Dim
	// Refusal, if not nil, is why the variable is listed but cannot be read.
	Refusal error
	// Incidental keeps the variable out of a selection that does not name it.
	Incidental bool

	Kind value.Kind
	// Type is the basic type of a Number; Char (UTF-8, else Latin-1) or Uint32
	// (UCS-4) for Text; and Int64 or Float64, the result, for a Numeral. See Item
	// for a List.
	Type *datatype.Type
	Rep  datatype.Rep
	// Untyped says that every value is null, and that the file gives them no type.
	// Type then stands in, and among several inputs the others' type is taken.
	Untyped bool
	// Width counts the characters of a Text or Numeral, the bits of Bits and
	// the bytes of a Struct's record, padding included.
	Width int64
	// WidthName is the dimension along which a NetCDF string's characters lie.
	WidthName string
	// Characters, if not nil, is the variable that [JoinCharacters] made this one of.
	Characters *Variable
	// TrimBlanks drops a Text's trailing blanks. Text ends at its first NUL,
	// unless InnerNULs says that it loses only those that pad it to its Width.
	TrimBlanks, InnerNULs bool
	// Decimals is the number of digits after the point that a Numeral without
	// one implies, as in Fortran's Fw.d.
	Decimals int
	// Coding derives the meaning of a Number or Numeral from the attributes
	// that the user has not set aside. Nil means that values are as stored.
	Coding func(value.Attrs) value.Coding
	// World, if not nil, derives world coordinates from them likewise. It may return nil.
	World func(value.Attrs) *wcs.System

	// Storage is where the elements lie. A field that has none lies in its parent's
	// records, Offset bytes into each. One that has its own has its parent's
	// dimensions there, followed by its own. A Struct's may give only which
	// records are null.
	Storage storage.Array
	// Chunk is the shape of a chunk, and Filters names what one is encoded with.
	// Both are for a listing.
	Chunk   []int64
	Filters []string
	// Source, Offset and Strides are short for a [storage.Strided].
	Source *storage.Source
	Offset int64
	// Strides gives the bytes from one index to the next in each of Dims, none
	// negative. Nil means dense, in C order.
	Strides []int64

	// Fields are the members of a Struct. A variable that is a Struct is a
	// table, and these are its columns.
	Fields []*Variable
	// Item describes a List's values by Kind, Type, Rep and Coding (which gets
	// the list's attributes). With a Text item each list is one string, and with
	// a Bits item a list of as many bools as its count says. An item that is a
	// List of Text makes lists of strings. The items lie in one of three places:
	//
	//   - with the elements, if the Storage's layout has ItemBytes;
	//   - in the Heap, whose descriptors are the elements, of Width bytes;
	//   - else from the Item's Offset on in its Source, or in the list's. An
	//     element is then a count and an offset, of Type Int32 or Int64.
	Item *Variable
	Heap storage.Heap
	// NullItems says that a List's items may be null, and NullLists that its Heap
	// may find whole lists to be.
	NullItems, NullLists bool
	// HeapSize is the length in bytes of a List's heap.
	HeapSize int64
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
	if v.Kind == value.Struct {
		return v.Width
	}
	unit, count := v.unit()
	return count * unit.Bounds(v.Rep).Size
}

// unit returns an element as a count of basic values.
func (v *Variable) unit() (*datatype.Type, int64) {
	switch v.Kind {
	case value.Text:
		return v.Type, v.Width
	case value.List:
		switch {
		case v.Heap != nil:
			return datatype.Uint8, v.Width
		case v.Type == nil || v.Storage != nil && v.Storage.Layout().ItemBytes > 0:
			return datatype.Int64, 2
		}
		return v.Type, 2
	case value.Logical:
		return datatype.Uint8, 1
	case value.Bits:
		return datatype.Uint8, (v.Width + 7) / 8
	case value.Numeral:
		return datatype.Uint8, v.Width
	}
	return v.Type, 1
}

// Path returns the variable's name with that of its group before it.
func (v *Variable) Path() string { return joinPath(v.Group, v.Name) }

// stored describes an element to a decoder.
func (v *Variable) stored(nullable bool) value.Stored {
	s := value.Stored{
		Kind: v.Kind, Type: v.Type, Width: v.Width, TrimBlanks: v.TrimBlanks, InnerNULs: v.InnerNULs,
		Decimals: v.Decimals, Nullable: nullable || v.NullLists, Untyped: v.Untyped,
	}
	if v.Item != nil {
		s.Item = new(v.Item.stored(v.NullItems))
	}
	return s
}

// storage returns where the variable's elements lie, or nil if it does not say.
func (v *Variable) storage(shape []int64) storage.Array {
	if v.Storage != nil || v.Source == nil {
		return v.Storage
	}
	strides := v.Strides
	if strides == nil {
		strides = grid.DenseStrides(shape, v.ElemSize())
	}
	return &storage.Strided{Source: v.Source, Offset: v.Offset, Shape: shape, Strides: strides}
}

// JoinCharacters returns the variable whose strings are the rows of v's last
// dimension. v is Text of Width 1, with at least one dimension.
func JoinCharacters(v *Variable) *Variable {
	joined, last := *v, len(v.Dims)-1
	joined.Characters, joined.Dims = v, v.Dims[:last:last]
	joined.Width, joined.WidthName = v.Dims[last].Len, v.Dims[last].Name
	switch {
	case v.Storage != nil:
		joined.Storage = storage.Joined(v.Storage, joined.Width)
	case v.Strides != nil && v.Strides[last] != 1:
		joined.Storage = storage.Joined(v.storage(lengths(v.Dims)), joined.Width)
	case v.Strides != nil:
		joined.Strides = v.Strides[:last:last]
	}
	return &joined
}

// beside returns the variable as it is read beside others, of which has says
// whether they have a dimension. If they have the one that its strings lie along,
// it holds a flag for each of their values, and each character stands alone.
func (v *Variable) beside(has func(Dim) bool) *Variable {
	if c := v.Characters; c != nil && has(c.Dims[len(c.Dims)-1]) {
		return c
	}
	return v
}

// Units returns the unit of the values, or "".
func (v *Variable) Units() string {
	if units, ok := v.Attrs.Text("units"); ok {
		return units
	}
	return v.Unit
}

func storedName(v *Variable) string {
	switch v.Kind {
	case value.Text:
		return "string"
	case value.Logical:
		return "bool"
	case value.Bits:
		return "bits"
	case value.Numeral:
		return "number"
	case value.Struct:
		return "struct"
	case value.List:
		if v.Item != nil && v.Item.Kind == value.Text {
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
