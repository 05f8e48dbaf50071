package datatype

import (
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
)

// The basic types. There is one value of each, so == tells them apart.
var (
	Byte              = newBasic(basic.Byte) // never converted, and matches any other type
	Char              = newBasic(basic.Char)
	WChar             = newBasic(basic.WChar) // 4 bytes; 2 in external32
	Bool              = newBasic(basic.Bool)
	Int8              = newBasic(basic.Int8)
	Int16             = newBasic(basic.Int16)
	Int32             = newBasic(basic.Int32)
	Int64             = newBasic(basic.Int64)
	Uint8             = newBasic(basic.Uint8)
	Uint16            = newBasic(basic.Uint16)
	Uint32            = newBasic(basic.Uint32)
	Uint64            = newBasic(basic.Uint64)
	Float16           = newBasic(basic.Float16)
	Float32           = newBasic(basic.Float32)
	Float64           = newBasic(basic.Float64)
	Complex64         = newBasic(basic.Complex64)
	Complex128        = newBasic(basic.Complex128)
	Long              = newBasic(basic.Long)         // 8 bytes; 4 in external32
	UnsignedLong      = newBasic(basic.UnsignedLong) // 8 bytes; 4 in external32
	LongDouble        = newBasic(basic.LongDouble)   // x87 in 16 bytes; binary128 in external32
	LongDoubleComplex = newBasic(basic.LongDoubleComplex)
	Aint              = newBasic(basic.Aint)
	Offset            = newBasic(basic.Offset)
	Count             = newBasic(basic.Count)
)

// The pairs of MPI_MINLOC and MPI_MAXLOC: records of a "value" and an int32
// "index". Each counts as two elements.
var (
	FloatInt      = newPair("float_int", Float32)
	DoubleInt     = newPair("double_int", Float64)
	LongInt       = newPair("long_int", Long)
	ShortInt      = newPair("short_int", Int16)
	TwoInt        = newPair("two_int", Int32)
	LongDoubleInt = newPair("long_double_int", LongDouble)
)

// named holds the basic types and pairs by their names in the notation.
var named = map[string]*Type{}

// aliases holds MPI's names, without "MPI_", where they are not ours in capitals.
var aliases = map[string]string{
	"PACKED": "byte", "CHARACTER": "char", "C_BOOL": "bool", "CXX_BOOL": "bool",
	"SIGNED_CHAR": "int8", "SHORT": "int16", "INT": "int32", "LONG_LONG": "int64", "LONG_LONG_INT": "int64",
	"UNSIGNED_CHAR": "uint8", "UNSIGNED_SHORT": "uint16", "UNSIGNED": "uint32", "UNSIGNED_LONG_LONG": "uint64",
	"INT8_T": "int8", "INT16_T": "int16", "INT32_T": "int32", "INT64_T": "int64",
	"UINT8_T": "uint8", "UINT16_T": "uint16", "UINT32_T": "uint32", "UINT64_T": "uint64",
	"INTEGER": "int32", "INTEGER1": "int8", "INTEGER2": "int16", "INTEGER4": "int32", "INTEGER8": "int64",
	"FLOAT": "float32", "DOUBLE": "float64", "REAL": "float32", "DOUBLE_PRECISION": "float64",
	"REAL2": "float16", "REAL4": "float32", "REAL8": "float64",
	"C_COMPLEX": "complex64", "C_FLOAT_COMPLEX": "complex64", "CXX_FLOAT_COMPLEX": "complex64",
	"C_DOUBLE_COMPLEX": "complex128", "CXX_DOUBLE_COMPLEX": "complex128",
	"C_LONG_DOUBLE_COMPLEX": "long_double_complex", "CXX_LONG_DOUBLE_COMPLEX": "long_double_complex",
	"COMPLEX": "complex64", "DOUBLE_COMPLEX": "complex128", "COMPLEX8": "complex64", "COMPLEX16": "complex128",
	"2INT": "two_int", "2INTEGER": "two_int",
}

// Basic returns the basic type that all of t's elements have, or nil if they
// differ or there are none.
func (t *Type) Basic() *Type {
	if n := t.compile(basic.Native).Item().Node; n != nil {
		return named[n.Kind.String()]
	}
	return nil
}

func newBasic(kind basic.Kind) *Type { return predefine(kind.String(), element(kind)) }

func newPair(name string, value *Type) *Type {
	return predefine(name, &record{fields: []Field{{"value", value}, {"index", Int32}}})
}

func predefine(name string, s shape) *Type {
	t, err := derive(Named, s)
	if err != nil {
		panic(err) // the arguments are constants of this file
	}
	t.name, t.depth = name, 0
	named[name] = t
	return t
}

// An element is the shape of a basic type.
type element basic.Kind

func (e element) form(_ *checked.Math, rep basic.Rep) form {
	size := basic.Kind(e).Size(rep)
	return form{size: size, elements: 1, align: basic.Kind(e).Align(rep), data: interval{0, size}}
}

func (e element) compile(rep basic.Rep) loop.Placed { return loop.Run(1, basic.Kind(e).Unit(rep)) }

func (element) arguments() []argument { return nil }
