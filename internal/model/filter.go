package model

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/dtio/dtio/internal/coord"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/value"
)

// A Filter chooses among a table's rows.
type Filter struct {
	// Columns are those that Test looks at, from [Table.Lookup].
	Columns []*Column
	// Test sets keep[i] to 1 if row i stays, and else to 0. It gets the values of
	// Columns, and must not change them. Many goroutines call it at once.
	Test func(values []*value.Values, keep []byte) error
}

// WithFilter returns the table whose scans drop the rows that a filter does.
func (t *Table) WithFilter(f Filter) *Table {
	u := *t
	u.filter = &f
	return &u
}

// IsFiltered reports whether a scan drops some of the table's Rows.
func (t *Table) IsFiltered() bool { return t.filter != nil }

// Nameable returns, for a message, the names that Lookup knows for certain.
func (t *Table) Nameable() []string {
	var names []string
	for _, c := range t.columns {
		if t.records == nil || c.Role != RoleValue {
			names = append(names, c.Name)
		}
	}
	if t.records != nil {
		names = append(names, namesOf(t.records.v.Fields)...)
	}
	for _, a := range t.unwritten {
		if a.err == nil && !slices.Contains(names, a.Name()) {
			names = append(names, a.Name())
		}
	}
	return names
}

// Lookup returns the column that a user means by a name, or nil. It may be one that
// the table leaves out, or any variable along the table's dimensions. As in SQL,
// case matters only where it tells names apart. Times are never text.
func (t *Table) Lookup(name string) (*Column, error) {
	t = t.withoutTimeTexts()
	c, err := t.lookupExactly(name)
	if c != nil || err != nil {
		return c, err
	}
	alike := slices.DeleteFunc(t.Nameable(), func(other string) bool { return !strings.EqualFold(other, name) })
	if len(alike) == 1 {
		return t.lookupExactly(alike[0])
	}
	if axis, ok := markedNames[name]; ok {
		return t.Marked(axis), nil
	}
	return nil, nil
}

func (t *Table) withoutTimeTexts() *Table {
	if t.sel.Times == value.TimesText {
		return t.WithTimes(value.TimesUTC)
	}
	return t
}

func (t *Table) lookupExactly(name string) (*Column, error) {
	isNamed := func(c *Column) bool { return c.Name == name }
	if at := slices.IndexFunc(t.columns, isNamed); at >= 0 {
		return t.columns[at], nil
	}
	if t.records != nil {
		if v := t.ds.find(t.records.v.Fields, name); v != nil {
			a := t.sel.apply(t.records.with(func(s *selection) { s.axes = t.rows })).field(v)
			return newColumn(v.Name, RoleValue, a, regionOf(t.rows), nil), a.Err()
		}
	}
	if at := slices.IndexFunc(t.axes, isNamed); at >= 0 {
		return t.axes[at], nil
	}
	whole := t.beside(name)
	if whole == nil {
		return nil, t.ds.lookupFailure()
	}
	whole = t.sel.apply(whole)
	if err := whole.Err(); err != nil {
		return nil, err
	}
	if !whole.liesAlong(t.rows) || whole.Type().Kind == value.List && len(whole.axes) < len(t.rows) {
		return nil, whole.Fail(errkind.ErrSelection, "its dimensions %s are not those of the values, %s, so a condition cannot use it",
			describeDims(whole.Dims()), describeDims(wholeDims(t.rows)))
	}
	a, has := whole.alongside(t.rows)
	return newColumn(a.Name(), RoleAuxiliary, a, regionOf(t.rows), has), nil
}

// beside returns the whole of an array that is none of the table's columns, or nil.
func (t *Table) beside(name string) *Array {
	if at := slices.IndexFunc(t.unwritten, func(a *Array) bool { return a.Name() == name }); at >= 0 {
		return t.unwritten[at]
	}
	if v := t.ds.near(t.values[0].group, name); v != nil && v.Kind != value.Struct {
		return newArray(t.ds, v)
	}
	return nil
}

// over returns the column for other indices along the table's dimensions.
func (c *Column) over(rows grid.Region) *Column {
	if rows.Equal(c.rows) {
		return c
	}
	region, own := regionOf(c.Array.axes), 0
	for i, x := range rows {
		if c.has == nil || c.has[i] {
			region[own] = x
			own++
		}
	}
	return newColumn(c.Name, c.Role, c.Array.Over(region), rows, c.has)
}

// givesSameValues reports whether reading one array can stand for reading another.
func (a *Array) givesSameValues(b *Array) bool {
	return a.IsSameAs(b) && a.index == b.index && a.raw == b.raw && a.Type().Kind == b.Type().Kind
}

// AsGrid returns the table without its filter, for output that has no rows to drop.
// Records then lack the other rows, which takes a pass over them. Arrays keep their
// shape, and the other values are missing.
func (t *Table) AsGrid(ctx context.Context) (*Table, error) {
	if t.filter == nil || t.records == nil || len(t.Dims()) != 1 {
		return t.Masked()
	}
	var (
		kept  []grid.Run
		batch Batch
	)
	scan := t.Scan(nil, ScanOptions{})
	defer scan.Close()
	for first, step := int64(0), BatchRows(scan.columns, cachedBatch); first < t.Rows(); first += step {
		if err := scan.ReadBatch(ctx, &batch, first, min(step, t.Rows()-first)); err != nil {
			return nil, err
		}
		for _, row := range batch.kept {
			kept = grid.AppendIndex(kept, first+int64(row))
		}
	}
	u := t.Take(0, coord.Pick{Runs: kept})
	u.filter = nil
	return u, nil
}

// Masked returns the table in which the values are missing that the filter would drop.
func (t *Table) Masked() (*Table, error) {
	if t.filter == nil {
		return t, nil
	}
	plain := t.withoutTimeTexts()
	d := Derivation{Replaced: map[string]*Variable{}}
	d.Axes, _ = plain.Axes()
	for _, p := range plain.Parts(nil, false) {
		if p.IsValue() {
			masked := *p.Array.Type()
			masked.Nullable = true
			c := &Computation{Dims: wholeDims(p.Array.axes), Type: &masked, Grid: p.Array.Chunks(), Remote: p.Array.Layout().Remote}
			c.Compute = func(ctx context.Context, region grid.Region, dst *value.Values) error {
				return t.filter.mask(ctx, p.Array.Over(region), region[:len(t.rows)], dst)
			}
			d.Replaced[p.Key] = c.Variable(p.Array)
		}
	}
	u, err := plain.Derive(d)
	if err != nil {
		return nil, err
	}
	return u.WithTimes(t.Times()), nil
}

var testedValues = sync.Pool{New: func() any { return new([]value.Values) }}

// mask reads an array that lies along some rows, with nulls for the rows that are dropped.
func (f *Filter) mask(ctx context.Context, a *Array, rows grid.Region, dst *value.Values) error {
	if err := a.ReadBox(ctx, dst, nil); err != nil {
		return err
	}
	others := testedValues.Get().(*[]value.Values)
	defer testedValues.Put(others)
	*others = slices.Grow((*others)[:0], len(f.Columns))[:len(f.Columns)]
	tested := make([]*value.Values, len(f.Columns))
	for i, c := range f.Columns {
		c = c.over(rows)
		if c.Array.givesSameValues(a) && !c.isRepeated() {
			tested[i] = dst
			continue
		}
		tested[i] = &(*others)[i]
		var err error
		if c.isRepeated() {
			err = c.Read(ctx, tested[i], 0, c.Rows())
		} else {
			err = c.Array.ReadBox(ctx, tested[i], nil)
		}
		if err != nil {
			return err
		}
	}
	keep := dst.Scratch(rows.Len())
	if err := f.Test(tested, keep); err != nil {
		return err
	}
	dst.NullUnless(keep)
	dst.CoverNulls(a.Type())
	return nil
}
