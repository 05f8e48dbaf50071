package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/segment"
)

// shape is the global array's. Its lengths divide evenly among few rank counts.
var shape = []int64{37, 46, 58}

// value is what the global array holds at a point.
func value(z, y, x int64) float64 { return float64(z*10000+y*100+x) + 0.5 }

// A piece is a rank's part of the array, inside one layer of ghost cells.
type piece struct {
	indices [3][]int64 // along each axis, the global indices that it holds
	cells   []float64
}

// newPiece takes, along each axis, the indices for which holds is true.
func newPiece(holds func(axis int, index int64) bool) *piece {
	p, cells := new(piece), 1
	for axis, length := range shape {
		for index := range length {
			if holds(axis, index) {
				p.indices[axis] = append(p.indices[axis], index)
			}
		}
		cells *= len(p.indices[axis]) + 2
	}
	p.cells = slices.Repeat([]float64{math.NaN()}, cells)
	return p
}

// each visits the cells that are not ghosts, with the values that belong there.
func (p *piece) each(visit func(cell *float64, want float64)) {
	ny, nx := len(p.indices[1])+2, len(p.indices[2])+2
	for k, z := range p.indices[0] {
		for j, y := range p.indices[1] {
			for i, x := range p.indices[2] {
				visit(&p.cells[((k+1)*ny+j+1)*nx+i+1], value(z, y, x))
			}
		}
	}
}

// interior describes those same cells to dtio.
func (p *piece) interior() (segment.Buffer, error) {
	var outer, inner []int64
	for _, indices := range p.indices {
		outer, inner = append(outer, int64(len(indices))+2), append(inner, int64(len(indices)))
	}
	buffer, err := segment.BufferOf(p.cells)
	if err != nil || slices.Contains(inner, 0) {
		return segment.Buffer{}, err
	}
	buffer.Count = 1
	buffer.Type, err = datatype.Subarray(outer, inner, []int64{1, 1, 1}, datatype.OrderC, datatype.Float64)
	return buffer, err
}

// writeGrid writes the array from one block for each rank.
func writeGrid(ctx context.Context, c comm.Comm, path string, block comm.Block) error {
	p := newPiece(func(axis int, index int64) bool {
		return block.Start[axis] <= index && index < block.Start[axis]+block.Count[axis]
	})
	p.each(func(cell *float64, want float64) { *cell = want })
	src, err := p.interior()
	if err != nil {
		return err
	}
	filetype, err := datatype.Subarray(shape, block.Count, block.Start, datatype.OrderC, datatype.Float64)
	if err != nil {
		return err
	}
	f, err := fileview.Open(ctx, c, path, fileview.WriteOnly|fileview.Create)
	if err != nil {
		return err
	}
	view, err := f.SetView(ctx, 0, datatype.Float64, filetype, datatype.External32)
	if err == nil {
		err = f.Truncate(ctx, 0)
	}
	if err == nil {
		_, err = view.WriteAll(ctx, c, src, 0)
	}
	return errors.Join(err, f.Close(ctx))
}

// readGrid deals the rows of each layer out to the first ranks, two at a time. The
// other ranks join in with nothing to read.
func readGrid(ctx context.Context, c comm.Comm, path string, readers int64) error {
	const rowsInTurn = 2
	rank := int64(c.Rank())
	p := newPiece(func(axis int, index int64) bool { return axis != 1 || index/rowsInTurn%readers == rank })
	dst, err := p.interior()
	if err != nil {
		return err
	}
	distributions := []datatype.Distribution{datatype.DistNone, datatype.DistCyclic, datatype.DistNone}
	filetype, err := datatype.Darray(readers, rank%readers, shape, distributions,
		[]int64{0, rowsInTurn, 0}, []int64{1, readers, 1}, datatype.OrderC, datatype.Float64)
	if err != nil {
		return err
	}
	f, err := fileview.Open(ctx, c, path, fileview.ReadOnly)
	if err != nil {
		return err
	}
	view, err := f.SetView(ctx, 0, datatype.Float64, filetype, datatype.External32)
	if err == nil {
		_, err = view.ReadAll(ctx, c, dst, 0)
	}
	if err == nil {
		err = p.check()
	}
	// The file may end early for some ranks only, so all close it before they return.
	if err := errors.Join(err, f.Close(ctx)); err != nil {
		return fmt.Errorf("reading %s on rank %d: %w", path, rank, err)
	}
	return comm.Barrier(ctx, c)
}

// check fails if a value is wrong or a ghost cell was touched.
func (p *piece) check() (err error) {
	p.each(func(cell *float64, want float64) {
		if *cell != want {
			err = fmt.Errorf("read %v in place of %v", *cell, want)
		}
		*cell = math.NaN()
	})
	if slices.ContainsFunc(p.cells, func(v float64) bool { return !math.IsNaN(v) }) {
		return errors.New("a ghost cell was overwritten")
	}
	return err
}
