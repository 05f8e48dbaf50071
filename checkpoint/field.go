package checkpoint

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/retype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/cdf"
)

// A field is what one NetCDF variable holds of a datatype: the values at one
// path through its structs.
type field struct {
	path   string         // empty, or such as ".position.x"
	basic  *datatype.Type // of a fixed size in every representation
	outer  []int64        // the lengths of the arrays around the outermost struct
	cell   []int64        // and of those inside it
	offset int64          // of the first value, in a type that comes from Go
	layout *datatype.Type // the datatype without its other fields, and with the same bounds
}

// twins are the basic types that are stored as another with the same bytes.
// In external32 some would lose their upper half.
var twins = map[*datatype.Type]*datatype.Type{
	datatype.Byte: datatype.Uint8, datatype.WChar: datatype.Uint32,
	datatype.Long: datatype.Int64, datatype.UnsignedLong: datatype.Uint64,
	datatype.Aint: datatype.Int64, datatype.Offset: datatype.Int64, datatype.Count: datatype.Int64,
}

// fieldsOf splits t into its fields.
func fieldsOf(t *datatype.Type) ([]field, error) { return splitter{}.fields(t) }

// A splitter splits each type once, however often its parents use it.
type splitter map[*datatype.Type][]field

func (s splitter) fields(t *datatype.Type) (fields []field, err error) {
	fields, ok := s[t]
	if !ok {
		fields, err = s.split(t)
		if err == nil {
			s[t] = fields
		}
	}
	return fields, err
}

func (s splitter) split(t *datatype.Type) ([]field, error) {
	members := t.Members(datatype.Native)
	if len(members) > 0 && members[0].Name != "" {
		return s.memberFields(t, members)
	}
	contents := t.Contents()
	if contents.Constructor == datatype.Named {
		return basicFields(t)
	}
	inner := make([][]field, len(contents.Types))
	for i, child := range contents.Types {
		var err error
		inner[i], err = s.fields(child)
		if err != nil {
			return nil, err
		}
		if !sameFields(inner[i], inner[0]) {
			return s.memberFields(t, members)
		}
	}
	if len(inner) == 0 {
		return nil, nil
	}
	return repeatedFields(t, contents, inner)
}

func basicFields(t *datatype.Type) ([]field, error) {
	if twin, ok := twins[t]; ok {
		t = twin
	}
	if _, ok := storageOf(t); !ok {
		return nil, errkind.Errorf(ErrInvalid, "NetCDF has no type for %v: convert it, or save its bytes", t)
	}
	return []field{{basic: t, layout: t}}, nil
}

func sameFields(a, b []field) bool {
	return slices.EqualFunc(a, b, func(a, b field) bool {
		return a.path == b.path && a.basic == b.basic && slices.Equal(a.cell, b.cell)
	})
}

// memberFields splits a struct. Members without names go by their index.
func (s splitter) memberFields(t *datatype.Type, members []datatype.Member) ([]field, error) {
	var fields []field
	for i, m := range members {
		inner, err := s.fields(m.Type)
		if err != nil {
			return nil, err
		}
		if len(fields)+len(inner) > cdf.MaxVars {
			return nil, errkind.Errorf(ErrInvalid, "its type has more fields than the %d variables that a checkpoint holds", cdf.MaxVars)
		}
		if m.Name == "" {
			m.Name = strconv.Itoa(i)
		}
		for _, f := range inner {
			f.path, f.offset = "."+m.Name+f.path, m.Offset+f.offset
			f.outer, f.cell = nil, slices.Concat(f.outer, f.cell)
			if m.Count != 1 {
				f.cell = slices.Insert(f.cell, 0, m.Count)
			}
			f.layout, err = datatype.Struct([]int64{m.Count}, []int64{m.Offset}, []*datatype.Type{f.layout})
			f.layout, err = boundedLike(t, f.layout, err)
			if err != nil {
				return nil, err
			}
			fields = append(fields, f)
		}
	}
	return fields, nil
}

// repeatedFields splits a type whose children, split into inner, are alike.
func repeatedFields(t *datatype.Type, contents datatype.Contents, inner [][]field) ([]field, error) {
	fields := slices.Clone(inner[0])
	for i := range fields {
		f := &fields[i]
		layouts := make([]*datatype.Type, len(inner))
		for child := range inner {
			layouts[child] = inner[child][i].layout
		}
		var err error
		f.layout = t
		if !slices.Equal(layouts, contents.Types) {
			f.layout, err = retype.Rebuild(contents, layouts)
			f.layout, err = boundedLike(t, f.layout, err)
			if err != nil {
				return nil, err
			}
		}
		f.outer = outerLengths(contents, *f, inner[0][i].outer)
	}
	return fields, nil
}

// outerLengths keeps the lengths of arrays of arrays. The values of any other
// arrangement form one dimension.
func outerLengths(contents datatype.Contents, f field, inner []int64) []int64 {
	switch contents.Constructor {
	case datatype.ByDup, datatype.ByResized:
		return inner
	case datatype.ByContiguous:
		return slices.Concat(contents.Ints, inner)
	}
	return []int64{f.layout.Size() / max(1, f.basic.Size()*product(f.cell))}
}

// boundedLike gives the result of a constructor the bounds of t.
func boundedLike(t, layout *datatype.Type, err error) (*datatype.Type, error) {
	if err != nil {
		return nil, fmt.Errorf("splitting its type into fields: %w", err)
	}
	lb, extent := t.Extent()
	return datatype.Resized(layout, lb, extent)
}
