package netcdf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dtio/dtio/internal/cftime"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/model"
)

// defaultFills are what the NetCDF library leaves where nothing was written.
// Those of 1-byte types are not taken as missing (NetCDF User Guide, "Fill values").
var defaultFills = map[cdf.Type]any{
	cdf.Short: int64(-32767), cdf.UShort: uint64(math.MaxUint16),
	cdf.Int: int64(-2147483647), cdf.UInt: uint64(math.MaxUint32),
	cdf.Int64: int64(-9223372036854775806), cdf.UInt64: uint64(math.MaxUint64 - 1),
	cdf.Float: 0x1.ep122, cdf.Double: 0x1.ep122,
}

// conventions reads the CF attributes of a numeric variable. One that is
// malformed is ignored.
type conventions struct {
	stored      cdf.Type
	defaultFill bool
	calendar    string // holds unless the variable names its own

	attrs    model.Attrs
	unsigned bool
}

func (c conventions) coding(attrs model.Attrs) model.Coding {
	flag, _ := attrs.Text("_Unsigned")
	signed := c.stored == cdf.Byte || c.stored == cdf.Short || c.stored == cdf.Int || c.stored == cdf.Int64
	c.attrs, c.unsigned = attrs, signed && strings.EqualFold(strings.TrimSpace(flag), "true")

	coding := model.Coding{Unsigned: c.unsigned, Missing: c.numbers("_FillValue")}
	if fill, ok := defaultFills[c.stored]; ok && c.defaultFill && len(coding.Missing) == 0 {
		coding.Missing = []any{c.asStored(fill)}
	}
	coding.Missing = append(coding.Missing, c.numbers("missing_value")...)
	c.setScale(&coding)
	c.setRange(&coding)
	coding.ScaledMin, coding.ScaledMax = loosened(&coding, coding.ScaledMin, -1), loosened(&coding, coding.ScaledMax, +1)
	c.setClock(&coding)
	c.noteMalformed(&coding)
	return coding
}

// noteMalformed points out the attributes that were meant to mark missing
// values and do not, since those values now pass for data.
func (c conventions) noteMalformed(coding *model.Coding) {
	for _, rule := range []struct {
		name  string
		count int // 0 for any
		want  string
	}{
		{"_FillValue", 0, "a number"}, {"missing_value", 0, "a number"},
		{"valid_range", 2, "two numbers"}, {"valid_min", 1, "one number"}, {"valid_max", 1, "one number"},
	} {
		_, present := c.attrs.Get(rule.name)
		if n := len(c.attrs.Numbers(rule.name)); present && (n == 0 || rule.count > 0 && n != rule.count) {
			coding.Notes = append(coding.Notes, fmt.Sprintf("%s is not %s, so it is ignored", rule.name, rule.want))
		}
	}
}

// boundsParents returns, by the name of a variable of cell bounds, the attributes
// of the coordinate that it belongs to (CF 1.11, sections 7.1 and 7.4).
func boundsParents(vars []*model.Variable) map[string]model.Attrs {
	parents := map[string]model.Attrs{}
	for _, v := range vars {
		for _, link := range []string{"bounds", "climatology"} {
			if name, ok := v.Attrs.Text(link); ok && name != v.Name && parents[name] == nil {
				parents[name] = v.Attrs
			}
		}
	}
	return parents
}

// numbers returns an attribute's values, unsigned if they are of an unsigned
// variable's own type.
func (c conventions) numbers(name string) []any {
	numbers := c.attrs.Numbers(name)
	if c.typeOf(name) == c.stored {
		for i, x := range numbers {
			numbers[i] = c.asStored(x)
		}
	}
	return numbers
}

func (c conventions) asStored(number any) any {
	if x, ok := number.(int64); ok && c.unsigned {
		return uint64(x) & (math.MaxUint64 >> (64 - 8*c.stored.Size()))
	}
	return number
}

func (c conventions) typeOf(name string) cdf.Type {
	a, _ := c.attrs.Get(name)
	return typeOfAttr(a)
}

func isFloat(t cdf.Type) bool { return t == cdf.Float || t == cdf.Double }

func (c conventions) setScale(coding *model.Coding) {
	coding.Scale, coding.Single = 1, true
	take := func(name string, dst *float64) {
		x, ok := c.attrs.Float(name)
		if !ok || math.IsNaN(x) || math.IsInf(x, 0) {
			if _, present := c.attrs.Get(name); present {
				coding.Notes = append(coding.Notes, name+" is not one finite number, so it is ignored")
			}
			return
		}
		*dst, coding.Scaled = x, true
		coding.Single = coding.Single && c.typeOf(name) == cdf.Float
	}
	take("scale_factor", &coding.Scale)
	take("add_offset", &coding.Offset)
}

// setRange follows practice where it departs from CF: a bound that is a float
// on packed integers is meant for the unpacked values.
func (c conventions) setRange(coding *model.Coding) {
	bounds := func(name string) (lo, hi *any) {
		if coding.Scaled && isFloat(c.typeOf(name)) && !isFloat(c.stored) {
			return &coding.ScaledMin, &coding.ScaledMax
		}
		return &coding.Min, &coding.Max
	}
	if both := c.numbers("valid_range"); len(both) == 2 {
		lo, hi := bounds("valid_range")
		*lo, *hi = both[0], both[1]
		if model.Descends(both[0], both[1]) {
			coding.Notes = append(coding.Notes, fmt.Sprintf("valid_range runs backwards, from %v to %v, "+
				"so every value is missing; --ignore-attr valid_range sets it aside", both[0], both[1]))
		}
		return
	}
	if one := c.numbers("valid_min"); len(one) == 1 {
		lo, _ := bounds("valid_min")
		*lo = one[0]
	}
	if one := c.numbers("valid_max"); len(one) == 1 {
		_, hi := bounds("valid_max")
		*hi = one[0]
	}
}

// loosened moves a bound on unpacked values outwards by the rounding errors of
// float32 attributes, so that 1000 times 0.001 is still within a range that
// ends at 1. It stays clear of the next stored value.
func loosened(coding *model.Coding, bound any, outwards float64) any {
	x, ok := bound.(float64)
	if !ok {
		return bound
	}
	rounding := 0x1p-22 * (math.Abs(x) + math.Abs(coding.Offset))
	return x + outwards*min(rounding, math.Abs(coding.Scale)/2)
}

func (c conventions) setClock(coding *model.Coding) {
	units, _ := c.attrs.Text("units")
	calendar, _ := c.attrs.Text("calendar")
	epoch, step, err := cftime.Units(units, cmp.Or(calendar, c.calendar))
	clock := &model.Clock{Kind: model.Time, Unit: time.Microsecond, Epoch: epoch.UnixMicro(), Step: step.Microseconds()}
	if step == time.Nanosecond { // which microseconds would cut short
		clock.Unit, clock.Epoch, clock.Step = step, epoch.UnixNano(), 1
		if err == nil && !time.Unix(0, clock.Epoch).Equal(epoch) {
			err = errors.New("nanosecond timestamps do not reach its epoch")
		}
	}
	switch {
	case err == nil:
		coding.Clock = clock
		if c.stored == cdf.Int64 && !c.unsigned {
			// xarray writes numpy's NaT as it is, without a _FillValue.
			coding.Missing = append(coding.Missing, int64(math.MinInt64))
		}
	case !errors.Is(err, cftime.ErrNotTime):
		coding.Notes = append(coding.Notes, fmt.Sprintf("%v, so the times stay numbers in %q", err, units))
	}
}
