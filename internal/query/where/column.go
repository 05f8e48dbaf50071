package where

import (
	"slices"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// A descent leads from some values to those within them. It turns their positions
// into the positions there, or into -1 for a null.
type descent func(v *value.Values, positions []int64) *value.Values

// descend follows the steps after a column's name, which must end at one value, list or record.
func descend(s *syntax, t *value.Type) (*value.Type, []descent, error) {
	var path []descent
	for steps := s.steps; ; steps = steps[1:] {
		if rank := len(t.Shape); rank > 0 {
			within, err := intoCell(s, t, steps)
			if err != nil {
				return nil, nil, err
			}
			single := *t
			single.Shape = nil
			t, path, steps = &single, append(path, within), steps[rank:]
		}
		switch {
		case len(steps) == 0:
			return t, path, nil
		case t.Kind == value.List && steps[0].field == "":
			t, path = t.Item, append(path, intoList(steps[0].index))
		case t.Kind == value.Struct && steps[0].field != "":
			i := slices.IndexFunc(t.Fields, func(f value.Field) bool { return f.Name == steps[0].field })
			if i < 0 {
				return nil, nil, faultf(steps[0].at, "there is no field %q, only %s", steps[0].field, fieldNames(t))
			}
			t, path = t.Fields[i].Type, append(path, intoField(i))
		default:
			return nil, nil, faultf(steps[0].at, "%q is of type %v here, which has no such part", s.value, t)
		}
	}
}

func fieldNames(t *value.Type) string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return display.Names(names)
}

// intoCell takes an index for each dimension of a cell.
func intoCell(s *syntax, t *value.Type, steps []step) (descent, error) {
	offset, size := int64(0), t.Cell()
	for dim, length := range t.Shape {
		if dim >= len(steps) || steps[dim].field != "" {
			return nil, faultf(s.at, "%q holds %v in each row: take one value, with an index from 0 for each dimension, as in %s[0]", s.value, t, s.value)
		}
		index := steps[dim].index
		if index < -length || index >= length {
			return nil, faultf(steps[dim].at, "index %d is out of range for the length %d; the first is 0", index, length)
		}
		offset = offset*length + (index+length)%length
	}
	return func(v *value.Values, positions []int64) *value.Values {
		for i, at := range positions {
			if at >= 0 {
				positions[i] = at*size + offset
			}
		}
		return v
	}, nil
}

// intoList gives a null for a list that is too short.
func intoList(index int64) descent {
	return func(v *value.Values, positions []int64) *value.Values {
		for i, at := range positions {
			positions[i] = -1
			if at < 0 || v.IsNull(int(at)) {
				continue
			}
			first, length := int64(v.Offsets[at]), int64(v.Offsets[at+1]-v.Offsets[at])
			if index >= -length && index < length {
				positions[i] = first + (index+length)%length
			}
		}
		return &v.Children[0]
	}
}

func intoField(field int) descent {
	return func(v *value.Values, positions []int64) *value.Values {
		for i, at := range positions {
			if at >= 0 && v.IsNull(int(at)) {
				positions[i] = -1
			}
		}
		return &v.Children[field]
	}
}

// A loader puts values into a vector: those at the positions or, if there are none,
// the neighbours from first on.
type loader func(dst *vector, src *value.Values, first int, positions []int64)

func load[D, S int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64](dst []D, src []S, first int, positions []int64) {
	if positions == nil {
		for i, x := range src[first:][:len(dst)] {
			dst[i] = D(x)
		}
	}
	for i, at := range positions {
		dst[i] = 0
		if at >= 0 {
			dst[i] = D(src[at])
		}
	}
}

func loadIntegers[S int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](dst *vector, src *value.Values, first int, positions []int64) {
	load(dst.ints, rawbytes.As[S](src.Data), first, positions)
}

func loadFloats[S float32 | float64](dst *vector, src *value.Values, first int, positions []int64) {
	load(dst.floats, rawbytes.As[S](src.Data), first, positions)
}

func loadHalves(dst *vector, src *value.Values, first int, positions []int64) {
	var halves [stripRows]uint16
	n := len(dst.floats)
	load(halves[:n], rawbytes.As[uint16](src.Data), first, positions)
	(&value.Values{Len: n, Data: rawbytes.Of(halves[:n])}).Float64s(&value.Type{Number: datatype.Float16}, dst.floats)
}

func loadTruths(dst *vector, src *value.Values, first int, positions []int64) {
	load(dst.truths, src.Data, first, positions)
}

func loadTexts(dst *vector, src *value.Values, first int, positions []int64) {
	for i := range dst.texts {
		at := first + i
		if positions != nil {
			at = int(positions[i])
		}
		dst.texts[i] = nil
		if at >= 0 {
			dst.texts[i] = src.Bytes(at)
		}
	}
}

type loadable struct {
	class class
	load  loader
}

var loadables = map[*datatype.Type]loadable{
	nil: {texts, loadTexts}, datatype.Bool: {truths, loadTruths},
	datatype.Int8: {integers, loadIntegers[int8]}, datatype.Uint8: {integers, loadIntegers[uint8]},
	datatype.Int16: {integers, loadIntegers[int16]}, datatype.Uint16: {integers, loadIntegers[uint16]},
	datatype.Int32: {integers, loadIntegers[int32]}, datatype.Uint32: {integers, loadIntegers[uint32]},
	datatype.Int64: {integers, loadIntegers[int64]}, datatype.Uint64: {naturals, loadIntegers[uint64]},
	datatype.Float16: {floats, loadHalves}, datatype.Float32: {floats, loadFloats[float32]}, datatype.Float64: {floats, loadFloats[float64]},
}

// column returns the values that a name and its steps take from one of a frame's columns.
func column(s *syntax, number int, whole *value.Type) (*expression, error) {
	t, path, err := descend(s, whole)
	if err != nil {
		return nil, err
	}
	how, ok := loadables[t.Number]
	switch {
	case t.Kind == value.List:
		return nil, faultf(s.at, "%q holds lists: take one item, as in %s[0]", s.value, s.value)
	case t.Kind == value.Struct:
		return nil, faultf(s.at, "%q holds records: take one of the fields %s, after a dot", s.value, fieldNames(t))
	case !ok:
		return nil, faultf(s.at, "%q holds values of type %v, which have no order", s.value, t)
	}
	e := loaded(s, number, path, how)
	e.single, e.axis, e.stamp = t.Number == datatype.Float32, t.TimeAxis(), t.Kind == value.Time || t.Kind == value.Date
	if t.Kind == value.Duration { // in seconds, as a table shows it
		return arithmetic("/", s.at, e, integer(int64(time.Second/t.Unit), s.at))
	}
	return e, nil
}

// loaded returns the values at the end of a path from one of a frame's columns.
func loaded(s *syntax, number int, path []descent, how loadable) *expression {
	e := &expression{class: how.class, at: s.at}
	e.eval = func(f *frame) *vector {
		v, src := f.push(how.class), f.columns[number]
		var positions []int64
		if path != nil {
			positions = f.push(integers).ints
			defer f.pop()
			for i := range positions {
				positions[i] = int64(f.first + i)
			}
			for _, within := range path {
				src = within(src, positions)
			}
		}
		how.load(v, src, f.first, positions)
		markNulls(f, v, src, positions)
		return v
	}
	return e
}

func markNulls(f *frame, dst *vector, src *value.Values, positions []int64) {
	if positions == nil && src.Nulls == 0 {
		return
	}
	nulls := dst.nullable(f.n)
	for i := range nulls {
		at := f.first + i
		if positions != nil {
			at = int(positions[i])
		}
		nulls[i] = bit(at < 0 || src.IsNull(at))
	}
}
