// Package stats summarises the columns of a table in one pass, on all cores.
// Integers are summed exactly, and floats with compensation.
package stats

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// batchBytes keeps a worker's decoded values in its cache.
const batchBytes = 1 << 20

// Totals summarise the value columns of tables, and each field of one that is a
// struct. The zero value is ready for use.
type Totals struct {
	first   string // the first input
	columns []*total
}

// A total is the summary so far of one leaf.
type total struct {
	leaf
	units string
	tally
}

// Add takes in the tables of an input, which must have the same columns as any
// before it. It calls progress, one call at a time, with the fraction done.
func (s *Totals) Add(ctx context.Context, tables []*model.Table, progress func(fraction float64)) error {
	var found []*total
	for i, t := range tables {
		more, err := scan(ctx, t, func(fraction float64) { progress((float64(i) + fraction) / float64(len(tables))) })
		if err != nil {
			return err
		}
		found = append(found, more...)
	}
	file := tables[0].Dataset().Header().Name
	if s.first == "" {
		s.first, s.columns = file, found
		return nil
	}
	if difference := s.merge(found); difference != "" {
		return errkind.Errorf(errkind.ErrMismatch, "%s does not match %s: %s", file, s.first, difference)
	}
	return nil
}

func (s *Totals) merge(found []*total) (difference string) {
	for _, have := range s.columns {
		at := slices.IndexFunc(found, func(t *total) bool { return t.name == have.name })
		if at < 0 {
			return fmt.Sprintf("it has no column %q", have.name)
		}
		if difference := have.take(found[at]); difference != "" {
			return fmt.Sprintf("column %q %s", have.name, difference)
		}
		found = slices.Delete(found, at, at+1)
	}
	if len(found) > 0 {
		return fmt.Sprintf("it has an extra column %q", found[0].name)
	}
	return ""
}

// take merges the total of another input, or says how that differs.
func (t *total) take(other *total) (difference string) {
	a, b := t.typ, other.typ
	switch {
	case b.Untyped:
	case a.Untyped:
		t.typ, t.units = b, other.units
	case a.Kind != b.Kind || a.Unit != b.Unit || a.Number != b.Number && (!value.IsReal(a.Number) || !value.IsReal(b.Number)):
		return fmt.Sprintf("is %v, not %v", b, a)
	case a.Kind == value.Number && t.units != other.units:
		return fmt.Sprintf("has the units %q, not %q", other.units, t.units)
	case a.Number != b.Number && (!value.IsInteger(a.Number) || !value.IsInteger(b.Number)):
		t.typ = &value.Type{Number: datatype.Float64}
	}
	t.merge(other.tally)
	return ""
}

// Summaries returns one for each column.
func (s *Totals) Summaries() []Summary {
	summaries := make([]Summary, len(s.columns))
	for i, t := range s.columns {
		summaries[i] = summarise(t.leaf, &t.tally)
	}
	return summaries
}

// scan returns the totals of one table.
func scan(ctx context.Context, t *model.Table, progress func(fraction float64)) ([]*total, error) {
	asText := t.Times() == value.TimesText
	if asText { // times are summarised as numbers, and only the results become text
		t = t.WithTimes(value.TimesUTC)
	}
	columns := make([][]*total, len(t.Values()))
	for i, c := range t.Values() {
		column := leaf{name: c.Name, typ: c.Type}
		if asText && c.Type.Kind != value.Date {
			column.dates = c.Array.Dates()
		}
		for _, l := range appendLeaves(nil, column) {
			columns[i] = append(columns[i], &total{leaf: l, units: c.Units})
		}
	}
	var (
		mu   sync.Mutex
		done float64 // cells
	)
	err := t.Unordered(ctx, batchBytes, func(column int, rows int64, v *value.Values) {
		tallies := make([]tally, len(columns[column]))
		for i, total := range columns[column] {
			total.add(&tallies[i], v)
		}
		mu.Lock()
		defer mu.Unlock()
		for i, total := range columns[column] {
			total.merge(tallies[i])
		}
		done += float64(rows)
		progress(done / float64(t.Rows()) / float64(len(columns)))
	})
	return slices.Concat(columns...), err
}

// A leaf is the single values of a column, or of a field or list within it.
type leaf struct {
	name string
	typ  *value.Type
	path []int // the children to follow from the column's values
	// dates, unless nil, turns the results into text.
	dates *calendar.Axis
}

func appendLeaves(leaves []leaf, l leaf) []leaf {
	child := func(i int, name string, typ *value.Type) leaf {
		return leaf{name: name, typ: typ, path: append(l.path[:len(l.path):len(l.path)], i)}
	}
	switch l.typ.Kind {
	case value.List:
		return appendLeaves(leaves, child(0, l.name, l.typ.Item))
	case value.Struct:
		for i, f := range l.typ.Fields {
			leaves = appendLeaves(leaves, child(i, l.name+"."+f.Name, f.Type))
		}
		return leaves
	}
	return append(leaves, l)
}

// add takes in some of the column's values.
func (l leaf) add(t *tally, v *value.Values) {
	for _, child := range l.path {
		if len(v.Offsets) > 0 { // a null list has no items to stand for it
			t.nulls += int64(v.Nulls)
		}
		v = &v.Children[child]
	}
	t.count += int64(v.Len - v.Nulls)
	t.nulls += int64(v.Nulls)
	if l.typ.Kind == value.Text {
		return
	}
	switch l.typ.Number {
	case datatype.Int8:
		addIntegers(t, present[int8](v))
	case datatype.Int16:
		addIntegers(t, present[int16](v))
	case datatype.Int32:
		addIntegers(t, present[int32](v))
	case datatype.Int64:
		addIntegers(t, present[int64](v))
	case datatype.Uint8, datatype.Bool:
		addIntegers(t, present[uint8](v))
	case datatype.Uint16:
		addIntegers(t, present[uint16](v))
	case datatype.Uint32:
		addIntegers(t, present[uint32](v))
	case datatype.Uint64:
		addIntegers(t, present[uint64](v))
	case datatype.Float16:
		addFloats(t, dropNulls(v.Float64s(l.typ, nil), v.Valid))
	case datatype.Float32:
		addFloats(t, present[float32](v))
	case datatype.Float64:
		addFloats(t, present[float64](v))
	case datatype.Complex64:
		addComplex(t, present[complex64](v))
	case datatype.Complex128:
		addComplex(t, present[complex128](v))
	}
}

func present[T any](v *value.Values) []T { return dropNulls(rawbytes.As[T](v.Data)[:v.Len], v.Valid) }

// dropNulls moves the values whose bit in valid is set to the front of the
// slice, and returns them. An empty bitmap keeps all.
func dropNulls[T any](values []T, valid []byte) []T {
	if len(valid) == 0 {
		return values
	}
	kept := 0
	for i, v := range values {
		values[kept] = v
		kept += int(valid[i>>3] >> (i & 7) & 1)
	}
	return values[:kept]
}
