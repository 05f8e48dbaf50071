// Package dtype parses numpy's names for element types, such as ">f4",
// "float32", "S16" and "<M8[ns]".
package dtype

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/rawbytes"
)

// DType is an element type as numpy describes it.
type DType struct {
	Order byte   // '<' or '>', or 0 where the name gives none
	Kind  byte   // one of b i u f c S U V M m O
	Size  int64  // in bytes
	Unit  string // of a datetime64 or timedelta64; "" if it has none
	Step  int64  // the number of units in one tick
}

var (
	names = map[string]string{
		"bool": "b1", "?": "b1", "O": "O8", "object": "O8",
		"int8": "i1", "int16": "i2", "int32": "i4", "int64": "i8",
		"uint8": "u1", "uint16": "u2", "uint32": "u4", "uint64": "u8",
		"float16": "f2", "float32": "f4", "float64": "f8", "complex64": "c8", "complex128": "c16",
		"half": "f2", "single": "f4", "double": "f8", "datetime64": "M8", "timedelta64": "m8",
		"b": "i1", "h": "i2", "i": "i4", "q": "i8", "B": "u1", "H": "u2", "I": "u4", "Q": "u8",
		"e": "f2", "f": "f4", "d": "f8", "F": "c8", "D": "c16",
	}
	numbers = map[string]*datatype.Type{
		"b1": datatype.Bool,
		"i1": datatype.Int8, "i2": datatype.Int16, "i4": datatype.Int32, "i8": datatype.Int64,
		"u1": datatype.Uint8, "u2": datatype.Uint16, "u4": datatype.Uint32, "u8": datatype.Uint64,
		"f2": datatype.Float16, "f4": datatype.Float32, "f8": datatype.Float64,
		"c8": datatype.Complex64, "c16": datatype.Complex128,
	}
	longDoubles = []string{"f12", "f16", "c24", "c32"}

	outline = lazyregexp.New(`^([<>=|]?)([\w?]+)(?:\[([1-9]\d{0,8})?(Y|M|W|D|h|m|s|ms|us|ns|ps|fs|as)\])?$`)
	sized   = lazyregexp.New(`^([biufcSaUVMmO])(0|[1-9]\d{0,9})$`)
)

// Parse reads a type's name. Names whose size depends on the machine, such as
// "long" and "float", are refused.
func Parse(text string) (DType, error) {
	if d, ok := parse(strings.TrimSpace(text)); ok {
		return d, nil
	}
	return DType{}, fmt.Errorf("unknown dtype %q: expected a name such as float32 or int16, "+
		"or a byte order, kind and size such as '>f4', '<i2', '<c8' or 'S16'", text)
}

func parse(text string) (d DType, ok bool) {
	parts := outline.FindStringSubmatch(text)
	if parts == nil {
		return d, false
	}
	order, name, step, unit := parts[1], parts[2], parts[3], parts[4]
	if short, known := names[name]; known {
		name = short
	}
	match := sized.FindStringSubmatch(name)
	if match == nil {
		return d, false
	}
	d = DType{Kind: match[1][0], Unit: unit, Step: 1}
	d.Size, _ = strconv.ParseInt(match[2], 10, 64)
	if step != "" {
		d.Step, _ = strconv.ParseInt(step, 10, 64)
	}
	switch order {
	case "<", ">":
		d.Order = order[0]
	case "=":
		if d.Order = '<'; rawbytes.BigEndian {
			d.Order = '>'
		}
	}
	switch d.Kind {
	case 'M', 'm':
		return d, d.Size == 8
	case 'a':
		d.Kind = 'S'
	case 'U':
		d.Size *= 4
	case 'b', 'i', 'u', 'f', 'c':
		return d, unit == "" && (numbers[name] != nil || slices.Contains(longDoubles, name))
	}
	return d, unit == ""
}

// Number returns the basic type of a bool or number. It is nil for other
// kinds, and for long doubles, whose form the name does not tell.
func (d DType) Number() *datatype.Type {
	return numbers[fmt.Sprintf("%c%d", d.Kind, d.Size)]
}

// Name returns the kind and size of a basic type, such as "f4", or "" if numpy
// has no portable one for it.
func Name(t *datatype.Type) string {
	for name, number := range numbers {
		if number == t {
			return name
		}
	}
	return ""
}
