package model

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A Visitor takes some values of the column that has a number among a table's
// Values, and may change them. They are what is kept of so many rows.
type Visitor func(column int, rows int64, v *value.Values)

// Unordered hands all the table's values to visit, from several goroutines at once,
// in pieces of about so many bytes. The pieces come in any order, but do not depend
// on the machine. They follow the chunks, so that none needs a temporary file.
func (t *Table) Unordered(ctx context.Context, bytes int64, visit Visitor) error {
	if err := t.Check(); err != nil {
		return err
	}
	columns := t.Values()
	if t.filter != nil || !slices.ContainsFunc(columns, func(c *Column) bool { return c.Array.cutsAcrossRows(len(t.Dims())) }) {
		return t.visitBatches(ctx, bytes, visit)
	}
	for _, set := range t.boxSets(bytes) {
		if err := set.visit(ctx, t.ds.resources.Memory(), visit); err != nil {
			return err
		}
	}
	return nil
}

// cutsAcrossRows reports whether the array has chunks, and in more than one of the table's dimensions.
func (a *Array) cutsAcrossRows(rank int) bool { return rank > 1 && a.Layout().Grid != nil }

// inTurn has so many goroutines take the numbers below n, in ascending order. Each
// calls start once, for the function that does its tasks.
func inTurn(ctx context.Context, n int64, workers int, start func() func(context.Context, int64) error) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(int64(workers), n) {
		group.Go(func() error {
			task := start()
			for i := next.Add(1) - 1; i < n; i = next.Add(1) - 1 {
				if err := task(ctx, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (t *Table) visitBatches(ctx context.Context, bytes int64, visit Visitor) error {
	return t.EachBatch(ctx, t.Values(), bytes, func(b *Batch, rows int64) {
		for column := range b.Values {
			visit(column, rows, &b.Values[column])
		}
	})
}

// EachBatch hands the rows of some columns to visit, from several goroutines at once
// and in any order. A batch has about so many bytes, and is what is kept of some rows.
func (t *Table) EachBatch(ctx context.Context, columns []*Column, bytes int64, visit func(b *Batch, rows int64)) error {
	scan := t.Scan(columns, ScanOptions{})
	defer scan.Close()
	rows, step := t.Rows(), BatchRows(scan.columns, bytes)
	return inTurn(ctx, (rows+step-1)/step, runtime.GOMAXPROCS(0), func() func(context.Context, int64) error {
		var batch Batch
		return func(ctx context.Context, i int64) error {
			n := min(step, rows-i*step)
			if err := scan.ReadBatch(ctx, &batch, i*step, n); err != nil {
				return err
			}
			visit(&batch, n)
			return nil
		}
	})
}

// A boxSet is the values of a table that have the same chunks, and the boxes to read them by.
type boxSet struct {
	columns  []int // among the table's Values
	arrays   []*Array
	tiles    grid.Tiles // along the table's Dims
	rowBytes int64
}

// boxSets sorts the table's values by their chunks, and cuts each set into boxes
// of about so many bytes.
func (t *Table) boxSets(bytes int64) []boxSet {
	var sets []boxSet
	rank := len(t.Dims())
	for i, c := range t.Values() {
		chunks := c.Array.Tiles(1)
		chunks.Shape, chunks.Cuts = chunks.Shape[:rank], chunks.Cuts[:rank]
		at := slices.IndexFunc(sets, func(s boxSet) bool { return s.tiles.Cuts.Equal(chunks.Cuts) })
		if at < 0 {
			at, sets = len(sets), append(sets, boxSet{tiles: chunks})
		}
		s := &sets[at]
		s.columns, s.arrays, s.rowBytes = append(s.columns, i), append(s.arrays, c.Array), s.rowBytes+c.Array.weight()*c.per
	}
	for i, s := range sets {
		if s.arrays[0].Layout().Remote {
			bytes = max(bytes, storage.DefaultMemory/8)
		}
		sets[i].tiles = grid.Whole(s.tiles.Shape...).Tile(s.tiles.Cuts, max(bytes/max(s.rowBytes, 1), 1))
	}
	return sets
}

func (s *boxSet) visit(ctx context.Context, memory int64, visit Visitor) error {
	if s.tiles.Len() == 0 {
		return nil
	}
	// A box is held packed, stored and decoded.
	workers := min(memory/max(3*grid.Count(s.tiles.Sides(0))*s.rowBytes, 1), int64(runtime.GOMAXPROCS(0)))
	return inTurn(ctx, s.tiles.Len(), int(max(workers, 1)), func() func(context.Context, int64) error {
		values := make([]value.Values, len(s.arrays))
		return func(ctx context.Context, tile int64) error {
			sides := s.tiles.Sides(tile)
			if err := ReadBox(ctx, s.arrays, values, sides); err != nil {
				return err
			}
			for i, column := range s.columns {
				visit(column, grid.Count(sides), &values[i])
			}
			return nil
		}
	})
}
