package storage

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/grid"
)

// Reshaped returns the array of shape to whose elements, in C order, are those
// of a, which has the shape from. Both shapes hold equally many, and not none.
func Reshaped(a Array, from, to []int64) Array {
	if slices.Equal(from, to) {
		return a
	}
	r := &reshaped{inner: a}
	for len(from) > 0 || len(to) > 0 {
		nFrom, nTo := matchLeading(from, to)
		r.groups = append(r.groups, dimGroup{from[:nFrom], to[:nTo]})
		from, to = from[nFrom:], to[nTo:]
	}
	return r
}

// matchLeading returns the fewest first dimensions of two shapes that hold equally many elements.
func matchLeading(a, b []int64) (nA, nB int) {
	switch {
	case len(a) > 0 && a[0] == 1:
		return 1, 0
	case len(b) > 0 && b[0] == 1:
		return 0, 1
	}
	nA, nB = 1, 1
	for inA, inB := a[0], b[0]; inA != inB; {
		if inA < inB {
			inA, nA = inA*a[nA], nA+1
		} else {
			inB, nB = inB*b[nB], nB+1
		}
	}
	return nA, nB
}

type reshaped struct {
	inner  Array
	groups []dimGroup
}

// A dimGroup is some dimensions of each shape that hold the same elements.
type dimGroup struct{ from, to []int64 }

// Layout keeps the chunks' lengths along the dimensions that are the same in both shapes.
func (r *reshaped) Layout() Layout {
	l := r.inner.Layout()
	if l.Grid == nil {
		return l
	}
	rest := l.Grid
	l.Grid = grid.Grid{}
	for _, g := range r.groups {
		for range g.to {
			l.Grid = append(l.Grid, grid.Cuts{Len: 1})
		}
		if len(g.from) == 1 && len(g.to) > 0 {
			l.Grid[len(l.Grid)-1].Len = min(rest[0].Longest(), g.to[len(g.to)-1])
		}
		rest = rest[len(g.from):]
	}
	return l
}

func (r *reshaped) Read(ctx context.Context, request Request) error {
	stages, rest := make([][]route, len(r.groups)), request.Region
	for i, g := range r.groups {
		region := rest[:len(g.to)]
		switch {
		case len(g.to) == 0:
			stages[i] = []route{{region: grid.Whole(1), steps: []int64{0}}}
		case len(g.from) == 0:
			stages[i] = []route{{start: []int64{0}}}
		case len(g.from) == 1 && len(g.to) == 1:
			stages[i] = []route{straight(region[0])}
		default:
			stages[i] = g.routes(nil, region, nil, 0)
		}
		rest = rest[len(g.to):]
	}
	return request.forward(ctx, r.inner, stages)
}

// routes appends those of each row of a region. The row's positions so far are
// in start, and number counts its first element in those dimensions.
func (g dimGroup) routes(found []route, region grid.Region, start []int64, number int64) []route {
	dim := len(start)
	number *= g.to[dim]
	if dim < len(region)-1 {
		for position := range region[dim].N {
			found = g.routes(found, region, append(start, position), number+region[dim].At(position))
		}
		return found
	}
	position := int64(0)
	for _, run := range region[dim].Runs {
		run.Start += number
		g.eachBox(run, func(at int64, box grid.Region) {
			found = append(found, route{append(slices.Clone(start), position+at), box, grid.DenseStrides(box.Shape(), 1)})
		})
		position += run.N
	}
	return found
}

// eachBox cuts a run of numbers, which count the elements of the shape from,
// into boxes. It gives visit each box and its position in the run.
func (g dimGroup) eachBox(numbers grid.Run, visit func(at int64, box grid.Region)) {
	if len(g.from) == 1 {
		visit(0, grid.Region{grid.Of(numbers)})
		return
	}
	whole, n := grid.Whole(g.from...), int64(1)
	if numbers.Step == 1 {
		n = numbers.N
	}
	for at := int64(0); at < numbers.N; at += n {
		first := numbers.Start + at*numbers.Step
		_ = whole.Boxes(first, n, func(b grid.Box) error { // fails only if this does
			visit(at+b.First-first, whole.Part(b.Sides))
			return nil
		})
	}
}
