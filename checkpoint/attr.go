package checkpoint

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/cdf"
)

var attrTypes = map[reflect.Kind]cdf.Type{
	reflect.Bool: cdf.Byte, reflect.Float32: cdf.Float, reflect.Float64: cdf.Double,
	reflect.Int8: cdf.Byte, reflect.Int16: cdf.Short, reflect.Int32: cdf.Int, reflect.Int64: cdf.Int64, reflect.Int: cdf.Int64,
	reflect.Uint8: cdf.UByte, reflect.Uint16: cdf.UShort, reflect.Uint32: cdf.UInt, reflect.Uint64: cdf.UInt64, reflect.Uint: cdf.UInt64,
}

var attrSlices = [...]any{
	cdf.Byte: []int8{}, cdf.Short: []int16{}, cdf.Int: []int32{}, cdf.Int64: []int64{},
	cdf.UByte: []uint8{}, cdf.UShort: []uint16{}, cdf.UInt: []uint32{}, cdf.UInt64: []uint64{},
	cdf.Float: []float32{}, cdf.Double: []float64{},
}

func attrTypeOf(v reflect.Value) (cdf.Type, error) {
	kind := v.Kind()
	switch kind {
	case reflect.Invalid:
		return 0, errkind.Errorf(ErrInvalid, "it is nil")
	case reflect.String:
		return cdf.Char, nil
	case reflect.Slice:
		kind = v.Type().Elem().Kind()
	}
	t, ok := attrTypes[kind]
	if !ok {
		return 0, errkind.Errorf(ErrInvalid, "an attribute holds text, integers, floats or bools, not %v", v.Type())
	}
	return t, nil
}

// eachValue calls visit for v, or for each element if v is a slice.
func eachValue(v reflect.Value, visit func(i int, v reflect.Value) error) error {
	if v.Kind() != reflect.Slice {
		return visit(0, v)
	}
	for i := range v.Len() {
		if err := visit(i, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func encodeAttr(name string, v reflect.Value) (cdf.Attr, error) {
	if err := checkName(name); err != nil {
		return cdf.Attr{}, err
	}
	t, err := attrTypeOf(v)
	if err != nil {
		return cdf.Attr{}, err
	}
	if t == cdf.Char {
		return cdf.Text(name, v.String()), nil
	}
	a := cdf.Attr{Name: name, Type: t}
	err = eachValue(v, func(_ int, v reflect.Value) (err error) {
		// This widens an int, and keeps a named float32 from passing through a
		// float64, which would change a signalling NaN.
		if v.Kind() != reflect.Bool {
			v = v.Convert(reflect.TypeOf(attrSlices[t]).Elem())
		}
		a.Data, err = binary.Append(a.Data, binary.BigEndian, v.Interface())
		return err
	})
	return a, err
}

// attrValues returns the numbers of an attribute as a slice.
func attrValues(a cdf.Attr) reflect.Value {
	values := reflect.MakeSlice(reflect.TypeOf(attrSlices[a.Type]), int(a.Len()), int(a.Len()))
	_, _ = binary.Decode(a.Data, binary.BigEndian, values.Interface()) // both have the same size
	return values
}

// decodeAttr returns the value of a as one of the type of like.
func decodeAttr(a cdf.Attr, like reflect.Value) (reflect.Value, error) {
	t, err := attrTypeOf(like)
	if err != nil {
		return like, err
	}
	result := reflect.New(like.Type()).Elem()
	mismatch := func() error {
		held := attrValue(a)
		return errkind.Errorf(ErrMismatch, "the file holds the %T %.40s, which is no %v", held, display.Escape(fmt.Sprint(held)), like.Type())
	}
	switch {
	case t != a.Type:
		return like, mismatch()
	case t == cdf.Char:
		result.SetString(string(a.Data))
		return result, nil
	case like.Kind() == reflect.Slice:
		result.Set(reflect.MakeSlice(like.Type(), int(a.Len()), int(a.Len())))
	case a.Len() != 1:
		return like, mismatch()
	}
	values := attrValues(a)
	return result, eachValue(result, func(i int, dst reflect.Value) error {
		if !assign(dst, values.Index(i)) {
			return mismatch()
		}
		return nil
	})
}

// assign reports whether dst can hold the value.
func assign(dst, value reflect.Value) bool {
	if dst.Kind() == reflect.Bool {
		dst.SetBool(value.Int() == 1)
		return value.Int() == 0 || value.Int() == 1
	}
	dst.Set(value.Convert(dst.Type()))
	return value.CanFloat() || dst.Convert(value.Type()).Equal(value)
}

func attrValue(a cdf.Attr) any {
	if a.Type == cdf.Char {
		return string(a.Data)
	}
	if a.Len() == 1 {
		return attrValues(a).Index(0).Interface()
	}
	return attrValues(a).Interface()
}

// userAttrs returns the attributes that are not the format's own.
func userAttrs(attrs []cdf.Attr) map[string]any {
	values := map[string]any{}
	for _, a := range attrs {
		if !strings.HasPrefix(a.Name, reservedPrefix) {
			values[a.Name] = attrValue(a)
		}
	}
	return values
}
