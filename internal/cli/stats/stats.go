// Package stats summarises the columns of a table in one pass, on all cores.
// Integers are summed exactly, and floats with compensation.
package stats

import (
	"context"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// batchBytes keeps a worker's decoded values in its cache.
const batchBytes = 1 << 20

// Scan summarises each value column of t, and each field of one that is a
// struct. It calls progress, one call at a time, with the fraction done.
func Scan(ctx context.Context, t *model.Table, progress func(fraction float64)) ([]Summary, error) {
	s := &summariser{progress: progress, total: float64(t.Rows()) * float64(len(t.Values()))}
	asText := t.Times() == value.TimesText
	if asText { // times are summarised as numbers, and only the results become text
		t = t.WithTimes(value.TimesUTC)
	}
	for _, c := range t.Values() {
		column := leaf{name: c.Name, typ: c.Type}
		if asText && c.Type.Kind != value.Date {
			column.dates = c.Array.Dates()
		}
		leaves := appendLeaves(nil, column)
		s.leaves, s.totals = append(s.leaves, leaves), append(s.totals, make([]tally, len(leaves)))
	}
	if err := t.Unordered(ctx, batchBytes, s.add); err != nil {
		return nil, err
	}
	summaries := []Summary{}
	for column, leaves := range s.leaves {
		for i, l := range leaves {
			summaries = append(summaries, summarise(l, &s.totals[column][i]))
		}
	}
	return summaries, nil
}

// A summariser has the leaves of each column, and their totals so far.
type summariser struct {
	leaves   [][]leaf
	progress func(fraction float64)

	mu          sync.Mutex
	totals      [][]tally
	done, total float64 // cells
}

// add takes in some rows of a column, whose values it may rearrange.
func (s *summariser) add(column int, rows int64, v *model.Values) {
	tallies := make([]tally, len(s.leaves[column]))
	for i, l := range s.leaves[column] {
		l.add(&tallies[i], v)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range tallies {
		s.totals[column][i].merge(tallies[i])
	}
	s.done += float64(rows)
	s.progress(s.done / s.total)
}

// A leaf is the single values of a column, or of a field or list within it.
type leaf struct {
	name string
	typ  *model.Type
	path []int // the children to follow from the column's values
	// dates, unless nil, turns the results into text.
	dates *calendar.Axis
}

func appendLeaves(leaves []leaf, l leaf) []leaf {
	child := func(i int, name string, typ *model.Type) leaf {
		return leaf{name: name, typ: typ, path: append(l.path[:len(l.path):len(l.path)], i)}
	}
	switch l.typ.Kind {
	case model.List:
		return appendLeaves(leaves, child(0, l.name, l.typ.Item))
	case model.Struct:
		for i, f := range l.typ.Fields {
			leaves = appendLeaves(leaves, child(i, l.name+"."+f.Name, f.Type))
		}
		return leaves
	}
	return append(leaves, l)
}

// add takes in some of the column's values.
func (l leaf) add(t *tally, v *model.Values) {
	for _, child := range l.path {
		if len(v.Offsets) > 0 { // a null list has no items to stand for it
			t.nulls += int64(v.Nulls)
		}
		v = &v.Children[child]
	}
	t.count += int64(v.Len - v.Nulls)
	t.nulls += int64(v.Nulls)
	if l.typ.Kind == model.Text {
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

func present[T any](v *model.Values) []T { return dropNulls(rawbytes.As[T](v.Data)[:v.Len], v.Valid) }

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
