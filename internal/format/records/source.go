package records

import (
	"context"
	"maps"
	"slices"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// Visitors say what is to see all the values of some leaves.
type Visitors map[*Leaf]func(*value.Values) error

// Rows returns the table whose rows a file of records gets. A table of records loses
// those that its filter drops. Arrays keep their shape, and those values are missing.
func Rows(t *model.Table) (*model.Table, error) {
	if t.IsRecords() && len(t.Dims()) == 1 {
		return t, nil
	}
	return t.Masked()
}

// A Source is the scan behind a file's records. It reads its input once, even
// for the leaves that are surveyed before they are written. It must be closed.
type Source struct {
	*model.Scan
	table *model.Table
	rows  int64
}

// NewSource starts a scan of some of a table's columns, of which the given leaves
// will be surveyed.
func NewSource(t *model.Table, cols []*model.Column, surveyed Visitors) *Source {
	revisit := make([]bool, len(cols))
	for leaf := range surveyed {
		revisit[leaf.path[0]] = true
	}
	return &Source{t.Scan(cols, model.ScanOptions{Revisit: revisit, RevisitAll: t.IsFiltered() && surveyed != nil}), t, t.Rows()}
}

// Rows returns the number of records, which a filtered table knows after a Survey.
func (s *Source) Rows() int64 { return s.rows }

// Shape returns that of the records.
func (s *Source) Shape() []int64 {
	if s.table.IsFiltered() {
		return []int64{s.rows}
	}
	return s.table.Shape()
}

// each hands visit the rows that are kept, in batches of at most so many.
func (s *Source) each(ctx context.Context, step int64, visit func(first, n int64, batch []value.Values) error) error {
	var batch model.Batch
	kept, rows := int64(0), s.table.Rows()
	for first := int64(0); first < rows; first += step {
		if err := s.ReadBatch(ctx, &batch, first, min(step, rows-first)); err != nil {
			return err
		}
		if batch.Rows == 0 {
			continue
		}
		if err := visit(kept, int64(batch.Rows), batch.Values); err != nil {
			return err
		}
		kept += int64(batch.Rows)
	}
	s.rows = kept
	return nil
}

// Survey shows all values of each leaf to its visitor, in one pass. It is for what
// a header must say before the values. Without a filter it reads only their columns.
func (s *Source) Survey(ctx context.Context, visitors Visitors) error {
	leaves := slices.SortedFunc(maps.Keys(visitors), func(a, b *Leaf) int { return slices.Compare(a.path, b.path) })
	visit := func(_, _ int64, batch []value.Values) error {
		for _, leaf := range leaves {
			if err := visitors[leaf](leaf.In(batch)); err != nil {
				return err
			}
		}
		return nil
	}
	cols := s.Columns()
	batch, step := make([]value.Values, len(cols)), s.BatchRows(batchBytes)
	if s.table.IsFiltered() {
		return s.each(ctx, step, visit)
	}
	surveyed := slices.CompactFunc(slices.Clone(leaves), func(a, b *Leaf) bool { return a.path[0] == b.path[0] })
	for first := int64(0); first < s.rows && len(leaves) > 0; first += step {
		n := min(step, s.rows-first)
		for _, leaf := range surveyed {
			if err := s.ReadColumn(ctx, leaf.path[0], &batch[leaf.path[0]], first, n); err != nil {
				return err
			}
		}
		if err := visit(first, n, batch); err != nil {
			return err
		}
	}
	return nil
}
