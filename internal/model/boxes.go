package model

import (
	"context"

	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// Work that needs no row order goes box by box. The boxes follow the chunks, so
// that each chunk is decoded once with no buffer but the box's own.

// Layout says what reading the array costs. Its grid cuts the positions along Dims.
func (a *Array) Layout() storage.Layout {
	if a.compiled().err != nil || a.place.array == nil {
		return storage.Layout{}
	}
	layout := a.place.array.Layout()
	if layout.Grid != nil {
		layout.Grid = a.Tiles(1).Cuts
	}
	return layout
}

// ChunkShape returns the shape of the array's chunks along Dims, as the file has
// them, or nil if it is not chunked.
func (a *Array) ChunkShape() []int64 {
	_, strided := a.place.array.(*storage.Strided)
	if a.err != nil || a.place.array == nil || strided || a.place.array.Layout().Grid == nil {
		return nil
	}
	cuts, shape := a.place.array.Layout().Grid, []int64{}
	for i, x := range a.axes {
		switch {
		case x.dropped:
		case i < len(cuts):
			shape = append(shape, cuts[i].Longest())
		default:
			shape = append(shape, x.dim.Len)
		}
	}
	return shape
}

// Tiles cuts the positions along Dims into boxes of about so many elements. No box
// cuts a chunk, so one may have many more.
func (a *Array) Tiles(elements int64) grid.Tiles {
	all, kept := regionOf(a.axes).Tile(a.Chunks(), elements), grid.Tiles{Shape: []int64{}, Cuts: grid.Grid{}}
	for i, x := range a.axes {
		if !x.dropped {
			kept.Shape, kept.Cuts = append(kept.Shape, all.Shape[i]), append(kept.Cuts, all.Cuts[i])
		}
	}
	return kept
}

// withDropped returns the sides along all the axes, given those along the first
// of Dims. The later ones are whole.
func (a *Array) withDropped(sides []grid.Run) []grid.Run {
	all := make([]grid.Run, len(a.axes))
	for i, x := range a.axes {
		all[i] = grid.Range(0, x.N)
		if !x.dropped && len(sides) > 0 {
			all[i], sides = sides[0], sides[1:]
		}
	}
	return all
}

// ReadBox decodes a box of each array, in C order, into the matching element of
// dst. The sides are ranges of positions along the first of the arrays' Dims, and
// the later ones are whole. Fields of one variable share one pass over it. It
// leaves no pages mapped, and many goroutines may call it at once.
func ReadBox(ctx context.Context, arrays []*Array, dst []value.Values, sides []grid.Run) error {
	var (
		reads  []storage.BoxRead
		leaves []*Array
	)
	for i, a := range arrays {
		if err := a.check(0, 0); err != nil {
			return err
		}
		err := a.prepare(&dst[i], 0, grid.Count(a.withDropped(sides)), func(leaf *Array, block *storage.Block, _, _ int64) error {
			reads, leaves = append(reads, storage.BoxRead{Plan: leaf.plan, Block: block, Sides: leaf.withDropped(sides)}), append(leaves, leaf)
			return nil
		})
		if err != nil {
			return err
		}
	}
	if failed, err := storage.ReadBoxes(ctx, reads); err != nil {
		return leaves[failed].wrap(err)
	}
	for i, a := range arrays {
		if err := a.decode(ctx, &dst[i]); err != nil {
			return err
		}
	}
	return nil
}

// ReadBox is the function [ReadBox] for one array.
func (a *Array) ReadBox(ctx context.Context, dst *value.Values, sides []grid.Run) error {
	one := []value.Values{*dst}
	defer func() { *dst = one[0] }()
	return ReadBox(ctx, []*Array{a}, one, sides)
}

// ReadStoredBox copies a box of elements as they are stored, in native byte order,
// to dst, which it lengthens if need be. They must have a fixed size and no nulls.
func (a *Array) ReadStoredBox(ctx context.Context, dst []byte, sides []grid.Run) ([]byte, error) {
	if err := a.check(0, 0); err != nil {
		return dst, err
	}
	all, block := a.withDropped(sides), storage.Block{Data: dst}
	block.Reset(grid.Count(all), a.plan.Size(), a.plan.Layout())
	_, err := storage.ReadBoxes(ctx, []storage.BoxRead{{Plan: a.plan, Block: &block, Sides: all}})
	return block.Data, a.wrap(err)
}
