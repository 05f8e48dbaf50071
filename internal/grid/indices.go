package grid

import "sort"

// A Run is N indices, Step apart, from Start on. If N is 1, Step is 1.
type Run struct{ Start, Step, N int64 }

// Range returns the n indices from start on.
func Range(start, n int64) Run { return Run{start, 1, n} }

// Last returns the last index of a run that is not empty.
func (r Run) Last() int64 { return r.Start + (r.N-1)*r.Step }

// from returns at most n of the run's indices, from position at on.
func (r Run) from(at, n int64) Run {
	part := Run{r.Start + at*r.Step, r.Step, min(n, r.N-at)}
	if part.N == 1 {
		part.Step = 1
	}
	return part
}

// AppendIndex adds an index to runs, lengthening the last if it can.
func AppendIndex(runs []Run, index int64) []Run {
	if len(runs) > 0 {
		r := &runs[len(runs)-1]
		if step := index - r.Last(); step == r.Step || r.N == 1 && step == -1 {
			r.Step = step
			r.N++
			return runs
		}
	}
	return append(runs, Run{index, 1, 1})
}

// Indices are those chosen along one dimension. A slice chooses one run; a range
// of longitudes that crosses the seam chooses two. An index's place among the
// chosen ones is its position.
type Indices struct {
	Runs []Run // none is empty
	N    int64 // in all the runs

	positions []int64 // of each run's first index, if the runs are many
}

// fewRuns are searched one by one.
const fewRuns = 8

// All returns every index of a dimension of length n.
func All(n int64) Indices {
	if n == 0 {
		return Indices{}
	}
	return Indices{Runs: []Run{{0, 1, n}}, N: n}
}

// Of returns the indices of runs, which it keeps. None may be empty.
func Of(runs ...Run) Indices {
	x := Indices{Runs: runs}
	for _, r := range runs {
		if len(runs) > fewRuns {
			x.positions = append(x.positions, x.N)
		}
		x.N += r.N
	}
	return x
}

// find returns the run that holds a position, and the position within it.
func (x Indices) find(position int64) (run int, within int64) {
	if x.positions != nil {
		run = sort.Search(len(x.positions), func(i int) bool { return x.positions[i] > position }) - 1
		return run, position - x.positions[run]
	}
	for position >= x.Runs[run].N {
		position -= x.Runs[run].N
		run++
	}
	return run, position
}

// At returns the index at a position.
func (x Indices) At(position int64) int64 {
	run, within := x.find(position)
	return x.Runs[run].Start + within*x.Runs[run].Step
}

// Pick returns the indices at the given positions, in their order.
func (x Indices) Pick(positions ...Run) Indices {
	var runs []Run
	for _, r := range positions {
		for r.N > 0 {
			part := x.stretch(r)
			runs = append(runs, part)
			r.N -= part.N
			if r.N > 0 {
				r.Start += part.N * r.Step
			}
		}
	}
	return Of(runs...)
}

// stretch returns the indices of as many of r's positions, from its first, as
// lie in one run.
func (x Indices) stretch(r Run) Run {
	run, at := x.find(r.Start)
	in := x.Runs[run]
	room := (in.N - 1 - at) / r.Step
	if r.Step < 0 {
		room = at / -r.Step
	}
	part := Run{in.Start + at*in.Step, 1, min(r.N, room+1)}
	if part.N > 1 {
		part.Step = in.Step * r.Step
	}
	return part
}

// Bounds returns the least and the greatest of indices that are not none.
func (x Indices) Bounds() (lo, hi int64) {
	lo = x.Runs[0].Start
	for _, r := range x.Runs {
		lo, hi = min(lo, r.Start, r.Last()), max(hi, r.Start, r.Last())
	}
	return lo, hi
}

// Equal reports whether x and y have the same runs.
func (x Indices) Equal(y Indices) bool {
	if len(x.Runs) != len(y.Runs) {
		return false
	}
	if len(x.Runs) == 0 || &x.Runs[0] == &y.Runs[0] {
		return true
	}
	for i, r := range x.Runs {
		if r != y.Runs[i] {
			return false
		}
	}
	return true
}
