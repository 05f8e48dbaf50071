// Package records turns the columns of a table into rows of fixed size, for the
// formats that store them so.
package records

import (
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// batchBytes of decoded values stay in the cache until they are packed.
const batchBytes = 512 << 10

// A Leaf is a column, or a field at any depth of one, that is not a struct.
type Leaf struct {
	Names []string // the column's, and then the fields'
	Type  *value.Type
	Shape []int64 // of a row's values: the cells of the structs around it, then its own
	Array *model.Array

	path []int // the column's index, and then the fields'
}

// Leaves returns the leaves of some columns, depth first.
func Leaves(cols []*model.Column) []*Leaf {
	var leaves []*Leaf
	for i, c := range cols {
		leaves = (&Leaf{Names: []string{c.Name}, Type: c.Type, Shape: c.Type.Shape, Array: c.Array, path: []int{i}}).appendTo(leaves)
	}
	return leaves
}

func (l *Leaf) appendTo(leaves []*Leaf) []*Leaf {
	if l.Type.Kind != value.Struct {
		return append(leaves, l)
	}
	arrays := l.Array.Fields()
	for i, f := range l.Type.Fields {
		field := Leaf{
			Names: append(slices.Clip(l.Names), f.Name), Type: f.Type, Shape: slices.Concat(l.Shape, f.Type.Shape),
			Array: arrays[i], path: append(slices.Clip(l.path), i),
		}
		leaves = field.appendTo(leaves)
	}
	return leaves
}

// PerRow returns the number of values in a row.
func (l *Leaf) PerRow() int64 { return (&value.Type{Shape: l.Shape}).Cell() }

// In returns the leaf's values in a batch of its columns. They are null wherever
// a struct around them is.
func (l *Leaf) In(batch []value.Values) *value.Values {
	v := &batch[l.path[0]]
	for _, i := range l.path[1:] {
		v = &v.Children[i]
	}
	return v
}

// Errorf returns an error that names the input file and the leaf.
func (l *Leaf) Errorf(kind error, format string, args ...any) error {
	where := []any{l.Array.Dataset().Header().Name, strings.Join(l.Names, ".")}
	return errkind.Errorf(kind, "%s: %q: "+format, append(where, args...)...)
}
