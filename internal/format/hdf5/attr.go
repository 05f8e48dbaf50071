package hdf5

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/value"
)

// codingAttrs change what a variable's values mean. If one is damaged, the
// variable cannot be decoded. Any other attribute only says that it is.
var codingAttrs = []string{
	"scale_factor", "add_offset", "_FillValue", "missing_value", "valid_range", "valid_min", "valid_max", "_Unsigned", "units", "calendar",
}

// maxAttrBytes bounds the strings and lists in one object's attributes, which
// may share their items and so stand for far more than the file's size.
const maxAttrBytes = 256 << 20

// referenceSearch is how many objects are searched for the path of one that an attribute refers to.
const referenceSearch = 1000

// An attrReader turns the attributes of one object into Go values.
type attrReader struct {
	*file
	netcdf bool
	bytes  int64
}

// attrs returns those of stored that are not hidden.
func (f *file) attrs(stored []h5.Attribute, netcdf bool) (value.Attrs, error) {
	r := attrReader{file: f, netcdf: netcdf}
	attrs := make(value.Attrs, 0, len(stored))
	for i := range stored {
		name := stored[i].Name
		if name == attrDimensionList || name == attrReferenceList || netcdf && slices.Contains(netcdfAttrs, name) {
			continue
		}
		a := value.Attr{Name: value.UTF8([]byte(name))}
		v, err := stored[i].Value()
		if err == nil {
			a.Value, err = r.value(name, v)
		}
		if err != nil {
			if !isFaultOfFile(err) || slices.Contains(codingAttrs, name) && !errors.Is(err, errkind.ErrUnsupported) {
				return attrs, fmt.Errorf("attribute %q: %w", a.Name, err)
			}
			a.Value, a.Comment = nil, "not read: "+err.Error()
		}
		attrs = append(attrs, a)
	}
	return attrs, nil
}

// value returns numbers as a slice of their own type, and all else as text.
func (r *attrReader) value(name string, v h5.Value) (any, error) {
	for v.Type.Class == h5.Array {
		v.Type = v.Type.Base
	}
	t := v.Type
	re, im := complexParts(t)
	switch {
	case t.Class == h5.Opaque:
		return slices.Clone(v.Data), nil
	case isNumber(t):
		return numbers(v)
	case isBool(t):
		return collect(v, func(b []byte) bool { return integerAt(t.Base, b) != 0 }), nil
	case re != nil:
		return collect(v, func(b []byte) complex128 {
			return complex(floatAt(re.Type, b[re.Offset:]), floatAt(im.Type, b[im.Offset:]))
		}), nil
	case t.Class == h5.Enum && isNumber(t.Base) && slices.Contains(codingAttrs, name):
		return numbers(h5.Value{Type: t.Base, Data: v.Data})
	case t.Class == h5.String && t.Size == 1 && r.netcdf:
		return value.UTF8(trimmed(t, v.Data)), nil
	}
	texts := make([]string, v.Len())
	for i := range texts {
		text, err := r.appendText(nil, t, v.Element(i))
		if err != nil {
			return nil, err
		}
		texts[i] = string(text)
	}
	if len(texts) <= 1 {
		return strings.Join(texts, ""), nil
	}
	return texts, nil
}

func collect[T any](v h5.Value, read func(element []byte) T) []T {
	values := make([]T, v.Len())
	for i := range values {
		values[i] = read(v.Element(i))
	}
	return values
}

// numbers returns a slice of the nearest Go type.
func numbers(v h5.Value) (any, error) {
	t := ordinaryNumber(v.Type)
	if t.Class == h5.Float && t.Size < 4 {
		t = floatType(4)
	}
	data, err := convertedBytes(v.Data, v.Type, t)
	if err != nil {
		return nil, err
	}
	var order binary.ByteOrder = binary.LittleEndian
	if t.BigEndian {
		order = binary.BigEndian
	}
	values := reflect.MakeSlice(basicOf(t).slice, v.Len(), v.Len()).Interface()
	_, err = binary.Decode(data, order, values)
	return values, err
}

// trimmed returns a stored string without its padding.
func trimmed(t *h5.Type, stored []byte) []byte {
	stored, _, _ = bytes.Cut(stored, []byte{0})
	if t.BlankPadded {
		return bytes.TrimRight(stored, " ")
	}
	return stored
}

// appendText spells one element of any type.
func (r *attrReader) appendText(dst []byte, t *h5.Type, element []byte) ([]byte, error) {
	switch {
	case t.Class == h5.String:
		return append(dst, value.UTF8(trimmed(t, element[:t.Size]))...), nil
	case t.Class == h5.VarString:
		text, err := r.items(element, 1)
		return append(dst, value.UTF8(trimmed(t, text))...), err
	case t.Class == h5.List:
		items, err := r.items(element, t.Base.Size)
		if err != nil {
			return nil, err
		}
		return r.appendList(dst, t.Base, items)
	case t.Class == h5.Array, t.Class == h5.Complex:
		return r.appendList(dst, t.Base, element[:t.Size])
	case t.Class == h5.Compound:
		return r.appendRecord(dst, t, element)
	case t.Class == h5.Enum:
		if i := slices.IndexFunc(t.Labels, func(l h5.Label) bool { return bytes.HasPrefix(element, l.Value) }); i >= 0 {
			return append(dst, value.UTF8([]byte(t.Labels[i].Name))...), nil
		}
		return r.appendText(dst, t.Base, element)
	case t.ToObject:
		return r.appendTarget(dst, r.Target(element))
	case isNumber(t):
		one, err := numbers(h5.Value{Type: t, Data: element[:t.Size]})
		if err != nil {
			return nil, err
		}
		return fmt.Append(dst, reflect.ValueOf(one).Index(0)), nil
	case t.Class == h5.Opaque:
		return fmt.Appendf(dst, "%#x", element[:t.Size]), nil
	}
	return nil, unsupportedType(t)
}

func (r *attrReader) items(element []byte, size int64) ([]byte, error) {
	items, err := r.Items(r.Descriptor(element), size)
	r.bytes += int64(len(items))
	if r.bytes > maxAttrBytes {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "the object's attributes hold over the limit of 256 MiB")
	}
	return items, err
}

func (r *attrReader) appendList(dst []byte, t *h5.Type, items []byte) (_ []byte, err error) {
	dst = append(dst, '[')
	for at := int64(0); at < int64(len(items)) && err == nil; at += t.Size {
		if at > 0 {
			dst = append(dst, ", "...)
		}
		dst, err = r.appendText(dst, t, items[at:])
	}
	return append(dst, ']'), err
}

func (r *attrReader) appendRecord(dst []byte, t *h5.Type, element []byte) (_ []byte, err error) {
	dst = append(dst, '{')
	for i := 0; i < len(t.Members) && err == nil; i++ {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		m := t.Members[i]
		dst, err = r.appendText(append(dst, value.UTF8([]byte(m.Name))+": "...), m.Type, element[m.Offset:])
	}
	return append(dst, '}'), err
}

func (r *attrReader) appendTarget(dst []byte, at h5.Address) ([]byte, error) {
	if at == h5.Undefined {
		return dst, nil
	}
	path, err := r.pathOf(at, referenceSearch)
	if path == "" {
		return fmt.Appendf(dst, "the object at byte %d", r.Offset(at)), err
	}
	return append(dst, path...), err
}

// textAttr returns an attribute that is one string, and else "".
func (f *file) textAttr(stored []h5.Attribute, name string) (string, error) {
	v, err := valueOf(stored, name)
	if err != nil || v.Type == nil || v.Len() != 1 || v.Type.Class != h5.String && v.Type.Class != h5.VarString {
		return "", err
	}
	text, err := (&attrReader{file: f}).appendText(nil, v.Type, v.Data)
	return string(text), err
}

// integersAttr returns an attribute that is integers, and else nil.
func integersAttr(stored []h5.Attribute, name string) ([]int64, error) {
	v, err := valueOf(stored, name)
	if err != nil || v.Type == nil || !isInteger(v.Type) || !isNumber(v.Type) {
		return nil, err
	}
	return collect(v, func(b []byte) int64 { return int64(integerAt(v.Type, b)) }), nil
}

// valueOf returns an attribute's value. It has no Type if there is none of that
// name, or its type is of an unknown kind.
func valueOf(stored []h5.Attribute, name string) (h5.Value, error) {
	a := h5.Find(stored, name)
	if a == nil {
		return h5.Value{}, nil
	}
	v, err := a.Value()
	if err != nil && !errors.Is(err, errkind.ErrUnsupported) {
		return v, fmt.Errorf("attribute %q: %w", name, err)
	}
	return v, nil
}
