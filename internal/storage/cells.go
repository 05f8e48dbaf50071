package storage

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/grid"
)

// Cells returns the array that has a's dimensions and then those of a cell. Each
// of a's elements is such a cell: values of a size, dense and in C order.
func Cells(a Array, cell []int64, size int64) Array {
	if len(cell) == 0 {
		return a
	}
	strides := grid.DenseStrides(cell, size)
	if s, ok := a.(*Strided); ok {
		return &Strided{s.Source, s.Offset, slices.Concat(s.Shape, cell), slices.Concat(s.Strides, strides)}
	}
	return &cells{a, cell, strides}
}

type cells struct {
	inner          Array
	shape, strides []int64
}

func (c *cells) Layout() Layout {
	l := c.inner.Layout()
	if l.Grid != nil {
		l.Grid = slices.Concat(l.Grid, grid.Regular(c.shape...))
	}
	return l
}

func (c *cells) Read(ctx context.Context, r Request) error {
	rank := len(r.Region) - len(c.shape)
	r.Targets = slices.Clone(r.Targets)
	for i := range r.Targets {
		t := &r.Targets[i]
		t.Cell, t.CellStrides = slices.Concat(r.Region[rank:], t.Cell), slices.Concat(c.strides, t.CellStrides)
	}
	r.Region = r.Region[:rank:rank]
	return c.inner.Read(ctx, r)
}
