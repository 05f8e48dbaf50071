package netcdf

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"

	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// numberTypes has the Go type that holds the values of each numeric type.
var numberTypes = map[cdf.Type]reflect.Type{
	cdf.Byte: reflect.TypeFor[[]int8](), cdf.UByte: reflect.TypeFor[[]uint8](),
	cdf.Short: reflect.TypeFor[[]int16](), cdf.UShort: reflect.TypeFor[[]uint16](),
	cdf.Int: reflect.TypeFor[[]int32](), cdf.UInt: reflect.TypeFor[[]uint32](),
	cdf.Int64: reflect.TypeFor[[]int64](), cdf.UInt64: reflect.TypeFor[[]uint64](),
	cdf.Float: reflect.TypeFor[[]float32](), cdf.Double: reflect.TypeFor[[]float64](),
}

// typeOfAttr returns the numeric type of an attribute, or 0.
func typeOfAttr(a value.Attr) cdf.Type {
	for t, goType := range numberTypes {
		if reflect.TypeOf(a.Value) == goType {
			return t
		}
	}
	return 0
}

func decodeAttrs(stored []cdf.Attr) value.Attrs {
	attrs := make(value.Attrs, len(stored))
	for i, a := range stored {
		attrs[i].Name = value.UTF8([]byte(a.Name))
		if a.Type == cdf.Char {
			text, _, _ := bytes.Cut(a.Data, []byte{0})
			attrs[i].Value = value.UTF8(text)
			continue
		}
		attrs[i].Value = reflect.MakeSlice(numberTypes[a.Type], int(a.Len()), int(a.Len())).Interface()
		_, _ = binary.Decode(a.Data, binary.BigEndian, attrs[i].Value) // the sizes agree
	}
	return attrs
}

// encodeAttrs gives every attribute a valid name of its own. Texts that share a
// name, as FITS's HISTORY cards do, become the lines of one.
func encodeAttrs(attrs value.Attrs, narrow bool) []cdf.Attr {
	var encoded []cdf.Attr
	names, texts := model.NameSet{}, map[string]int{}
	for _, a := range attrs {
		e := encodeAttr(a, narrow)
		if i, ok := texts[e.Name]; ok && e.Type == cdf.Char {
			encoded[i].Data = append(append(encoded[i].Data, '\n'), e.Data...)
			continue
		}
		if e.Type == cdf.Char {
			texts[e.Name] = len(encoded)
		}
		e.Name = names.Claim(e.Name)
		encoded = append(encoded, e)
	}
	return encoded
}

// encodeAttr writes numbers in their own type and all else as text. With
// narrow, 64-bit integers that fit 32 bits take those, and so need no CDF-5.
func encodeAttr(a value.Attr, narrow bool) cdf.Attr {
	name := cdf.SafeName(a.Name)
	if wide, ok := a.Value.([]int64); ok && narrow && a.Name != "_FillValue" { // which has its variable's type
		if short, ok := narrowed(wide); ok {
			a.Value = short
		}
	}
	if t := typeOfAttr(a); t != 0 {
		data, _ := binary.Append(nil, binary.BigEndian, a.Value) // a slice of numbers
		return cdf.Attr{Name: name, Type: t, Data: data}
	}
	switch value := a.Value.(type) {
	case nil:
		return cdf.Text(name, a.Comment)
	case string:
		return cdf.Text(name, value)
	case []string:
		return cdf.Text(name, strings.Join(value, "\n"))
	}
	return cdf.Text(name, strings.Trim(fmt.Sprint(a.Value), "[]"))
}

func narrowed(wide []int64) ([]int32, bool) {
	short := make([]int32, len(wide))
	for i, x := range wide {
		short[i] = int32(x)
		if int64(short[i]) != x {
			return nil, false
		}
	}
	return short, true
}
