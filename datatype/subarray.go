package datatype

import (
	"slices"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/intlist"
	"github.com/dtio/dtio/internal/engine/loop"
)

// An Order says which index of an array varies fastest in memory.
type Order int

// The orders.
const (
	OrderC       Order = iota // the last
	OrderFortran              // the first
)

var orderNames = []string{"c", "fortran"}

// Subarray returns the box of subsizes[i] indices from starts[i] on, in an array
// of sizes[i] items of t. Its extent is that of the whole array. The box may be empty.
func Subarray(sizes, subsizes, starts []int64, order Order, t *Type) (*Type, error) {
	if len(subsizes) != len(sizes) || len(starts) != len(sizes) {
		return nil, invalid(BySubarray, "%d sizes, %d subsizes and %d starts", len(sizes), len(subsizes), len(starts))
	}
	axes := make([]axis, len(sizes))
	for i, size := range sizes {
		if size < 0 || subsizes[i] < 0 || starts[i] < 0 || starts[i] > size-subsizes[i] {
			return nil, invalid(BySubarray, "%d indices from %d on do not lie in dimension %d, of length %d", subsizes[i], starts[i], i, size)
		}
		axes[i] = axis{size: size, start: starts[i], tail: subsizes[i]}
	}
	return newArray(BySubarray, axes, order, t, listOf(sizes), listOf(subsizes), listOf(starts))
}

func listOf(values []int64) *intlist.List {
	list := intlist.Of(values)
	return &list
}

// An axis is the chosen indices of one dimension: from start on, some blocks
// of blocklen indices, step apart, and one more step on a block of tail indices.
type axis struct {
	size, start                  int64
	blocks, blocklen, step, tail int64
}

func (a axis) count() int64 { return a.blocks*a.blocklen + a.tail }

func (a axis) last() int64 {
	if a.tail > 0 {
		return a.start + a.blocks*a.step + a.tail - 1
	}
	return a.start + (a.blocks-1)*a.step + a.blocklen - 1
}

// An array is the shape of a subarray or darray.
type array struct {
	axes  []axis // the fastest first
	child *Type
	args  []argument
}

func newArray(made Constructor, axes []axis, order Order, t *Type, args ...argument) (*Type, error) {
	switch {
	case len(axes) == 0:
		return nil, invalid(made, "an array needs at least one dimension")
	case order == OrderC:
		slices.Reverse(axes)
	case order != OrderFortran:
		return nil, invalid(made, "order %d is neither OrderC nor OrderFortran", order)
	}
	return derive(made, &array{axes, t, append(args, order, t)}, t)
}

func (a *array) form(m *checked.Math, rep basic.Rep) (f form) {
	if slices.ContainsFunc(a.axes, func(x axis) bool { return x.size == 0 }) {
		f.mark(m, 0, 0)
		return f
	}
	child := *a.child.form(rep)
	stride := child.extent()
	child.marked = false // the array's own markers replace the child's (MPI 4.1, 5.1.3)
	var at interval
	counts := make([]int64, len(a.axes))
	for i, x := range a.axes {
		counts[i] = x.count()
		if counts[i] > 0 {
			first, last := m.Mul(x.start, stride), m.Mul(x.last(), stride)
			at = at.spread(m, interval{min(first, last), max(first, last)})
		}
		stride = m.Mul(stride, x.size)
	}
	if !slices.Contains(counts, 0) {
		f.place(m, &child, at, counts...)
	}
	f.mark(m, 0, stride)
	return f
}

func (a *array) compile(rep basic.Rep) loop.Placed {
	item, stride := a.child.copies(1, rep), a.child.form(rep).extent()
	for _, x := range a.axes {
		blocks := loop.Repeat(x.blocks, x.step*stride, loop.Repeat(x.blocklen, stride, item))
		tail := loop.Repeat(x.tail, stride, item).Shift(x.blocks * x.step * stride)
		item = loop.Seq([]loop.Placed{blocks, tail}).Shift(x.start * stride)
		stride *= x.size
	}
	return item
}

func (a *array) arguments() []argument { return a.args }
