package grid

import "slices"

// A Region is the chosen indices of each dimension. Its elements count in C order.
type Region []Indices

// Whole returns the region of all of an array.
func Whole(shape ...int64) Region {
	r := make(Region, len(shape))
	for i, n := range shape {
		r[i] = All(n)
	}
	return r
}

// Len returns the number of elements.
func (r Region) Len() int64 {
	n := int64(1)
	for i := range r {
		n *= r[i].N
	}
	return n
}

// Shape returns the number of indices along each dimension.
func (r Region) Shape() []int64 {
	shape := make([]int64, len(r))
	for i := range r {
		shape[i] = r[i].N
	}
	return shape
}

// Sides returns the box of all the region's positions.
func (r Region) Sides() []Run {
	sides := make([]Run, len(r))
	for i := range r {
		sides[i] = Range(0, r[i].N)
	}
	return sides
}

// Equal reports whether two regions have the same runs.
func (r Region) Equal(s Region) bool { return slices.EqualFunc(r, s, Indices.Equal) }

// Part returns the indices at the given positions along each dimension.
func (r Region) Part(sides []Run) Region {
	part := make(Region, len(r))
	for i, x := range r {
		part[i] = x
		if sides[i] != Range(0, x.N) {
			part[i] = x.Pick(sides[i])
		}
	}
	return part
}

// Plane returns the elements in as many of the last dimensions as have at most
// n together. A range that starts and ends at multiples of it makes few boxes.
func (r Region) Plane(n int64) int64 {
	plane := int64(1)
	for i := len(r) - 1; i >= 0 && plane*r[i].N <= n; i-- {
		plane *= r[i].N
	}
	return max(plane, 1)
}

// A Box is a part of a region that is a range of elements in C order and also a
// range along every dimension.
type Box struct {
	First, N int64 // the range of elements
	Sides    []Run // the range of positions along each dimension
}

// Boxes cuts a range of elements into at most 2·rank boxes, and calls visit on
// each in order until it fails. The box is only valid during the call.
func (r Region) Boxes(first, n int64, visit func(Box) error) error {
	sides := make([]Run, len(r))
	for end := first + n; first < end; {
		b := Box{first, 1, sides}
		at, whole := first, true
		for i := len(r) - 1; i >= 0; i-- {
			side := Range(at%r[i].N, 1)
			at /= r[i].N
			if whole {
				side.N = min(r[i].N-side.Start, (end-first)/b.N)
				b.N *= side.N
				whole = side.N == r[i].N
			}
			sides[i] = side
		}
		if err := visit(b); err != nil {
			return err
		}
		first += b.N
	}
	return nil
}

// Count returns the number of elements in a box with these sides.
func Count(sides []Run) int64 {
	n := int64(1)
	for _, side := range sides {
		n *= side.N
	}
	return n
}

// Lengths returns the shape of a box with these sides.
func Lengths(sides []Run) []int64 {
	shape := make([]int64, len(sides))
	for i, side := range sides {
		shape[i] = side.N
	}
	return shape
}

// DenseStrides returns the strides of C order for elements of a size. They wrap
// round if the array is too large for an int64.
func DenseStrides(shape []int64, size int64) []int64 {
	strides := make([]int64, len(shape))
	for i, n := range slices.Backward(shape) {
		strides[i] = size
		size *= max(n, 1)
	}
	return strides
}

// Offset returns where the first element of a box lies, given the strides.
func Offset(sides []Run, strides []int64) (offset int64) {
	for i, side := range sides {
		offset += side.Start * strides[i]
	}
	return offset
}

// Position returns where an element of a box lies, given its number in the box's C order.
func Position(sides []Run, strides []int64, element int64) (offset int64) {
	for i, side := range slices.Backward(sides) {
		offset += (side.Start + element%side.N) * strides[i]
		element /= side.N
	}
	return offset
}
