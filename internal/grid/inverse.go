package grid

import "sync"

// Inverse returns the function that gives the positions of some of x's indices.
// That function is safe for concurrent use.
func (x Indices) Inverse() func(some Indices) Indices {
	positions := sync.OnceValue(func() map[int64]int64 {
		found := make(map[int64]int64, x.N)
		for position := range x.N {
			found[x.At(position)] = position
		}
		return found
	})
	return func(some Indices) Indices {
		if some.Equal(x) {
			return All(x.N)
		}
		var runs []Run
		for _, r := range some.Runs {
			if len(x.Runs) == 1 {
				runs = append(runs, x.Runs[0].positionsOf(r))
				continue
			}
			for i := range r.N {
				runs = AppendIndex(runs, positions()[r.Start+i*r.Step])
			}
		}
		return Of(runs...)
	}
}

// positionsOf returns where in r the indices of a part of it lie.
func (r Run) positionsOf(part Run) Run {
	positions := Run{(part.Start - r.Start) / r.Step, 1, part.N}
	if part.N > 1 {
		positions.Step = part.Step / r.Step
	}
	return positions
}
