package model

import (
	"context"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// Preloaded returns the table with its numbers in memory. A small table of each of
// many files can so be fetched and decompressed side by side, and written in turn.
func (t *Table) Preloaded(ctx context.Context) (*Table, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	u := *t
	u.columns = slices.Clone(t.columns)
	for i, c := range t.columns {
		if c.Array.v.Kind != value.Number || c.Array.plan.Layout().Cheap || c.Array.Len() == 0 {
			continue
		}
		loaded := *c
		var err error
		if loaded.Array, err = c.Array.preloaded(ctx); err != nil {
			return nil, err
		}
		u.columns[i] = &loaded
	}
	return &u, nil
}

// preloaded returns the array with a plan that reads from memory. Arrays that are
// chosen from it read the file again.
func (a *Array) preloaded(ctx context.Context) (*Array, error) {
	region := regionOf(a.axes)
	memory := &storage.Memory{Shape: region.Shape(), Size: a.plan.Size()}
	memory.Block.Reset(a.Len(), memory.Size, a.plan.Layout())
	if _, err := storage.ReadBoxes(ctx, []storage.BoxRead{{Plan: a.plan, Block: &memory.Block, Sides: region.Sides()}}); err != nil {
		return nil, a.wrap(err)
	}
	loaded := a.with(func(*selection) {}).compiled()
	loaded.plan = storage.NewPlan(memory, grid.Whole(memory.Shape...), storage.Member{Unit: datatype.Uint8, Units: memory.Size}, &a.ds.resources)
	return loaded, nil
}
