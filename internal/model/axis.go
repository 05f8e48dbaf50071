package model

import "cmp"

// A run is n indices, step apart, from start on. If n is 1, step is 1.
type run struct{ start, step, n int64 }

func (r run) last() int64 { return r.start + (r.n-1)*r.step }

// An axis is the indices chosen along one dimension. A slice chooses one run;
// a range of longitudes that crosses the seam chooses two.
type axis struct {
	dim     Dim    // as in the file
	name    string // in a table, if an earlier axis has the same dimension; else ""
	runs    []run
	n       int64 // indices in all the runs
	dropped bool  // a single index was chosen, which removes the dimension
}

func wholeAxis(d Dim) axis {
	if d.Len == 0 {
		return axis{dim: d}
	}
	return axis{dim: d, runs: []run{{0, 1, d.Len}}, n: d.Len}
}

// pick returns the axis with only the positions in runs left, in their order.
func (x axis) pick(runs ...run) axis {
	picked := axis{dim: x.dim, name: x.name, dropped: x.dropped}
	for _, r := range runs {
		picked.n += r.n
		for r.n > 0 {
			part := x.stretch(r)
			picked.runs = append(picked.runs, part)
			if r.n -= part.n; r.n > 0 {
				r.start += part.n * r.step
			}
		}
	}
	return picked
}

// stretch returns the indices of as many of r's positions, from its first, as
// lie in one of the axis's runs.
func (x axis) stretch(r run) run {
	at := r.start
	var in run
	for _, in = range x.runs {
		if at < in.n {
			break
		}
		at -= in.n
	}
	room := (in.n - 1 - at) / r.step
	if r.step < 0 {
		room = at / -r.step
	}
	part := run{in.start + at*in.step, 1, min(r.n, room+1)}
	if part.n > 1 {
		part.step = in.step * r.step
	}
	return part
}

// bounds returns the least and the greatest index of an axis that is not empty.
func (x axis) bounds() (lo, hi int64) {
	lo = x.runs[0].start
	for _, r := range x.runs {
		lo, hi = min(lo, r.start, r.last()), max(hi, r.start, r.last())
	}
	return lo, hi
}

// appendIndex adds an index to runs, lengthening the last if it can.
func appendIndex(runs []run, index int64) []run {
	if len(runs) > 0 {
		r := &runs[len(runs)-1]
		if step := index - r.last(); step == r.step || r.n == 1 && step == -1 {
			r.step = step
			r.n++
			return runs
		}
	}
	return append(runs, run{index, 1, 1})
}

// count returns the number of elements that axes choose.
func count(axes []axis) int64 {
	n := int64(1)
	for i := range axes {
		n *= axes[i].n
	}
	return n
}

// keptDims returns the dimensions that are not dropped, with their chosen lengths.
func keptDims(axes []axis) []Dim {
	dims := make([]Dim, 0, len(axes))
	for _, x := range axes {
		if !x.dropped {
			dims = append(dims, Dim{cmp.Or(x.name, x.dim.Name), x.n, x.dim.Unlimited})
		}
	}
	return dims
}

func lengths(dims []Dim) []int64 {
	shape := make([]int64, len(dims))
	for i, d := range dims {
		shape[i] = d.Len
	}
	return shape
}

// A box is a part of an array that is a range of elements in C order and also
// a range along every axis.
type box struct {
	first, n int64 // the range of elements
	sides    []run // the range of positions along each axis
}

// boxes cuts a range of elements into at most 2·rank boxes, and calls visit on
// each in order until it fails. The box is only valid during the call.
func boxes(axes []axis, first, n int64, visit func(box) error) error {
	sides := make([]run, len(axes))
	for end := first + n; first < end; {
		b := box{first, 1, sides}
		at, whole := first, true
		for i := len(axes) - 1; i >= 0; i-- {
			side := run{at % axes[i].n, 1, 1}
			at /= axes[i].n
			if whole {
				side.n = min(axes[i].n-side.start, (end-first)/b.n)
				b.n *= side.n
				whole = side.n == axes[i].n
			}
			sides[i] = side
		}
		if err := visit(b); err != nil {
			return err
		}
		first += b.n
	}
	return nil
}

// of returns the indices that the box covers.
func (b box) of(axes []axis) []axis {
	part := make([]axis, len(axes))
	for i, x := range axes {
		part[i] = x.pick(b.sides[i])
	}
	return part
}
