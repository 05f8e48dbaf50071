package cell

import (
	"fmt"
	"reflect"
)

// Attr returns the value of a [value.Attr] as exact text: a single string or
// number as it is, and several as a JSON array.
func Attr(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []string:
		if len(v) == 1 {
			return v[0]
		}
	}
	list := reflect.ValueOf(value)
	item := func(dst []byte, i int) []byte { return appendAny(dst, list.Index(i).Interface()) }
	if list.Len() == 1 {
		return string(item(nil, 0))
	}
	return string(appendArray(nil, list.Len(), item))
}

func appendAny(dst []byte, value any) []byte {
	switch v := value.(type) {
	case string:
		return appendString(dst, v)
	case float32:
		return appendFloat(dst, float64(v), 32, 0)
	case float64:
		return appendFloat(dst, v, 64, 0)
	case complex128:
		return append(dst, Attr([]float64{real(v), imag(v)})...)
	}
	return fmt.Append(dst, value)
}
