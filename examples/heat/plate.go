package main

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
)

const (
	maxSize = 1 << 15

	rim = 273.15 // kelvin, held around the plate
	hot = 373.15

	diffusivity = 1.1e-4 // m²/s, about that of copper
	spacing     = 0.001  // m
	fourier     = 0.2    // the explicit scheme is stable up to 0.25
	timeStep    = fourier * spacing * spacing / diffusivity
)

// A plate is one rank's block of the grid, with a ghost cell on every side.
type plate struct {
	step      int64
	time      float64
	now, next []float64

	start, count []int64 // of the block in the grid
	interior     *datatype.Type
	halo         *halo
}

func newPlate(c comm.Comm, size int64) (*plate, error) {
	g := newGrid(c)
	if max(g.shape[0], g.shape[1]) > size {
		return nil, fmt.Errorf("%d by %d ranks are too many for %d cells a side", g.shape[0], g.shape[1], size)
	}
	p := &plate{}
	for axis, n := range g.shape {
		first, end := size*g.at[axis]/n, size*(g.at[axis]+1)/n
		p.start, p.count = append(p.start, first), append(p.count, end-first)
	}
	var err error
	if p.interior, err = cells(p.count, [2]int64{1, 1}, [2]int64(p.count)); err != nil {
		return nil, err
	}
	p.now, p.next = p.initial(size), p.initial(size)
	p.halo, err = newHalo(c, g, p.count)
	return p, err
}

// cells returns the type of a box in a block with ghost cells.
func cells(block []int64, start, count [2]int64) (*datatype.Type, error) {
	return datatype.Subarray([]int64{block[0] + 2, block[1] + 2}, count[:], start[:], datatype.OrderC, datatype.Float64)
}

// initial returns a cold plate with a hot disc off its centre.
func (p *plate) initial(size int64) []float64 {
	width := p.count[1] + 2
	u := make([]float64, (p.count[0]+2)*width)
	for i := range u {
		y, x := p.start[0]+int64(i)/width-1, p.start[1]+int64(i)%width-1
		dy, dx := y-size*2/5, x-size*3/5
		if u[i] = rim; min(y, x) >= 0 && max(y, x) < size && 25*(dy*dy+dx*dx) <= size*size {
			u[i] = hot
		}
	}
	return u
}

// advance takes one step of the five-point scheme.
func (p *plate) advance(ctx context.Context) error {
	if err := p.halo.exchange(ctx, p.now); err != nil {
		return err
	}
	u, width := p.now, p.count[1]+2
	for y := range p.count[0] {
		for x := range p.count[1] {
			i := (y+1)*width + x + 1
			// The conversions forbid fused multiply-adds, which only some
			// processors have, and which round differently.
			p.next[i] = u[i] + float64(fourier*(u[i-width]+u[i+width]+u[i-1]+u[i+1]-float64(4*u[i])))
		}
	}
	p.now, p.next = p.next, p.now
	p.step++
	p.time += timeStep
	return nil
}
