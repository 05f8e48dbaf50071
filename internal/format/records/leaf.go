// Package records turns the columns of a table into rows of fixed size, for the
// formats that store them so.
package records

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/model"
)

// batchBytes of decoded values stay in the cache until they are packed.
const batchBytes = 512 << 10

// A Leaf is a column, or a field at any depth of one, that is not a struct.
type Leaf struct {
	Names []string // the column's, and then the fields'
	Type  *model.Type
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
	if l.Type.Kind != model.Struct {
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
func (l *Leaf) PerRow() int64 { return (&model.Type{Shape: l.Shape}).Cell() }

// In returns the leaf's values in a batch of its columns. It fails if a struct
// around them is null, which a record cannot say.
func (l *Leaf) In(batch []model.Values) (*model.Values, error) {
	v := &batch[l.path[0]]
	for _, i := range l.path[1:] {
		if v.Nulls > 0 {
			return nil, l.Errorf(model.ErrValue, "it lies in a struct that is null in some rows, which a record cannot hold: write Parquet or Arrow")
		}
		v = &v.Children[i]
	}
	return v, nil
}

// Errorf returns an error that names the input file and the leaf.
func (l *Leaf) Errorf(kind error, format string, args ...any) error {
	where := []any{l.Array.Dataset().Header().Name, strings.Join(l.Names, ".")}
	return model.Errorf(kind, "%s: %q: "+format, append(where, args...)...)
}

// Scan calls visit with each batch of the columns' rows, in order.
func Scan(ctx context.Context, cols []*model.Column, rows int64, visit func(batch []model.Values, first, n int64) error) error {
	return scan(ctx, cols, rows, model.BatchRows(cols, batchBytes), visit)
}

func scan(ctx context.Context, cols []*model.Column, rows, step int64, visit func(batch []model.Values, first, n int64) error) error {
	batch := make([]model.Values, len(cols))
	for first := int64(0); first < rows; first += step {
		n := min(step, rows-first)
		if err := model.ReadColumns(ctx, cols, batch, first, n); err != nil {
			return err
		}
		if err := visit(batch, first, n); err != nil {
			return err
		}
	}
	return nil
}

// Survey shows all values of each leaf to its visitor, in one pass that reads
// only their columns. It is for what a header must say before the values.
func Survey(ctx context.Context, cols []*model.Column, rows int64, visitors map[*Leaf]func(*model.Values) error) error {
	if len(visitors) == 0 {
		return nil
	}
	leaves := slices.SortedFunc(maps.Keys(visitors), func(a, b *Leaf) int { return slices.Compare(a.path, b.path) })
	var wanted []*model.Column
	moved := make([]Leaf, len(leaves)) // with paths into wanted
	for i, l := range leaves {
		if i == 0 || l.path[0] != leaves[i-1].path[0] {
			wanted = append(wanted, cols[l.path[0]])
		}
		moved[i] = *l
		moved[i].path = slices.Concat([]int{len(wanted) - 1}, l.path[1:])
	}
	return Scan(ctx, wanted, rows, func(batch []model.Values, _, _ int64) error {
		for i, l := range leaves {
			v, err := moved[i].In(batch)
			if err == nil {
				err = visitors[l](v)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
