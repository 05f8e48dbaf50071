package model

import (
	"cmp"

	"github.com/dtio/dtio/internal/grid"
)

// An axis is the indices chosen along one dimension.
type axis struct {
	grid.Indices
	dim     Dim       // as in the file
	name    string    // in a table, if an earlier axis has the same dimension; else ""
	dropped bool      // a single index was chosen, which removes the dimension
	reduced bool      // it is dropped because the values no longer depend on it
	labels  *Variable // its coordinates, in place of any of the dataset; or nil
}

func wholeAxis(d Dim) axis { return axis{Indices: grid.All(d.Len), dim: d} }

// pick returns the axis with only the positions in runs left, in their order.
func (x axis) pick(runs ...grid.Run) axis {
	x.Indices = x.Pick(runs...)
	return x
}

// regionOf returns the indices that axes choose.
func regionOf(axes []axis) grid.Region {
	region := make(grid.Region, len(axes))
	for i := range axes {
		region[i] = axes[i].Indices
	}
	return region
}

// count returns the number of elements that axes choose.
func count(axes []axis) int64 {
	n := int64(1)
	for i := range axes {
		n *= axes[i].N
	}
	return n
}

// keptDims returns the dimensions that are not dropped, with their chosen lengths.
func keptDims(axes []axis) []Dim {
	dims := make([]Dim, 0, len(axes))
	for _, x := range axes {
		if !x.dropped {
			d := x.dim
			d.Name, d.Len = cmp.Or(x.name, d.Name), x.N
			dims = append(dims, d)
		}
	}
	return dims
}

// wholeShape returns the lengths of the axes' dimensions in the file.
func wholeShape(axes []axis) []int64 {
	shape := make([]int64, len(axes))
	for i := range axes {
		shape[i] = axes[i].dim.Len
	}
	return shape
}

func lengths(dims []Dim) []int64 {
	shape := make([]int64, len(dims))
	for i, d := range dims {
		shape[i] = d.Len
	}
	return shape
}
