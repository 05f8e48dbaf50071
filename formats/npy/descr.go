package npy

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/dtype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// variable describes the values after the header, and returns their size.
func (h *header) variable() (*model.Variable, int64, error) {
	v, itemSize, err := describe(h.descr)
	if err != nil {
		return nil, 0, err
	}
	size, err := sizeOf(h.shape, itemSize)
	if err != nil {
		return nil, 0, err
	}
	if h.fortran && size > 0 {
		// An item's own dimensions stay in C order.
		cell := slices.Clone(v.Dims)
		slices.Reverse(cell)
		cellStrides := model.FortranStrides(cell, v.ElemSize())
		slices.Reverse(cellStrides)
		v.Strides = append(model.FortranStrides(h.shape, itemSize), cellStrides...)
	}
	v.Dims = slices.Concat(h.shape, v.Dims)
	if v.Kind == value.Struct && len(v.Dims) == 1 {
		v.Dims[0].Name = "row"
	}
	v.Offset = h.size
	return v, size, nil
}

// sizeOf checks for overflow as if no length were zero, since strides do so too.
func sizeOf(dims []model.Dim, itemSize int64) (int64, error) {
	size, room := itemSize, max(itemSize, 1)
	for _, d := range dims {
		var ok bool
		if room, ok = checked.Mul(room, max(d.Len, 1)); !ok {
			return 0, errkind.Errorf(errkind.ErrMalformed, "the size that its header gives overflows 64 bits")
		}
		size *= d.Len
	}
	return size, nil
}

// describe returns one item of a dtype and its size. A dtype is a type's name,
// a list of fields, or a dtype with a shape.
func describe(descr any) (*model.Variable, int64, error) {
	switch d := descr.(type) {
	case string:
		t, err := dtype.Parse(d)
		if err != nil {
			return nil, 0, errkind.Errorf(errkind.ErrUnsupported, "its dtype %.40q is unknown", d)
		}
		return t.Variable(datatype.Native), t.Size, nil
	case []any:
		return describeFields(d)
	case tuple:
		if len(d) == 2 {
			return describeSubarray(d[0], d[1])
		}
	}
	return nil, 0, errkind.Errorf(errkind.ErrMalformed, "its header has a dtype that is neither a string nor a list of fields")
}

func describeSubarray(descr, shape any) (*model.Variable, int64, error) {
	v, size, err := describe(descr)
	// h5py's dtypes carry a dict of metadata in the shape's place.
	if _, isMetadata := shape.(map[string]any); isMetadata || err != nil {
		return v, size, err
	}
	dims, err := parseShape(shape)
	if err != nil {
		return nil, 0, errkind.Errorf(errkind.ErrMalformed, "its header is malformed: %w", err)
	}
	v.Dims = append(dims, v.Dims...)
	size, err = sizeOf(dims, size)
	return v, size, err
}

func describeFields(fields []any) (*model.Variable, int64, error) {
	record := &model.Variable{Kind: value.Struct}
	names := map[string]bool{}
	for i, entry := range fields {
		field, size, err := describeField(entry)
		if err != nil {
			return nil, 0, err
		}
		// The bytes of a pickle are not records, so no other field can be read either.
		if errors.Is(field.Refusal, dtype.ErrObject) {
			return field, size, nil
		}
		field.Offset = record.Width
		var ok bool
		if record.Width, ok = checked.Add(record.Width, size); !ok {
			return nil, 0, errkind.Errorf(errkind.ErrMalformed, "the size of its records overflows 64 bits")
		}
		if field.Name == "" {
			if isVoid(entry) {
				continue
			}
			field.Name = fmt.Sprintf("f%d", i)
		}
		if names[field.Name] {
			return nil, 0, errkind.Errorf(errkind.ErrMalformed, "its header has two fields named %q", field.Name)
		}
		names[field.Name] = true
		record.Fields = append(record.Fields, field)
	}
	return record, record.Width, nil
}

// describeField reads (name, dtype) or (name, dtype, shape). The name may be
// (title, name).
func describeField(entry any) (*model.Variable, int64, error) {
	parts, _ := entry.(tuple)
	if len(parts) < 2 || len(parts) > 3 {
		return nil, 0, errkind.Errorf(errkind.ErrMalformed, "its header has a field that is not a name, a dtype and perhaps a shape")
	}
	label, title, descr := parts[0], any(nil), parts[1]
	if pair, ok := label.(tuple); ok && len(pair) == 2 {
		title, label = pair[0], pair[1]
	}
	name, ok := label.(string)
	if !ok {
		return nil, 0, errkind.Errorf(errkind.ErrMalformed, "its header has a field whose name is not a string")
	}
	if len(parts) == 3 {
		descr = parts[1:]
	}
	v, size, err := describe(descr)
	if err != nil {
		return nil, 0, err
	}
	v.Name = name
	if text, ok := title.(string); ok {
		v.Attrs = value.Attrs{{Name: "title", Value: text}}
	}
	return v, size, nil
}

// isVoid reports whether a valid field is plain bytes: padding, if it has no name.
func isVoid(entry any) bool {
	name, _ := entry.(tuple)[1].(string)
	t, err := dtype.Parse(name)
	return err == nil && t.Kind == 'V'
}
