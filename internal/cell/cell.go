// Package cell turns decoded values into text, for CSV files, terminals and
// metadata. Numbers take the shortest form that reads back exactly, times are
// RFC 3339, and whatever holds several values is JSON.
package cell

import (
	"encoding/json"
	"time"

	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// Append appends the text of one row of v. A null adds nothing, and a string
// is added as it is. If digits is not 0, float32 and float16 values are
// rounded to so many significant digits.
func Append(dst []byte, t *value.Type, v *value.Values, row, digits int) []byte {
	switch {
	case len(t.Shape) > 0:
		return appendNested(dst, t, t.Shape, v, row, digits)
	case v.IsNull(row):
		return dst
	case t.Kind == value.Number:
		return appendNumber(dst, t, v, row, digits)
	case t.Kind == value.Text:
		return append(dst, v.Bytes(row)...)
	case t.Kind == value.List || t.Kind == value.Struct:
		return appendJSON(dst, t, v, row, digits)
	}
	return appendTime(dst, t, v, row)
}

// IsNull reports whether a row of v is a single null.
func IsNull(t *value.Type, v *value.Values, row int) bool {
	return len(t.Shape) == 0 && v.IsNull(row)
}

// appendNested appends the i'th array of the given shape in v.
func appendNested(dst []byte, t *value.Type, shape []int64, v *value.Values, i, digits int) []byte {
	if len(shape) == 0 {
		return appendJSON(dst, t, v, i, digits)
	}
	if t.Cell() == 0 {
		return append(dst, "[]"...) // however many empty arrays the shape describes
	}
	n := int(shape[0])
	return appendArray(dst, n, func(dst []byte, j int) []byte {
		return appendNested(dst, t, shape[1:], v, i*n+j, digits)
	})
}

func appendArray(dst []byte, n int, item func(dst []byte, i int) []byte) []byte {
	dst = append(dst, '[')
	for i := range n {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = item(dst, i)
	}
	return append(dst, ']')
}

// appendJSON appends the single value i. JSON has no word for NaN and the
// infinities; they are written as JavaScript and Python write them.
func appendJSON(dst []byte, t *value.Type, v *value.Values, i, digits int) []byte {
	if v.IsNull(i) {
		return append(dst, "null"...)
	}
	switch t.Kind {
	case value.Number:
		if part := complexPart(t); part != nil {
			return appendArray(dst, 2, func(dst []byte, j int) []byte {
				return appendNumber(dst, part, v, 2*i+j, digits)
			})
		}
		return appendNumber(dst, t, v, i, digits)
	case value.Text:
		return appendString(dst, string(v.Bytes(i)))
	case value.List:
		first := int(v.Offsets[i])
		return appendArray(dst, int(v.Offsets[i+1])-first, func(dst []byte, j int) []byte {
			return appendNested(dst, t.Item, t.Item.Shape, &v.Children[0], first+j, digits)
		})
	case value.Struct:
		return appendObject(dst, t, v, i, digits)
	case value.Duration:
		return appendTime(dst, t, v, i)
	}
	return append(appendTime(append(dst, '"'), t, v, i), '"')
}

func appendObject(dst []byte, t *value.Type, v *value.Values, i, digits int) []byte {
	dst = append(dst, '{')
	for j, f := range t.Fields {
		if j > 0 {
			dst = append(dst, ',')
		}
		dst = append(appendString(dst, f.Name), ':')
		dst = appendNested(dst, f.Type, f.Type.Shape, &v.Children[j], i, digits)
	}
	return append(dst, '}')
}

func appendString(dst []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string always marshals
	return append(dst, quoted...)
}

// appendTime appends a time, a date, or a duration in seconds.
func appendTime(dst []byte, t *value.Type, v *value.Values, i int) []byte {
	if t.Kind == value.Date {
		return t.TimeOf(int64(rawbytes.As[int32](v.Data)[i])).AppendFormat(dst, time.DateOnly)
	}
	ticks := rawbytes.As[int64](v.Data)[i]
	if t.Naive {
		return t.TimeOf(ticks).AppendFormat(dst, "2006-01-02T15:04:05.999999999")
	}
	if t.Kind == value.Time {
		return t.TimeOf(ticks).AppendFormat(dst, time.RFC3339Nano)
	}
	perSecond := int64(time.Second / t.Unit)
	return appendSeconds(dst, ticks/perSecond, ticks%perSecond*int64(t.Unit))
}
