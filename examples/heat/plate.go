package main

import (
	"context"
	"math"
	"slices"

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
	block, err := comm.BlockOf(c, size, size)
	if err != nil {
		return nil, err
	}
	p := &plate{start: block.Start, count: block.Count}
	p.interior, err = cells(p.count, [2]int64{1, 1}, [2]int64(p.count))
	if err != nil {
		return nil, err
	}
	p.now, p.next = p.initial(size), p.initial(size)
	p.halo, err = newHalo(c, block)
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
		u[i] = rim
		if min(y, x) >= 0 && max(y, x) < size && 25*(dy*dy+dx*dx) <= size*size {
			u[i] = hot
		}
	}
	return u
}

// hottest is collective, and returns the highest temperature on the whole plate.
func (p *plate) hottest(ctx context.Context, c comm.Comm) (float64, error) {
	peak, width := []float64{rim}, p.count[1]+2
	for y := range p.count[0] {
		row := p.now[(y+1)*width+1:][:p.count[1]]
		peak[0] = max(peak[0], slices.Max(row))
	}
	err := comm.AllReduce(ctx, c, peak, math.Max)
	return peak[0], err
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
