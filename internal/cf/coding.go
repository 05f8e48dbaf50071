package cf

import (
	"fmt"
	"math"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/value"
)

// A Variable is what the conventions need to know of a numeric variable, other
// than its attributes.
type Variable struct {
	Name string         // within its group
	Dims []string       // the names of its dimensions
	Type *datatype.Type // of the stored values
	// DefaultFill says that NetCDF's default fill is missing where there is no
	// _FillValue.
	DefaultFill bool
	// UntypedAttrs says that attributes have no width, as in JSON. An integer
	// that the variable's type holds then counts as being of that type.
	UntypedAttrs bool
	Group        *Group
}

// InheritedUnits returns the units of the coordinate whose cell bounds v holds,
// if v has none among its own attributes, and else "".
func (v Variable) InheritedUnits(attrs value.Attrs) string {
	if Text(attrs, "units") != "" {
		return ""
	}
	return Text(v.Group.parent(v), "units")
}

// Coding returns what the attributes say that the stored values mean. A
// malformed attribute is ignored, with a note.
func (v Variable) Coding(attrs value.Attrs) value.Coding {
	if !isInteger(v.Type) && !isFloat(v.Type) {
		return value.Coding{}
	}
	c := conventions{Variable: v, attrs: attrs}
	c.unsigned = c.isUnsigned()

	coding := value.Coding{Unsigned: c.unsigned}
	c.setMissing(&coding)
	c.setScale(&coding)
	c.setRange(&coding)
	coding.ScaledMin, coding.ScaledMax = loosened(&coding, coding.ScaledMin, -1), loosened(&coding, coding.ScaledMax, +1)
	c.setClock(&coding)
	c.noteMalformed(&coding)
	return coding
}

// defaultFills are what the NetCDF library leaves where nothing was written.
// Those of 1-byte types are not taken as missing (NetCDF User Guide, "Fill values").
var defaultFills = map[*datatype.Type]any{
	datatype.Int16: int64(-32767), datatype.Uint16: uint64(math.MaxUint16),
	datatype.Int32: int64(-2147483647), datatype.Uint32: uint64(math.MaxUint32),
	datatype.Int64: int64(-9223372036854775806), datatype.Uint64: uint64(math.MaxUint64 - 1),
	datatype.Float32: 0x1.ep122, datatype.Float64: 0x1.ep122,
}

// DefaultFill returns the value that NetCDF takes as missing in a variable of
// type t without a _FillValue, as an int64, a uint64 or a float64, or nil.
func DefaultFill(t *datatype.Type) any { return defaultFills[t] }

// conventions reads the attributes of one variable.
type conventions struct {
	Variable
	attrs    value.Attrs
	unsigned bool
}

// isUnsigned reports whether signed integers stand for unsigned ones: by the
// attribute _Unsigned, or by a valid range that only those could fill (CF 1.11,
// section 2.2).
func (c conventions) isUnsigned() bool {
	if !isSigned(c.Type) {
		return false
	}
	switch strings.ToLower(Text(c.attrs, "_Unsigned")) {
	case "true":
		return true
	case "false":
		return false
	}
	ends, endType := numbersOf(c.attrs, "valid_range")
	if len(ends) != 2 {
		least, _ := numbersOf(c.attrs, "valid_min")
		ends, endType = numbersOf(c.attrs, "valid_max")
		if len(least) != 1 || len(ends) != 1 {
			return false
		}
		ends = []any{least[0], ends[0]}
	}
	if !isInteger(endType) || asFloat(ends[0]) < 0 {
		return false
	}
	if top, ok := ends[1].(uint64); ok {
		return top > uint64(c.signedMax())
	}
	top, _ := ends[1].(int64)
	return top > c.signedMax()
}

func (c conventions) signedMax() int64 { return math.MaxInt64 >> (64 - 8*c.Type.Size()) }

// numbers returns an attribute's values, unsigned if they are of an unsigned
// variable's own type.
func (c conventions) numbers(name string) []any {
	numbers, attrType := numbersOf(c.attrs, name)
	if !c.unsigned || attrType != c.Type && !c.UntypedAttrs {
		return numbers
	}
	for i, number := range numbers {
		if x, ok := number.(int64); ok && x < 0 && x >= -c.signedMax()-1 {
			numbers[i] = uint64(x) & (math.MaxUint64 >> (64 - 8*c.Type.Size()))
		}
	}
	return numbers
}

func (c conventions) setMissing(coding *value.Coding) {
	coding.Missing = c.numbers("_FillValue")
	// Read as unsigned, the default fill lies in mid-range, among the data.
	if fill := defaultFills[c.Type]; fill != nil && c.DefaultFill && !c.unsigned && len(coding.Missing) == 0 {
		coding.Missing = []any{fill}
	}
	coding.Missing = append(coding.Missing, c.numbers("missing_value")...)
}

// noteMalformed points out the attributes that were meant to mark missing
// values and do not, since those values now pass for data.
func (c conventions) noteMalformed(coding *value.Coding) {
	for _, rule := range []struct {
		name  string
		count int // 0 for any
		want  string
	}{
		{"_FillValue", 0, "a number"}, {"missing_value", 0, "a number"},
		{"valid_range", 2, "two numbers"}, {"valid_min", 1, "one number"}, {"valid_max", 1, "one number"},
	} {
		_, present := c.attrs.Get(rule.name)
		if n := len(c.numbers(rule.name)); present && (n == 0 || rule.count > 0 && n != rule.count) {
			coding.Notes = append(coding.Notes, fmt.Sprintf("%s is not %s, so it is ignored", rule.name, rule.want))
		}
	}
}

func (c conventions) setScale(coding *value.Coding) {
	coding.Scale, coding.Single = 1, true
	take := func(name string, dst *float64) {
		numbers, attrType := numbersOf(c.attrs, name)
		x := math.NaN()
		if len(numbers) == 1 {
			x = asFloat(numbers[0])
		}
		if math.IsNaN(x) || math.IsInf(x, 0) {
			if _, present := c.attrs.Get(name); present {
				coding.Notes = append(coding.Notes, name+" is not one finite number, so it is ignored")
			}
			return
		}
		*dst, coding.Scaled = x, true
		coding.Single = coding.Single && attrType == datatype.Float32
	}
	take("scale_factor", &coding.Scale)
	take("add_offset", &coding.Offset)
}

// setRange follows practice where it departs from CF: a bound that is a float
// on packed integers is meant for the unpacked values.
func (c conventions) setRange(coding *value.Coding) {
	bounds := func(name string) (lo, hi *any) {
		if _, attrType := numbersOf(c.attrs, name); coding.Scaled && isFloat(attrType) && !isFloat(c.Type) {
			return &coding.ScaledMin, &coding.ScaledMax
		}
		return &coding.Min, &coding.Max
	}
	if both := c.numbers("valid_range"); len(both) == 2 {
		lo, hi := bounds("valid_range")
		*lo, *hi = both[0], both[1]
		if asFloat(both[0]) > asFloat(both[1]) {
			coding.Notes = append(coding.Notes, fmt.Sprintf("valid_range runs backwards, from %v to %v, "+
				"so every value is missing; --ignore-attr valid_range sets it aside", both[0], both[1]))
		} else {
			coding.RangeAttrs = []string{"valid_range"}
		}
		return
	}
	if one := c.numbers("valid_min"); len(one) == 1 {
		lo, _ := bounds("valid_min")
		*lo, coding.RangeAttrs = one[0], []string{"valid_min"}
	}
	if one := c.numbers("valid_max"); len(one) == 1 {
		_, hi := bounds("valid_max")
		*hi, coding.RangeAttrs = one[0], append(coding.RangeAttrs, "valid_max")
	}
}

// loosened moves a bound on unpacked values outwards by the rounding errors of
// float32 attributes, so that 1000 times 0.001 is still within a range that
// ends at 1. It stays clear of the next stored value.
func loosened(coding *value.Coding, bound any, outwards float64) any {
	x, ok := bound.(float64)
	if !ok {
		return bound
	}
	rounding := 0x1p-22 * (math.Abs(x) + math.Abs(coding.Offset))
	return x + outwards*min(rounding, math.Abs(coding.Scale)/2)
}
