package records

import (
	"context"
	"maps"
	"slices"

	"github.com/dtio/dtio/internal/model"
)

// Visitors say what is to see all the values of some leaves.
type Visitors map[*Leaf]func(*model.Values) error

// A Source is the scan behind a file's records. It reads its input once, even
// for the leaves that are surveyed before they are written. It must be closed.
type Source struct{ *model.Scan }

// NewSource starts a scan of columns, of which the given leaves will be surveyed.
func NewSource(cols []*model.Column, surveyed Visitors) Source {
	revisit := make([]bool, len(cols))
	for leaf := range surveyed {
		revisit[leaf.path[0]] = true
	}
	return Source{model.NewScan(cols, model.ScanOptions{Revisit: revisit})}
}

// Survey shows all values of each leaf to its visitor, in one pass that reads
// only their columns. It is for what a header must say before the values.
func (s Source) Survey(ctx context.Context, visitors Visitors) error {
	if len(visitors) == 0 {
		return nil
	}
	leaves := slices.SortedFunc(maps.Keys(visitors), func(a, b *Leaf) int { return slices.Compare(a.path, b.path) })
	cols := s.Columns()
	batch, rows, step := make([]model.Values, len(cols)), cols[0].Rows(), model.BatchRows(cols, batchBytes)
	for first := int64(0); first < rows; first += step {
		for i, leaf := range leaves {
			column := leaf.path[0]
			if i == 0 || column != leaves[i-1].path[0] {
				if err := s.ReadColumn(ctx, column, &batch[column], first, min(step, rows-first)); err != nil {
					return err
				}
			}
			if err := visitors[leaf](leaf.In(batch)); err != nil {
				return err
			}
		}
	}
	return nil
}
