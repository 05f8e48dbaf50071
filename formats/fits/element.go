package fits

import (
	"slices"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/records"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// element is how one value is stored: as so many units of a TFORM code.
type element struct {
	code       byte
	unit       *datatype.Type
	units      int64
	zero, null any // the values of TZERO and TNULL, or nil
	encode     records.Encoder

	// survey, unless nil, must see all values. After it, settle completes the element.
	survey func(*value.Values) error
	settle func() error
}

func (e *element) choose(leaf *records.Leaf, t *value.Type, isImage bool) {
	*e = element{units: 1, encode: records.AsDecoded, settle: func() error { return nil }}
	switch {
	case t.Kind == value.Text:
		e.chooseText(leaf, t.Chars, func(dst []byte, v *value.Values, i int) []byte { return append(dst, v.Bytes(i)...) })
	case t.Kind == value.Time || t.Kind == value.Date:
		e.chooseText(leaf, 0, isoTimes(t))
	case t.Number == datatype.Bool && !isImage:
		e.code, e.unit, e.encode = 'L', datatype.Uint8, records.Map(1, putLogical)
	case t.Number == datatype.Float16:
		e.store(datatype.Float32)
		e.encode = halves(t)
	case integerTypes[t.Number].size > 0:
		e.chooseInteger(leaf, t)
	default:
		e.store(t.Number)
	}
}

func (e *element) store(unit *datatype.Type) {
	for code, t := range numberTypes {
		if t == unit {
			e.code, e.unit = code, unit
		}
	}
}

func putLogical(dst []byte, v *value.Values, i int) error {
	if !v.IsNull(i) {
		dst[0] = "FT"[min(v.Data[i], 1)]
	}
	return nil
}

// halves widens float16, which FITS lacks, to float32.
func halves(t *value.Type) records.Encoder {
	var doubles []float64
	var singles []float32
	return func(v *value.Values, _ int64) ([]byte, error) {
		doubles, singles = v.Float64s(t, doubles), singles[:0]
		for _, x := range doubles {
			singles = append(singles, float32(x))
		}
		return rawbytes.Of(singles), nil
	}
}

// A speller appends the text of value i.
type speller func(dst []byte, v *value.Values, i int) []byte

var timeLayouts = map[time.Duration]string{
	time.Second: "2006-01-02T15:04:05", time.Millisecond: "2006-01-02T15:04:05.000",
	time.Microsecond: "2006-01-02T15:04:05.000000", time.Nanosecond: "2006-01-02T15:04:05.000000000",
}

// isoTimes spells times as the standard does, in UTC (FITS 4.0, section 9.1.1).
func isoTimes(t *value.Type) speller {
	return func(dst []byte, v *value.Values, i int) []byte {
		switch {
		case v.IsNull(i):
			return dst
		case t.Kind == value.Date:
			return t.TimeOf(int64(rawbytes.As[int32](v.Data)[i])).AppendFormat(dst, time.DateOnly)
		}
		return t.TimeOf(rawbytes.As[int64](v.Data)[i]).AppendFormat(dst, timeLayouts[t.Unit])
	}
}

// chooseText makes the column as wide as its longest string, and pads with NULs.
func (e *element) chooseText(leaf *records.Leaf, width int64, spell speller) {
	e.code, e.unit, e.units = 'A', datatype.Char, max(width, 1)
	var text []byte
	e.survey = func(v *value.Values) error {
		for i := range v.Len {
			text = spell(text[:0], v, i)
			if slices.ContainsFunc(text, func(b byte) bool { return b < ' ' || b > '~' }) {
				return leaf.Errorf(errkind.ErrValue,
					"the string %.40q is not printable ASCII, which is all that FITS holds: leave the column out, or write Parquet or .npy", text)
			}
			e.units = max(e.units, int64(len(text)))
		}
		return nil
	}
	e.settle = func() error {
		e.encode = records.Map(e.units, func(dst []byte, v *value.Values, i int) error {
			text = spell(text[:0], v, i)
			copy(dst, text)
			return nil
		})
		return nil
	}
}
