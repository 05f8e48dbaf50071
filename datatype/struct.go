package datatype

import (
	"slices"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/intlist"
	"github.com/dtio/dtio/internal/engine/loop"
)

// Struct returns blocks of lens[i] items of types[i], each displs[i] bytes from
// the origin in every representation. [Record] and [Of] work the displacements out.
func Struct(lens, displs []int64, types []*Type) (*Type, error) {
	if err := checkBlocks(ByStruct, lens, displs); err != nil {
		return nil, err
	}
	if len(types) != len(lens) {
		return nil, invalid(ByStruct, "%d block lengths but %d types", len(lens), len(types))
	}
	types = slices.Clone(types)
	return derive(ByStruct, &structure{intlist.Of(lens), intlist.Of(displs), types}, types...)
}

// A Member is one block of a struct or one field of a record.
type Member struct {
	Name   string // empty in a struct
	Offset int64  // in bytes
	Count  int64  // items of Type; 1 in a record
	Type   *Type
}

// Members returns the members of a struct, record or pair with their offsets in
// rep, also through [Dup] and [Resized]. For any other type it returns nil.
func (t *Type) Members(rep Rep) []Member {
	switch s := t.shape.(type) {
	case *structure:
		return s.members()
	case *record:
		return s.members(basic.Rep(rep))
	case duplicate, resized:
		return t.children[0].Members(rep)
	}
	return nil
}

type structure struct {
	lens, displs intlist.List
	types        []*Type
}

func (s *structure) members() []Member {
	members := make([]Member, len(s.types))
	for i, t := range s.types {
		members[i] = Member{Offset: s.displs.At(i), Count: s.lens.At(i), Type: t}
	}
	return members
}

func (s *structure) form(m *checked.Math, rep basic.Rep) form { return formOf(m, s.members(), rep) }

func (s *structure) compile(rep basic.Rep) loop.Placed { return loopOf(s.members(), rep) }

func (s *structure) arguments() []argument { return []argument{&s.lens, &s.displs, s.types} }

func formOf(m *checked.Math, members []Member, rep basic.Rep) (f form) {
	for _, member := range members {
		if child := member.Type.form(rep); member.Count > 0 && !child.void() {
			at := steps(m, member.Count, child.extent()).spread(m, interval{member.Offset, member.Offset})
			f.place(m, child, at, member.Count)
		}
	}
	return f
}

func loopOf(members []Member, rep basic.Rep) loop.Placed {
	placed := make([]loop.Placed, len(members))
	for i, member := range members {
		placed[i] = member.Type.copies(member.Count, rep).Shift(member.Offset)
	}
	return loop.Seq(placed)
}
