package gridded

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// keepStored has the stored values written with their own attributes, if a reader
// of the output would make the same of them. It reports whether that is so.
func (v *Var) keepStored(format Format) bool {
	raw := v.Array.Raw()
	if !raw.Dataset().Header().Coordinates || raw.Type().Nullable {
		return false
	}
	stored := *v
	stored.Array, stored.Attrs, stored.Type = raw, raw.Attrs(), raw.Type().Number
	switch source := raw.Variable(); {
	case source.Kind == value.Text && source.Type == datatype.Char && !format.Rich && (source.WidthName != "" || source.Width == 1 && v.isNetCDF()):
		stored.Type, stored.Width, stored.storedText = datatype.Char, source.Width, true
		if source.WidthName != "" {
			stored.inner = []model.Dim{{Name: source.WidthName, Len: source.Width}}
		}
		*v = stored
		return true
	case source.Kind != value.Number || fillCandidates[stored.Type] == nil:
		return false
	}
	meant := v.Array.Decoded().Coding()
	lacks, ok := stored.declareMissing(format, meant)
	if !ok {
		return false
	}
	*v = stored
	v.planDefaultFill(format, meant, lacks)
	return true
}

// isClassic reports whether the values come from a NetCDF classic file, whose
// attributes then need no change for another.
func (v *Var) isClassic() bool {
	h := v.Array.Dataset().Header()
	return h.Format == "netcdf" && !h.Derived
}

// isNetCDF reports whether the values come from a NetCDF file of any version. Only
// there do single characters join into strings, and may bytes be the default fill.
func (v *Var) isNetCDF() bool {
	h := v.Array.Dataset().Header()
	return h.Format == "netcdf" || strings.HasPrefix(h.Detail, "NetCDF-4")
}

// asRead returns what the variable's attributes say, without any default fill.
func (v *Var) asRead() value.Coding { return cf.Variable{Type: v.Type}.Coding(v.Attrs) }

// declareMissing gives the variable a _FillValue of its own type if its source has
// one in any form, and reports whether its attributes then say what is meant. They
// may still lack NetCDF's default fill.
func (v *Var) declareMissing(format Format, meant value.Coding) (lacksDefault, ok bool) {
	fills := cf.Numbers(v.Attrs, fillAttr)
	hasFill := len(fills) > 0
	switch {
	case v.isClassic() && !format.Rich:
	case len(fills) == 1 && v.mayEqual(fills[0]):
		v.setFill(fills[0])
	default:
		v.Attrs, hasFill = v.Attrs.Without(fillAttr), false
	}
	undeclared := v.difference(meant.Missing, v.asRead().Missing)
	if len(undeclared) == 1 && !hasFill {
		lacksDefault = len(v.difference(undeclared, []any{cf.DefaultFill(v.Type)})) == 0
		if !lacksDefault {
			v.setFill(undeclared[0])
		}
	}
	read := v.asRead()
	if lacksDefault {
		read.Missing = append(read.Missing, undeclared[0])
	}
	return lacksDefault, v.agree(meant, read)
}

// planDefaultFill deals with the value that is missing by default in NetCDF but in
// no other format, where the variable has no _FillValue.
func (v *Var) planDefaultFill(format Format, meant value.Coding, meansMissing bool) {
	switch {
	case len(cf.Numbers(v.Attrs, fillAttr)) > 0:
	case format.Rich && meansMissing && meant.Calendar == nil:
		v.DefaultFill = true
	case format.Rich && meansMissing:
		// xarray fails on a time that is so far off, unless it is declared missing.
		v.survey = func(each func(func(*value.Values)) error) error {
			taken, _, err := v.findCandidates(each)
			if taken[0] {
				v.setFill(v.candidate(0))
			}
			return err
		}
	case format.Rich || meansMissing || meant.Unsigned || v.Type.Size() == 1 && v.isNetCDF() && !v.Array.Dataset().Header().Derived:
	case len(v.difference([]any{cf.DefaultFill(v.Type)}, meant.Missing)) > 0:
		v.planFill(format)
	}
}

// agree reports whether the coding that a reader finds gives the values that are meant.
func (v *Var) agree(meant, read value.Coding) bool {
	// Which times become timestamps is the reader's affair, as long as it can date them.
	if meant.Clock != nil && (meant.Calendar == nil || read.Calendar == nil) || meant.Labels != nil || meant.FlipSign {
		return false
	}
	if read.Calendar != nil { // so is it whether the least int64 is no time
		meant.Missing, read.Missing = append(slices.Clip(meant.Missing), int64(math.MinInt64)), append(read.Missing, int64(math.MinInt64))
	}
	numbers := func(c value.Coding) []any {
		if !c.Scaled {
			c.Scale, c.Offset = 1, 0
		}
		return []any{c.Unsigned, c.Scale, c.Offset, fmt.Sprint(c.Min, c.Max, c.ScaledMin, c.ScaledMax)}
	}
	return reflect.DeepEqual(numbers(meant), numbers(read)) &&
		len(v.difference(meant.Missing, read.Missing))+len(v.difference(read.Missing, meant.Missing)) == 0
}

// mayEqual reports whether a stored value, read as signed or as unsigned, can equal
// a number. Packed integers often keep the NaN or the 1e20 of their floats as a _FillValue.
func (v *Var) mayEqual(number any) bool {
	x, isFloat := number.(float64)
	span := math.Ldexp(1, int(8*v.Type.Size()))
	return !isFloat || !value.IsInteger(v.Type) || x == math.Trunc(x) && x >= -span/2 && x < span
}

// difference returns the numbers that are not among others, once all are rounded to
// the variable's type. It leaves out those that no value can equal.
func (v *Var) difference(numbers, others []any) []any {
	spelling := func(number any) string {
		switch v.Type {
		case datatype.Float32, datatype.Float64:
			if number != nil {
				return fmt.Sprint(typed(number, v.Type))
			}
		default:
			if x, ok := number.(float64); ok {
				return strconv.FormatFloat(x, 'f', -1, 64)
			}
		}
		return fmt.Sprint(number)
	}
	seen := map[string]bool{}
	for _, number := range others {
		seen[spelling(number)] = true
	}
	var rest []any
	for _, number := range numbers {
		if text := spelling(number); !seen[text] && v.mayEqual(number) {
			rest, seen[text] = append(rest, number), true
		}
	}
	return rest
}
