package meta

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/format/dtype"
	"github.com/dtio/dtio/internal/format/zarr/pyjson"
)

// maxElement bounds the bytes of one element, which the fill value takes at once.
const maxElement = 16 << 20

// A Type is an array's elements. Its Kind is numpy's: 'O' for strings whose
// lengths vary, and 'V' for records and for plain bytes.
type Type struct {
	dtype.DType
	// Binary says that strings whose lengths vary hold any bytes, not UTF-8.
	Binary bool
	// Fields is nil unless the elements are records.
	Fields []Field
}

// A Field is a member of a record.
type Field struct {
	Name   string
	Type   *Type
	Shape  []int64
	Offset int64
}

// Varies reports whether the elements are strings whose lengths vary.
func (t *Type) Varies() bool { return t.Kind == 'O' }

// IsReal reports whether the elements are integers or floats.
func (t *Type) IsReal() bool { return t.Kind == 'i' || t.Kind == 'u' || t.Kind == 'f' }

// wordSize returns the bytes that a change of byte order reverses.
func (t *Type) wordSize() int64 {
	switch t.Kind {
	case 'S', 'V', 'O':
		return 1
	case 'U':
		return 4
	case 'c':
		return t.Size / 2
	}
	return t.Size
}

func (t *Type) setOrder(order byte) {
	t.Order = order
	for _, f := range t.Fields {
		f.Type.setOrder(order)
	}
}

func checkElement(t *Type) (*Type, error) {
	switch {
	case t.Size == 0:
		return nil, unsupported("its type has elements of no bytes")
	case t.Size > maxElement:
		return nil, unsupported("its type has elements of more than the limit of %d MiB", maxElement>>20)
	}
	return t, nil
}

// A recordBuilder lays fields side by side, as Zarr's records have no padding.
type recordBuilder struct {
	record Type
	names  map[string]bool
}

func newRecord(depth int) (*recordBuilder, error) {
	if depth >= maxNesting {
		return nil, unsupported("its records are nested more than %d deep", maxNesting)
	}
	return &recordBuilder{Type{DType: dtype.DType{Kind: 'V'}, Fields: []Field{}}, map[string]bool{}}, nil
}

func (b *recordBuilder) add(label pyjson.Value, t *Type, shape []int64) error {
	name, ok := label.Text()
	switch {
	case !ok:
		return malformed("its records have a field with the name %v", label)
	case t.Varies():
		return unsupported("its records' field %q holds Python objects", name)
	case b.names[name]:
		return malformed("its records have two fields named %q", name)
	}
	// numpy describes padding as plain bytes without a name.
	if isPadding := name == "" && t.Kind == 'V' && t.Fields == nil; !isPadding {
		b.names[name] = true
		b.record.Fields = append(b.record.Fields, Field{name, t, shape, b.record.Size})
	}
	size, _ := checked.Product(append([]int64{t.Size}, shape...)...)
	b.record.Size = min(b.record.Size+min(size, maxElement+1), maxElement+1)
	return nil
}

// parseTypeV2 reads numpy's name for a type, or its list of fields.
func parseTypeV2(v pyjson.Value, depth int) (*Type, error) {
	if name, ok := v.Text(); ok {
		d, err := ParseDType(name)
		if err != nil {
			return nil, err
		}
		return checkElement(&Type{DType: d})
	}
	if !v.IsList() {
		return nil, malformed("its dtype is %v, neither a name nor a list of fields", v)
	}
	b, err := newRecord(depth)
	if err != nil {
		return nil, err
	}
	for _, field := range v.Items() {
		parts := field.Items()
		if len(parts) != 2 && len(parts) != 3 {
			return nil, malformed("its dtype has the field %v, not a name, a type and perhaps a shape", field)
		}
		t, err := parseTypeV2(parts[1], depth+1)
		var shape []int64
		if err == nil && len(parts) == 3 {
			shape, err = parseShape(parts[2])
		}
		if err == nil {
			err = b.add(parts[0], t, shape)
		}
		if err != nil {
			return nil, err
		}
	}
	return checkElement(&b.record)
}

// ParseDType reads numpy's name for a type. One without a byte order is little-endian.
func ParseDType(name string) (dtype.DType, error) {
	d, err := dtype.Parse(name)
	switch {
	case err != nil:
		return d, unsupported("its data type %.40q is unknown", name)
	case (d.Kind == 'f' || d.Kind == 'c') && d.Number() == nil:
		return d, unsupported("it holds long doubles (%s), whose form depends on the machine that wrote them", name)
	case d.Order == 0:
		d.Order = '<'
	}
	return d, nil
}

var numbersV3 = []string{
	"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
	"float16", "float32", "float64", "complex64", "complex128",
}

// sizedKinds are the types whose configuration gives their length_bytes.
var sizedKinds = map[string]byte{"null_terminated_bytes": 'S', "fixed_length_utf32": 'U', "raw_bytes": 'V'}

// parseTypeV3 reads the core types, and the extensions that zarr-python writes.
func parseTypeV3(v pyjson.Value, depth int) (*Type, error) {
	name, config := extension(v)
	bits, _ := strconv.ParseUint(strings.TrimPrefix(name, "r"), 10, 31)
	switch {
	case name == "":
		return nil, malformed("its data_type is %v", v)
	case slices.Contains(numbersV3, name):
		d, err := ParseDType(name)
		return &Type{DType: d}, err
	case name == "string", name == "bytes", name == "variable_length_bytes":
		return &Type{DType: dtype.DType{Kind: 'O', Size: 8}, Binary: name != "string"}, nil
	case name == "numpy.datetime64", name == "numpy.timedelta64":
		return parseTimeType(name, config)
	case name == "struct", name == "structured":
		return parseRecordV3(config.Get("fields"), depth)
	case name[0] == 'r' && bits > 0 && bits%8 == 0:
		return checkElement(&Type{DType: dtype.DType{Kind: 'V', Size: int64(bits / 8)}})
	case sizedKinds[name] != 0:
		size, ok := config.Get("length_bytes").Int()
		t := &Type{DType: dtype.DType{Kind: sizedKinds[name], Size: size}}
		if !ok || size < 0 || size%t.wordSize() != 0 {
			return nil, malformed("its data type %q has the length_bytes %v", name, config.Get("length_bytes"))
		}
		return checkElement(t)
	}
	return nil, unsupported("its data type %.40q is unknown", name)
}

func parseTimeType(name string, config pyjson.Value) (*Type, error) {
	unit, _ := config.Get("unit").Text()
	scale, ok := config.Get("scale_factor").Int()
	text := strings.TrimPrefix(name, "numpy.")
	if unit != "generic" {
		text += fmt.Sprintf("[%d%s]", scale, strings.Replace(unit, "μ", "u", 1))
	}
	d, err := dtype.Parse(text)
	if err != nil || !ok {
		return nil, unsupported("its data type %q has an unknown unit or scale_factor: %v", name, config)
	}
	return &Type{DType: d}, nil
}

func parseRecordV3(fields pyjson.Value, depth int) (*Type, error) {
	b, err := newRecord(depth)
	if err != nil {
		return nil, err
	}
	for _, field := range fields.Items() {
		label, typ := field.Get("name"), field.Get("data_type")
		// zarr-python 3.1 wrote pairs.
		if pair := field.Items(); len(pair) == 2 {
			label, typ = pair[0], pair[1]
		}
		t, err := parseTypeV3(typ, depth+1)
		if err != nil {
			return nil, err
		}
		if err := b.add(label, t, nil); err != nil {
			return nil, err
		}
	}
	return checkElement(&b.record)
}
