package datatype

import (
	"slices"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
)

// A Field is a named part of a record.
type Field struct {
	Name string
	Type *Type
}

// Record returns a struct with named fields. In the Native form they lie at the
// offsets that a C compiler gives them; in the other two, side by side.
func Record(fields ...Field) (*Type, error) {
	return newRecord(&record{fields: slices.Clone(fields)})
}

type record struct {
	fields []Field
	// A record with other native offsets than C's, as Go structs can have,
	// lists them and then its extent.
	offsets []int64
}

func newRecord(r *record) (*Type, error) {
	types := make([]*Type, len(r.fields))
	taken := make(map[string]bool, len(r.fields))
	for i, f := range r.fields {
		switch {
		case f.Name == "":
			return nil, invalid(ByRecord, "field %d has no name", i)
		case taken[f.Name]:
			return nil, invalid(ByRecord, "two fields are called %q", f.Name)
		}
		types[i], taken[f.Name] = f.Type, true
	}
	return derive(ByRecord, r, types...)
}

func (r *record) layOut(m *checked.Math, rep basic.Rep) []Member {
	members := make([]Member, len(r.fields))
	var offset int64
	for i, field := range r.fields {
		f := field.Type.form(rep)
		offset = roundUp(m, offset, f.align)
		if r.offsets != nil && rep == basic.Native {
			offset = r.offsets[i]
		}
		members[i] = Member{field.Name, offset, 1, field.Type}
		offset = m.Add(offset, f.extent())
	}
	return members
}

func (r *record) members(rep basic.Rep) []Member { return r.layOut(new(checked.Math), rep) }

func (r *record) form(m *checked.Math, rep basic.Rep) form {
	f := formOf(m, r.layOut(m, rep), rep)
	if r.offsets != nil && rep == basic.Native {
		f.mark(m, 0, r.offsets[len(r.fields)])
	}
	return f
}

func (r *record) compile(rep basic.Rep) loop.Placed { return loopOf(r.members(rep), rep) }

func (r *record) arguments() []argument { return []argument{r} }
