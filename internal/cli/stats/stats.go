// Package stats summarises the columns of a table in one pass, on all cores.
// Integers are summed exactly, and floats with compensation.
package stats

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
)

// batchBytes keeps a worker's decoded values in its cache.
const batchBytes = 1 << 20

// Scan summarises each value column of t, and each field of one that is a
// struct. It calls progress, one call at a time, with the fraction done.
func Scan(ctx context.Context, t *model.Table, progress func(fraction float64)) ([]Summary, error) {
	var leaves []leaf
	for i, c := range t.Values() {
		leaves = appendLeaves(leaves, leaf{name: c.Name, typ: c.Type, column: i})
	}
	var (
		next   atomic.Int64
		mu     sync.Mutex // guards done and totals
		done   int64
		totals = make([]tally, len(leaves))
	)
	columns, rows, batch := t.Values(), t.Rows(), t.BatchRows(batchBytes)
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			values, tallies := make([]model.Values, len(columns)), make([]tally, len(leaves))
			for first := next.Add(batch) - batch; first < rows; first = next.Add(batch) - batch {
				n := min(batch, rows-first)
				if err := model.ReadColumns(ctx, columns, values, first, n); err != nil {
					return err
				}
				for i, l := range leaves {
					l.add(&tallies[i], values)
				}
				mu.Lock()
				done += n
				progress(float64(done) / float64(rows))
				mu.Unlock()
			}
			mu.Lock()
			defer mu.Unlock()
			for i := range totals {
				totals[i].merge(tallies[i])
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	summaries := make([]Summary, len(leaves))
	for i, l := range leaves {
		summaries[i] = summarise(l, &totals[i])
	}
	return summaries, nil
}

// A leaf is the single values of a column, or of a field or list within it.
type leaf struct {
	name   string
	typ    *model.Type
	column int
	path   []int // the children to follow from the column's values
}

func appendLeaves(leaves []leaf, l leaf) []leaf {
	child := func(i int, name string, typ *model.Type) leaf {
		return leaf{name, typ, l.column, append(l.path[:len(l.path):len(l.path)], i)}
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

// add takes in one batch, whose values it may rearrange.
func (l leaf) add(t *tally, batch []model.Values) {
	v := &batch[l.column]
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
