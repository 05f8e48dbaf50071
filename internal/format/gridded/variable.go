package gridded

import (
	"slices"
	"strings"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A Var is one variable of the output.
type Var struct {
	Name string
	// Array gives the values, which [Var.Encode] turns into those of the output.
	Array *model.Array
	// Dims are the array's, and then those that lie within one of its elements:
	// bits and, unless the format is rich, characters and the parts of a complex number.
	Dims  []model.Dim
	Attrs value.Attrs
	// Type is that of one number as it is written, or Char for text.
	Type  *datatype.Type
	Width int64  // the bytes of the longest string
	Fill  []byte // the _FillValue in native form, or nil
	// DefaultFill says that NetCDF's default fill is missing, though a rich format has none.
	// A _FillValue would say so too, but to readers that take it for a number in the source.
	DefaultFill bool
	// IsCoordinate says that the variable tells where the others' values lie.
	IsCoordinate bool

	source      *model.Array // as the selection chose it
	inner       []model.Dim
	coordinates []string // to be added to the attribute of that name
	storedText  bool     // the characters are copied as they are
	widened     bool     // the numbers are converted to Type
	// survey, unless nil, completes the form from the values, which each goes through.
	survey func(each func(visit func(*value.Values)) error) error
}

func (v *Var) setAttr(name string, x any) {
	v.Attrs = append(slices.Clip(v.Attrs.Without(name)), value.Attr{Name: name, Value: x})
}

// chooseForm settles how the values are written, as far as that is known without them.
func (v *Var) chooseForm(format Format) {
	if !v.keepStored(format) {
		v.decode(format)
	}
}

var unitNames = map[time.Duration]string{
	time.Second: "seconds", time.Millisecond: "milliseconds", time.Microsecond: "microseconds", time.Nanosecond: "nanoseconds",
}

// decode finds a form for the decoded values.
func (v *Var) decode(format Format) {
	a, t := v.Array, v.Array.Type()
	// Attributes that a reader would decode by must not act a second time.
	v.Attrs = a.Attrs().Without(model.CodingAttrs...)
	if !a.Dataset().Header().Coordinates || a.IsRaw() {
		// Nor has any decoding used them up, and the values may mean nothing without them.
		for _, name := range model.CodingAttrs {
			if attr, ok := a.Attrs().Get(name); ok {
				v.setAttr("source_"+strings.TrimPrefix(name, "_"), attr.Value)
			}
		}
	}
	if units := a.Units(); units != "" {
		v.setAttr("units", units)
	}
	switch t.Kind {
	case value.Text:
		v.planText(format)
		return
	case value.Time:
		v.setClock(unitNames[t.Unit])
	case value.Date:
		v.setClock("days")
	case value.Duration:
		// Without a dtype, xarray leaves the integers, and the least of them for a null.
		v.setAttr("units", unitNames[t.Unit])
		v.setAttr("dtype", "timedelta64["+t.UnitSymbol()+"]")
	}
	if len(t.Shape) > 0 {
		v.inner = []model.Dim{{Name: v.Name + "_bit", Len: t.Cell()}}
	}
	v.planNumbers(format, t)
}

func (v *Var) setClock(unit string) {
	v.setAttr("units", unit+" since 1970-01-01 00:00:00")
	v.setAttr("calendar", "proleptic_gregorian")
}

// planText makes room for the longest string. A null becomes an empty one.
func (v *Var) planText(format Format) {
	v.Type, v.Width, v.Attrs = datatype.Char, 1, v.Attrs.Without("_Encoding")
	if !format.Rich {
		v.setAttr("_Encoding", "utf-8")
	}
	v.survey = func(each func(func(*value.Values)) error) error {
		err := each(func(values *value.Values) {
			for i := range values.Len {
				v.Width = max(v.Width, int64(len(values.Bytes(i))))
			}
		})
		if !format.Rich {
			v.inner = []model.Dim{{Name: v.Name + "_strlen", Len: v.Width}}
		}
		return err
	}
}

func (v *Var) planNumbers(format Format, t *value.Type) {
	v.Type = t.Number
	// A rich format has every type, and NaNs stand for a complex number's nulls.
	if format.Rich && (!t.Nullable || value.IsComplex(t.Number)) {
		return
	}
	switch t.Number {
	case datatype.Bool:
		v.Type = datatype.Int8
	case datatype.Float16:
		v.Type, v.widened = datatype.Float32, true
	case datatype.Complex64:
		v.Type, v.inner = datatype.Float32, []model.Dim{{Name: "complex", Len: 2}}
	case datatype.Complex128:
		v.Type, v.inner = datatype.Float64, []model.Dim{{Name: "complex", Len: 2}}
	}
	if t.Number != datatype.Bool || t.Nullable {
		v.planFill(format)
	}
}

// ElementSize returns the bytes that [Var.Encode] makes of one of the array's elements.
func (v *Var) ElementSize() int64 {
	if v.Type == datatype.Char {
		return v.Width
	}
	size := v.Type.Size()
	for _, d := range v.inner {
		size *= d.Len
	}
	return size
}

// A Scratch is the memory that encoding needs. The zero value is ready for use.
type Scratch struct {
	bytes   []byte
	numbers []float64
}

// Encode returns values of the variable's Array as dense native values of its
// Type. Text is padded with NULs. It may overwrite values, and its result lasts
// until they or the scratch are used again.
func (v *Var) Encode(s *Scratch, values *value.Values) []byte {
	switch {
	case v.storedText:
		return values.Stored().Data
	case v.Type == datatype.Char:
		s.bytes = storage.Sized(s.bytes, int64(values.Len)*v.Width)
		clear(s.bytes)
		for i := range values.Len {
			copy(s.bytes[int64(i)*v.Width:][:v.Width], values.Bytes(i))
		}
		return s.bytes
	}
	data := v.numbers(s, values)
	v.putFills(data, values)
	return data
}

// numbers returns values as native numbers of the variable's type.
func (v *Var) numbers(s *Scratch, values *value.Values) []byte {
	if !v.widened {
		return values.Data
	}
	// The wider type holds every value, so the way through float64 is exact.
	s.numbers = values.Float64s(v.Array.Type(), s.numbers)
	s.bytes = storage.Sized(s.bytes, int64(values.Len)*v.Type.Size())
	switch v.Type {
	case datatype.Int16:
		narrow(rawbytes.As[int16](s.bytes), s.numbers)
	case datatype.Int32:
		narrow(rawbytes.As[int32](s.bytes), s.numbers)
	case datatype.Float32:
		narrow(rawbytes.As[float32](s.bytes), s.numbers)
	default:
		return rawbytes.Of(s.numbers)
	}
	return s.bytes
}

func narrow[T int16 | int32 | float32](dst []T, src []float64) {
	for i, x := range src {
		dst[i] = T(x)
	}
}
