package model

import (
	"context"

	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// ScanOptions say how a scan will be read. The zero value suits one pass over
// all the rows, with the columns side by side.
type ScanOptions struct {
	// First and Rows, if Rows is not zero, give the only rows that will be read.
	First, Rows int64
	// Revisit marks the columns that will be read more than once, and RevisitAll
	// all of them, with those of a filter.
	Revisit    []bool
	RevisitAll bool
	// Apart marks the columns that Read passes over, because the caller reads them
	// by their elements. A scan that drops rows has none.
	Apart []bool
	// ByColumn says that the columns will be read one after the other.
	ByColumn bool
	// DropNull leaves out of each [Batch] the rows in which every value is missing.
	DropNull bool
}

// A Scan reads columns in row order, in batches of any size. It owns the buffers
// and the temporary files with which each chunk is decoded once, keeps them within
// the dataset's budget, and leaves no pages mapped behind it. Several goroutines
// may read neighbouring batches at once. It must be closed.
type Scan struct {
	columns    []*Column
	first, end int64
	storage    *storage.Scan
	leaves     []*Array // by their number in storage
	firstLeaf  []int    // of each column

	// What makes a Batch. The columns after the shown ones serve only the filter.
	shown    int
	apart    []bool
	dropNull bool
	filter   *Filter
	tested   []int
}

// NewScan starts a scan of columns of one dataset. It does no I/O.
func NewScan(columns []*Column, o ScanOptions) *Scan {
	s := &Scan{columns: columns, first: o.First, end: o.First + o.Rows, shown: len(columns), apart: o.Apart, dropNull: o.DropNull}
	var plans []storage.Column
	for i, c := range columns {
		revisit := o.RevisitAll || marked(o.Revisit, i) || c.isRepeated()
		first, n := int64(0), c.Array.Len()
		if o.Rows > 0 {
			first, n = c.elementsOf(o.First, min(o.Rows, c.Rows()-o.First))
		} else {
			s.first, s.end = 0, max(s.end, c.Rows())
		}
		s.firstLeaf = append(s.firstLeaf, len(s.leaves))
		c.Array.eachLeaf(first, n, func(leaf *Array, first, n int64) {
			label := leaf.ds.header.Name + ": " + leaf.label
			plans = append(plans, storage.Column{Plan: leaf.plan, First: first, N: n, Revisit: revisit, Label: label})
			s.leaves = append(s.leaves, leaf)
		})
	}
	resources := new(storage.Resources)
	if len(columns) > 0 {
		resources = &columns[0].Array.ds.resources
	}
	s.storage = storage.NewScan(resources, plans, o.ByColumn)
	return s
}

func marked(marks []bool, i int) bool { return i < len(marks) && marks[i] }

// eachLeaf visits the arrays that prepare does, in the same order.
func (a *Array) eachLeaf(first, n int64, visit func(leaf *Array, first, n int64)) {
	if a.compiled().plan != nil {
		visit(a, first, n)
	}
	for _, f := range a.fields {
		f.eachLeaf(first*f.perRecord(), n*f.perRecord(), visit)
	}
}

// elementsOf returns the least range of the array that holds a range of rows.
func (c *Column) elementsOf(first, n int64) (int64, int64) {
	if !c.isRepeated() {
		return first * c.per, n * c.per
	}
	lo, hi := c.Array.Len(), int64(0)
	_ = c.rows.Boxes(first, n, func(b grid.Box) error { // never fails
		from, count := c.elements(b)
		lo, hi = min(lo, from), max(hi, from+count)
		return nil
	})
	return min(lo, hi), max(hi-lo, 0)
}

// Close frees the scan's buffers and removes its temporary files.
func (s *Scan) Close() error { return s.storage.Close() }

// Columns returns the scan's columns, which the caller must not change.
func (s *Scan) Columns() []*Column { return s.columns[:s.shown] }

// BatchRows returns how many rows, at least one, take the scan about so many bytes.
func (s *Scan) BatchRows(bytes int64) int64 { return BatchRows(s.columns, bytes) }

// Read decodes n rows, from first on, of each column into the matching element of dst.
func (s *Scan) Read(ctx context.Context, dst []value.Values, first, n int64) error {
	parts := make([]storage.Part, 0, len(s.leaves))
	for i, c := range s.columns {
		var err error
		switch {
		case marked(s.apart, i):
		case c.isRepeated():
			err = s.ReadColumn(ctx, i, &dst[i], first, n)
		default:
			parts, err = s.prepare(parts, i, &dst[i], first*c.per, n*c.per)
		}
		if err != nil {
			return err
		}
	}
	if err := s.fetch(ctx, parts, n); err != nil {
		return err
	}
	for i, c := range s.columns {
		if !c.isRepeated() && !marked(s.apart, i) {
			if err := c.Array.decode(ctx, &dst[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// ReadColumn is Read for one column.
func (s *Scan) ReadColumn(ctx context.Context, column int, dst *value.Values, first, n int64) error {
	c := s.columns[column]
	if !c.isRepeated() {
		return s.ReadElements(ctx, column, dst, first*c.per, n*c.per)
	}
	return c.readRepeated(dst, first, n, func(dst *value.Values, first, n int64) error { return s.ReadElements(ctx, column, dst, first, n) })
}

// ReadElements decodes a range of the elements of one column's array.
func (s *Scan) ReadElements(ctx context.Context, column int, dst *value.Values, first, n int64) error {
	parts, err := s.prepare(nil, column, dst, first, n)
	if err == nil {
		err = s.fetch(ctx, parts, n)
	}
	if err != nil {
		return err
	}
	return s.columns[column].Array.decode(ctx, dst)
}

// ReadStored copies a range of the elements of one column's array as they are
// stored, in native byte order, to dst, which it lengthens if need be. They must
// have a fixed size and no nulls.
func (s *Scan) ReadStored(ctx context.Context, column int, dst []byte, first, n int64) ([]byte, error) {
	a := s.columns[column].Array
	if err := a.check(first, n); err != nil {
		return dst, err
	}
	block := storage.Block{Data: dst}
	block.Reset(n, a.plan.Size(), a.plan.Layout())
	return block.Data, s.fetch(ctx, []storage.Part{{Column: s.firstLeaf[column], First: first, N: n, Block: &block}}, n)
}

// prepare readies dst for a range of a column's elements, and adds what must be copied to parts.
func (s *Scan) prepare(parts []storage.Part, column int, dst *value.Values, first, n int64) ([]storage.Part, error) {
	a, next := s.columns[column].Array, s.firstLeaf[column]
	if err := a.check(first, n); err != nil {
		return nil, err
	}
	err := a.prepare(dst, first, n, func(_ *Array, block *storage.Block, first, n int64) error {
		parts = append(parts, storage.Part{Column: next, First: first, N: n, Block: block})
		next++
		return nil
	})
	return parts, err
}

func (s *Scan) fetch(ctx context.Context, parts []storage.Part, rows int64) error {
	if err := ctx.Err(); err != nil || len(parts) == 0 {
		return err
	}
	failed, err := s.storage.Read(ctx, parts, rows)
	return s.leaves[parts[failed].Column].wrap(err)
}

// Each hands the scan's rows to visit in order, in batches of at most so many.
// The next batch overwrites the values.
func (s *Scan) Each(ctx context.Context, batch int64, visit func(first, n int64, values []value.Values) error) error {
	values := make([]value.Values, len(s.columns))
	for first := s.first; first < s.end; first += batch {
		n := min(batch, s.end-first)
		if err := s.Read(ctx, values, first, n); err != nil {
			return err
		}
		if err := visit(first, n, values); err != nil {
			return err
		}
	}
	return nil
}

// cachedBatch bytes of values stay in the L2 cache.
const cachedBatch = 256 << 10

// Scan hands all the array's elements to visit, a batch at a time.
func (a *Array) Scan(ctx context.Context, visit func(first int64, v *value.Values)) error {
	scan := NewScan([]*Column{a.AsColumn()}, ScanOptions{})
	defer scan.Close()
	return scan.EachOf(ctx, 0, visit)
}

// EachOf hands all the elements of one column's array to visit, a batch at a time.
func (s *Scan) EachOf(ctx context.Context, column int, visit func(first int64, v *value.Values)) error {
	var v value.Values
	a := s.columns[column].Array
	for first, batch := int64(0), a.Batch(cachedBatch); first < a.Len(); first += batch {
		if err := s.ReadElements(ctx, column, &v, first, min(batch, a.Len()-first)); err != nil {
			return err
		}
		visit(first, &v)
	}
	return nil
}

// Batch returns how many elements, at least one, take about so many bytes.
func (a *Array) Batch(bytes int64) int64 { return max(bytes/max(a.weight(), 1), 1) }
