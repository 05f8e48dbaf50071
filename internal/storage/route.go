package storage

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/grid"
)

// A route answers part of a request along a few neighbouring dimensions, from a
// few dimensions of another array. Either number may be zero.
type route struct {
	// start has the positions of the part's first element along the request's dimensions.
	start []int64
	// region is what the other array is asked for. One step along each of its
	// dimensions is so many steps along the last of the request's.
	region grid.Region
	steps  []int64
}

// straight returns the route that hands one dimension on as it is.
func straight(x grid.Indices) route { return route{[]int64{0}, grid.Region{x}, []int64{1}} }

// forward reads from a once for every way to take one route from each stage.
// The stages cover the dimensions of the request, and those of a, in order.
func (r Request) forward(ctx context.Context, a Array, stages [][]route) error {
	if slices.ContainsFunc(stages, func(routes []route) bool { return len(routes) == 0 }) {
		return nil
	}
	taken := make([]int, len(stages))
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := a.Read(ctx, r.routed(stages, taken)); err != nil {
			return err
		}
		stage := len(stages) - 1
		for ; stage >= 0 && taken[stage] == len(stages[stage])-1; stage-- {
			taken[stage] = 0
		}
		if stage < 0 {
			return nil
		}
		taken[stage]++
	}
}

func (r Request) routed(stages [][]route, taken []int) Request {
	r.Region, r.Targets = nil, slices.Clone(r.Targets)
	for stage, i := range taken {
		r.Region = append(r.Region, stages[stage][i].region...)
	}
	for t := range r.Targets {
		target := &r.Targets[t]
		rest, strides := target.Strides, []int64(nil)
		for stage, i := range taken {
			way, last := stages[stage][i], int64(0)
			for _, position := range way.start {
				last, rest = rest[0], rest[1:]
				target.Origin += position * last
			}
			for _, step := range way.steps {
				strides = append(strides, step*last)
			}
		}
		target.Strides = append(strides, rest...)
	}
	return r
}
