package model

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A Batch holds the rows that a scan has decoded and kept. Reading again overwrites them.
type Batch struct {
	Rows int
	// Values has an entry for each of the scan's columns.
	Values []value.Values

	all  []value.Values // with those that only the filter needs
	keep []byte
	kept []int32
}

// Scan starts a scan of some of the table's columns, whose batches lack the rows
// that the table's filter drops.
func (t *Table) Scan(columns []*Column, o ScanOptions) *Scan {
	all := slices.Clone(columns)
	var tested []int
	if t.filter != nil {
		for _, c := range t.filter.Columns {
			c = c.over(regionOf(t.rows))
			at := slices.IndexFunc(all, func(shown *Column) bool {
				return shown.Array.givesSameValues(c.Array) && slices.Equal(shown.has, c.has)
			})
			if at < 0 {
				at, all = len(all), append(all, c)
			}
			tested = append(tested, at)
		}
	}
	s := NewScan(all, o)
	s.shown, s.filter, s.tested = len(columns), t.filter, tested
	return s
}

// ReadBatch fills b with n rows from first on, less those that are dropped.
func (s *Scan) ReadBatch(ctx context.Context, b *Batch, first, n int64) error {
	if len(b.all) != len(s.columns) {
		b.all = make([]value.Values, len(s.columns))
	}
	b.Rows, b.Values = int(n), b.all[:s.shown]
	if err := s.Read(ctx, b.all, first, n); err != nil || s.filter == nil && !s.dropNull {
		return err
	}
	if err := s.choose(b); err != nil {
		return err
	}
	if len(b.kept) < b.Rows {
		b.Rows = len(b.kept)
		for i := range b.Values {
			b.Values[i].Keep(s.columns[i].Type, b.kept)
		}
	}
	return nil
}

// choose lists the rows of a batch that stay.
func (s *Scan) choose(b *Batch) error {
	b.keep = storage.Sized(b.keep, int64(b.Rows))
	if s.filter != nil {
		values := make([]*value.Values, len(s.tested))
		for i, column := range s.tested {
			values[i] = &b.all[column]
		}
		if err := s.filter.Test(values, b.keep); err != nil {
			return err
		}
	} else if b.Rows > 0 {
		b.keep[0] = 1
		storage.Repeat(b.keep, 1)
	}
	for row := 0; s.dropNull && row < b.Rows; row++ {
		if b.keep[row] == 1 && s.isMissing(b, row) {
			b.keep[row] = 0
		}
	}
	kept, count := slices.Grow(b.kept[:0], b.Rows)[:b.Rows], 0
	for row, stays := range b.keep {
		kept[count] = int32(row)
		count += int(stays)
	}
	b.kept = kept[:count]
	return nil
}

// isMissing reports whether a row has no value, coordinates aside.
func (s *Scan) isMissing(b *Batch, row int) bool {
	for i, c := range slices.Backward(s.columns[:s.shown]) {
		if c.Role == RoleValue && !b.Values[i].IsMissing(c.Type, row) {
			return false
		}
	}
	return true
}
