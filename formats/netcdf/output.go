package netcdf

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/segment"
)

// An output is the source of one variable's values.
type output struct {
	array  *model.Array
	stored *cdf.Var // in the finished header
	typ    cdf.Type
	attrs  model.Attrs
	inner  []model.Dim // along which one element's characters, bits or parts lie

	verbatim bool   // the stored values are copied
	widened  bool   // the decoded values are converted to typ
	fill     []byte // a native value of typ that stands for null, or nil

	name    string
	isValue bool
	// survey, unless nil, reads the values to complete the output's form.
	survey func(context.Context) error
	scan   *model.Scan
	column int // in the scan
}

// scratch is the memory that reading an output needs.
type scratch struct {
	values  model.Values
	bytes   []byte
	numbers []float64
}

// newStoredOutput copies a variable of a NetCDF file.
func newStoredOutput(a *model.Array, _ string) (*output, error) {
	v := a.Variable()
	o := &output{array: a, attrs: a.Attrs(), verbatim: true}
	o.typ, _ = cdf.TypeOf(v.Type)
	if v.WidthName != "" {
		o.inner = []model.Dim{{Name: v.WidthName, Len: v.Width}}
	}
	return o, nil
}

var unitNames = map[time.Duration]string{
	time.Second: "seconds", time.Millisecond: "milliseconds", time.Microsecond: "microseconds", time.Nanosecond: "nanoseconds",
}

// newDecodedOutput finds a NetCDF form for the decoded values of another format.
func newDecodedOutput(a *model.Array, name string) (*output, error) {
	t := a.Type()
	// Attributes that a reader would decode by must not act a second time.
	o := &output{array: a, attrs: a.Attrs().Without(model.CodingAttrs...)}
	if a.Dataset().Header().Format != "netcdf" {
		// Nor has any decoding used them up, and the values may mean nothing without them.
		for _, name := range model.CodingAttrs {
			if attr, ok := a.Attrs().Get(name); ok {
				o.attrs = withAttr(o.attrs, "source_"+strings.TrimPrefix(name, "_"), attr.Value)
			}
		}
	}
	if units := a.Units(); units != "" {
		o.attrs = withAttr(o.attrs, "units", units)
	}
	switch t.Kind {
	case model.List:
		return nil, a.Fail(model.ErrValue, "NetCDF classic cannot hold lists whose lengths vary; Parquet, Arrow and FITS can")
	case model.Text:
		o.survey = o.planText
		return o, nil
	case model.Time:
		o.setClock(unitNames[t.Unit])
	case model.Date:
		o.setClock("days")
	case model.Duration:
		// Without a dtype, xarray leaves the integers, and the least of them for a null.
		o.attrs = withAttr(withAttr(o.attrs, "units", unitNames[t.Unit]), "dtype", "timedelta64["+t.UnitSymbol()+"]")
	}
	if len(t.Shape) > 0 {
		o.inner = []model.Dim{{Name: name + "_bit", Len: t.Cell()}}
	}
	o.planNumbers(t)
	return o, nil
}

func (o *output) setClock(unit string) {
	o.attrs = withAttr(withAttr(o.attrs, "units", unit+" since 1970-01-01 00:00:00"), "calendar", "proleptic_gregorian")
}

// planText makes room for the longest string. A null becomes an empty one.
func (o *output) planText(ctx context.Context) error {
	width := 1
	err := o.scan.EachOf(ctx, o.column, func(_ int64, v *model.Values) {
		for i := range v.Len {
			width = max(width, len(v.Bytes(i)))
		}
	})
	o.typ, o.inner = cdf.Char, []model.Dim{{Name: o.name + "_strlen", Len: int64(width)}}
	o.attrs = withAttr(o.attrs, "_Encoding", "utf-8")
	return err
}

func (o *output) planNumbers(t *model.Type) {
	switch t.Number {
	case datatype.Bool:
		o.typ = cdf.Byte
	case datatype.Float16:
		o.typ, o.widened = cdf.Float, true
	case datatype.Complex64:
		o.typ, o.inner = cdf.Float, []model.Dim{{Name: "complex", Len: 2}}
	case datatype.Complex128:
		o.typ, o.inner = cdf.Double, []model.Dim{{Name: "complex", Len: 2}}
	default:
		o.typ, _ = cdf.TypeOf(t.Number)
	}
	if t.Number != datatype.Bool || t.Nullable {
		o.survey = o.chooseFill
	}
}

// elementSize returns the bytes that one of the array's elements takes in the file.
func (o *output) elementSize() int64 {
	size := o.typ.Size()
	for _, d := range o.inner {
		size *= d.Len
	}
	return size
}

// batch returns how many elements to read at a time.
func (o *output) batch() int64 {
	return min(o.array.Batch(batchBytes), max(batchBytes/o.elementSize(), 1))
}

// read returns n elements, from first on, as native values of the output's type.
func (o *output) read(ctx context.Context, s *scratch, first, n int64) (segment.Buffer, error) {
	b := segment.Buffer{Type: o.typ.Basic(), Count: n * o.elementSize() / o.typ.Size()}
	var err error
	if o.verbatim {
		s.bytes, err = o.scan.ReadStored(ctx, o.column, s.bytes, first, n)
		b.Data = s.bytes
	} else if err = o.scan.ReadElements(ctx, o.column, &s.values, first, n); err == nil {
		b.Data = o.encode(s, &s.values)
		o.putFills(b.Data, &s.values)
	}
	return b, err
}

// encode returns decoded values as native values of the output's type.
func (o *output) encode(s *scratch, v *model.Values) []byte {
	if o.typ != cdf.Char && !o.widened {
		return v.Data
	}
	if o.typ == cdf.Char {
		s.bytes = storage.Sized(s.bytes, int64(v.Len)*o.elementSize())
		clear(s.bytes)
		for i, cell := range slices.Collect(slices.Chunk(s.bytes, int(o.elementSize()))) {
			copy(cell, v.Bytes(i))
		}
		return s.bytes
	}
	// The wider type holds every value, so the way through float64 is exact.
	s.numbers = v.Float64s(o.array.Type(), s.numbers)
	s.bytes = storage.Sized(s.bytes, int64(v.Len)*o.typ.Size())
	switch o.typ {
	case cdf.Short:
		narrow(rawbytes.As[int16](s.bytes), s.numbers)
	case cdf.Int:
		narrow(rawbytes.As[int32](s.bytes), s.numbers)
	case cdf.Float:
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
