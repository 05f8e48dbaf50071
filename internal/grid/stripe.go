package grid

// A Stripe is Count blocks of Block neighbouring indices, whose starts are
// Stride apart: one dimension of HDF5's hyperslab. Blocks do not overlap. An
// index's rank is its place among the stripe's own, counting from 0.
type Stripe struct{ Start, Stride, Count, Block int64 }

// Span returns the stripe of the n indices from start on.
func Span(start, n int64) Stripe { return Stripe{start, max(n, 1), 1, n} }

// Len returns the number of indices.
func (s Stripe) Len() int64 { return s.Count * s.Block }

// End returns one more than the last index of a stripe that is not empty.
func (s Stripe) End() int64 { return s.Start + (s.Count-1)*s.Stride + s.Block }

// IsSolid reports whether the stripe has no gaps.
func (s Stripe) IsSolid() bool { return s.Count == 1 || s.Stride == s.Block }

// Below returns how many of the indices are less than a limit.
func (s Stripe) Below(limit int64) int64 {
	switch {
	case limit <= s.Start || s.Count == 0:
		return 0
	case s.Count == 1:
		return min(limit-s.Start, s.Block)
	}
	whole := (limit - s.Start) / s.Stride
	if whole >= s.Count {
		return s.Len()
	}
	return whole*s.Block + min((limit-s.Start)%s.Stride, s.Block)
}

// At returns the index of a rank.
func (s Stripe) At(rank int64) int64 { return s.Start + rank/s.Block*s.Stride + rank%s.Block }

// Expand returns the indices of ranks.
func (s Stripe) Expand(ranks Indices) Indices {
	var runs []Run
	for _, r := range ranks.Runs {
		switch {
		case s.IsSolid():
			runs = append(runs, Run{s.Start + r.Start, r.Step, r.N})
		case r.N > 1 && r.Step%s.Block == 0:
			runs = append(runs, Run{s.At(r.Start), r.Step / s.Block * s.Stride, r.N})
		default:
			for at := int64(0); at < r.N; at += runs[len(runs)-1].N {
				part := r.from(at, Cuts{Len: s.Block}.ahead(r.Start+at*r.Step, r.Step))
				runs = append(runs, Run{s.At(part.Start), part.Step, part.N})
			}
		}
	}
	return Of(runs...)
}

// A Meeting is some chosen indices that lie in a stripe: their positions among
// the chosen ones, and their ranks in the stripe.
type Meeting struct{ Positions, Ranks Run }

// Meet returns those of x that lie in the stripe, in few runs and in no order.
func (s Stripe) Meet(x Indices) []Meeting {
	if s.Len() == 0 {
		return nil
	}
	var found []Meeting
	position := int64(0)
	for _, r := range x.Runs {
		first, end := r.within(s.Start, s.End())
		if first < end {
			found = s.meetRun(found, r.from(first, end-first), position+first)
		}
		position += r.N
	}
	return found
}

// within returns the range of positions whose indices lie from lo up to hi.
func (r Run) within(lo, hi int64) (first, end int64) {
	step, near, far := r.Step, lo-r.Start, hi-r.Start
	if step < 0 {
		step, near, far = -step, r.Start-hi+1, r.Start-lo+1
	}
	steps := func(distance int64) int64 {
		if distance <= 0 {
			return 0
		}
		return min((distance-1)/step+1, r.N)
	}
	return steps(near), steps(far)
}

// meetRun takes a run that lies between the stripe's ends. It goes block by
// block or, if that makes fewer runs, by the places that recur in every block.
func (s Stripe) meetRun(found []Meeting, r Run, position int64) []Meeting {
	if s.IsSolid() {
		return append(found, Meeting{Range(position, r.N), Run{r.Start - s.Start, r.Step, r.N}})
	}
	step := max(r.Step, -r.Step)
	common := gcd(step, s.Stride)
	period, blocks := s.Stride/common, (r.N-1)*step/s.Stride+1
	if period < r.N && s.Block/common < blocks {
		for at := range period {
			if index := r.Start + at*r.Step; (index-s.Start)%s.Stride < s.Block {
				n := (r.N-at-1)/period + 1
				positions, ranks := Run{position + at, period, n}, Run{s.Below(index), r.Step / common * s.Block, n}
				found = append(found, Meeting{positions.from(0, n), ranks.from(0, n)})
			}
		}
		return found
	}
	for at := int64(0); at < r.N; {
		start := s.Start + (r.Start+at*r.Step-s.Start)/s.Stride*s.Stride
		if first, end := r.within(start, start+s.Block); first < end {
			part := r.from(first, end-first)
			found = append(found, Meeting{Range(position+first, part.N), Run{s.Below(part.Start), part.Step, part.N}})
		}
		_, at = r.within(start, start+s.Stride)
	}
	return found
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
