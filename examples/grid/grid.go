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
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

// shape is the global array's. Its lengths divide evenly among few rank counts.
var shape = []int64{37, 46, 58}

// value is what the global array holds at a point.
func value(z, y, x int64) float64 { return float64(z*10000+y*100+x) + 0.5 }

// processGrid spreads n ranks over the three axes.
func processGrid(n int) []int64 {
	grid := []int64{1, 1, 1}
	for factor, axis := 2, 2; n > 1; {
		if n%factor != 0 {
			factor++
			continue
		}
		grid[axis] *= int64(factor)
		n, axis = n/factor, (axis+2)%3
	}
	return grid
}

// A piece is a rank's part of the array, inside one layer of ghost cells.
type piece struct {
	indices [3][]int64 // along each axis, the global indices that it holds
	cells   []float64
}

// newPiece deals out each axis in turn, in blocks of the given lengths.
func newPiece(rank int, grid, blocks []int64) *piece {
	p, cells := new(piece), 1
	for axis, r := 2, int64(rank); axis >= 0; axis, r = axis-1, r/grid[axis] {
		for i := range shape[axis] {
			if i/blocks[axis]%grid[axis] == r%grid[axis] {
				p.indices[axis] = append(p.indices[axis], i)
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

// viewOf returns the part of the file that newPiece gives the same rank.
func viewOf(f *mmapio.File, rank int, grid, blocks []int64) (*fileview.View, error) {
	cyclic := []datatype.Distribution{datatype.DistCyclic, datatype.DistCyclic, datatype.DistCyclic}
	filetype, err := datatype.Darray(grid[0]*grid[1]*grid[2], int64(rank), shape, cyclic, blocks, grid, datatype.OrderC, datatype.Float64)
	if err != nil {
		return nil, err
	}
	return fileview.New(f, 0, datatype.Float64, filetype, datatype.External32)
}

// writeGrid writes the array from one block for each rank.
func writeGrid(ctx context.Context, c comm.Comm, path string) (err error) {
	grid, blocks := processGrid(c.Size()), make([]int64, 3)
	for axis := range blocks {
		blocks[axis] = (shape[axis] + grid[axis] - 1) / grid[axis]
	}
	p := newPiece(c.Rank(), grid, blocks)
	p.each(func(cell *float64, want float64) { *cell = want })
	src, err := p.interior()
	if err != nil {
		return err
	}
	f, err := mmapio.Open(path, mmapio.WithWrite())
	if err != nil {
		return err
	}
	view, err := viewOf(f, c.Rank(), grid, blocks)
	if err == nil {
		_, err = view.WriteAll(ctx, c, src, 0)
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	// On a network file system, other machines see data once its file is closed.
	return barrier(ctx, c)
}

// readGrid deals the array out to the first ranks, two indices at a time. The
// other ranks join in with nothing to read.
func readGrid(ctx context.Context, c comm.Comm, path string, readers int) error {
	grid, blocks, rank := processGrid(readers), []int64{2, 2, 2}, c.Rank()%readers
	p := new(piece)
	if c.Rank() < readers {
		p = newPiece(rank, grid, blocks)
	}
	dst, err := p.interior()
	if err != nil {
		return err
	}
	f, err := mmapio.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	view, err := viewOf(f, rank, grid, blocks)
	if err != nil {
		return err
	}
	if _, err := view.ReadAll(ctx, c, dst, 0); err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	if err := p.check(); err != nil {
		return fmt.Errorf("%s, on rank %d: %w", path, c.Rank(), err)
	}
	return barrier(ctx, c)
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
