package npy

import (
	"bytes"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/dtype"
	"github.com/dtio/dtio/internal/format/records"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// element is how one value of a leaf is written: as so many units.
type element struct {
	leaf   *records.Leaf
	name   string // the dtype without its byte order
	unit   *datatype.Type
	units  int64
	encode records.Encoder
}

func (e *element) descr() string {
	if e.unit.Size() == 1 {
		return "|" + e.name
	}
	return "<" + e.name
}

// chooseElements also returns the surveys that learn how wide text must be.
func chooseElements(cols []*model.Column) ([]*element, records.Visitors, error) {
	var elements []*element
	surveys := records.Visitors{}
	for _, leaf := range records.Leaves(cols) {
		t := leaf.Type
		e := &element{leaf: leaf, unit: t.Number, units: 1, encode: records.AsDecoded}
		switch t.Kind {
		case value.List:
			return nil, nil, leaf.Errorf(errkind.ErrUnsupported,
				"a .npy file cannot hold variable-length lists: leave it out with --columns, or write Parquet or FITS")
		case value.Text:
			e.startText()
			surveys[leaf] = e.widen
		case value.Time:
			e.name = "M8[" + leaf.Type.UnitSymbol() + "]"
		case value.Duration:
			e.name = "m8[" + leaf.Type.UnitSymbol() + "]"
		case value.Date:
			e.name, e.unit, e.encode = "M8[D]", datatype.Int64, records.Map(1, putDate)
		default:
			if e.name = dtype.Name(t.Number); e.name[0] != 'f' && e.name[0] != 'c' {
				e.encode = e.refuseNulls
			}
		}
		elements = append(elements, e)
	}
	return elements, surveys, nil
}

func putDate(dst []int64, v *value.Values, i int) error {
	if dst[0] = int64(rawbytes.As[int32](v.Data)[i]); v.IsNull(i) {
		dst[0] = math.MinInt64 // NaT
	}
	return nil
}

func (e *element) refuseNulls(v *value.Values, first int64) ([]byte, error) {
	for i := 0; v.Nulls > 0; i++ {
		if v.IsNull(i) {
			return nil, e.leaf.Errorf(errkind.ErrValue, "value %d is missing, which %s in a .npy file cannot say: "+
				"write Parquet or FITS, or keep a file's fill values with --raw", first+int64(i), e.unit)
		}
	}
	return v.Data, nil
}

// startText keeps numpy's own byte strings as such. All other text is Unicode.
func (e *element) startText() {
	format := e.leaf.Array.Dataset().Header().Format
	e.unit, e.units = datatype.Uint32, max(e.leaf.Type.Chars, 1)
	if (format == "npy" || format == "npz") && e.leaf.Array.Variable().Type == datatype.Char {
		e.unit = datatype.Char
	}
}

// widen makes room for some strings.
func (e *element) widen(v *value.Values) error {
	for i := range v.Len {
		text := v.Bytes(i)
		chars := utf8.RuneCount(text)
		if chars != len(text) {
			e.unit = datatype.Uint32
		}
		if !utf8.Valid(text) || bytes.HasSuffix(text, []byte{0}) {
			return e.leaf.Errorf(errkind.ErrValue, "the string %.40q ends in a NUL or is not UTF-8, so it would not read back the same", text)
		}
		e.units = max(e.units, int64(chars))
	}
	return nil
}

func (e *element) finishText() {
	if e.unit == datatype.Char {
		e.name = fmt.Sprint("S", e.units)
		e.encode = records.Map(e.units, func(dst []byte, v *value.Values, i int) error {
			copy(dst, v.Bytes(i))
			return nil
		})
		return
	}
	e.name = fmt.Sprint("U", e.units)
	e.encode = records.Map(e.units, func(dst []rune, v *value.Values, i int) error {
		copy(dst, []rune(string(v.Bytes(i))))
		return nil
	})
}
