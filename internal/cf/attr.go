package cf

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/value"
)

// Text returns an attribute that holds one string, without blanks around it,
// or else "". NetCDF-4 may store that string as a list of one.
func Text(attrs value.Attrs, name string) string {
	a, _ := attrs.Get(name)
	switch text := a.Value.(type) {
	case string:
		return strings.TrimSpace(text)
	case []string:
		if len(text) == 1 {
			return strings.TrimSpace(text[0])
		}
	}
	return ""
}

// decimalPattern leaves out the forms that only Go would read, such as 0x1p4.
var decimalPattern = lazyregexp.New(`(?i)^([+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|[+-]?inf(inity)?)$`)

// Numbers returns an attribute's values, each an int64, a uint64 or a float64.
// Text that is one number counts as that number.
func Numbers(attrs value.Attrs, name string) []any {
	numbers, _ := numbersOf(attrs, name)
	return numbers
}

// numbersOf returns an attribute's values, each an int64, a uint64 or a
// float64, and their type. Text that is one number counts as that number.
func numbersOf(attrs value.Attrs, name string) ([]any, *datatype.Type) {
	text := Text(attrs, name)
	if text == "" {
		a, _ := attrs.Get(name)
		return attrs.Numbers(name), attrTypes[reflect.TypeOf(a.Value)]
	}
	if x, err := strconv.ParseInt(text, 10, 64); err == nil {
		return []any{x}, datatype.Int64
	}
	if x, err := strconv.ParseUint(text, 10, 64); err == nil {
		return []any{x}, datatype.Uint64
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && decimalPattern.MatchString(text) {
		return []any{x}, datatype.Float64
	}
	return nil, nil
}

var attrTypes = map[reflect.Type]*datatype.Type{
	reflect.TypeFor[[]int8](): datatype.Int8, reflect.TypeFor[[]uint8](): datatype.Uint8,
	reflect.TypeFor[[]int16](): datatype.Int16, reflect.TypeFor[[]uint16](): datatype.Uint16,
	reflect.TypeFor[[]int32](): datatype.Int32, reflect.TypeFor[[]uint32](): datatype.Uint32,
	reflect.TypeFor[[]int64](): datatype.Int64, reflect.TypeFor[[]uint64](): datatype.Uint64,
	reflect.TypeFor[[]float32](): datatype.Float32, reflect.TypeFor[[]float64](): datatype.Float64,
}

func isFloat(t *datatype.Type) bool {
	return t == datatype.Float16 || t == datatype.Float32 || t == datatype.Float64
}

func isSigned(t *datatype.Type) bool {
	return t == datatype.Int8 || t == datatype.Int16 || t == datatype.Int32 || t == datatype.Int64
}

func isInteger(t *datatype.Type) bool {
	return isSigned(t) || t == datatype.Uint8 || t == datatype.Uint16 || t == datatype.Uint32 || t == datatype.Uint64
}

// asFloat rounds one of the values that numbersOf returns.
func asFloat(number any) float64 {
	switch x := number.(type) {
	case int64:
		return float64(x)
	case uint64:
		return float64(x)
	}
	x, _ := number.(float64)
	return x
}
