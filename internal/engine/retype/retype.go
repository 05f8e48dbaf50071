// Package retype builds a datatype again from other parts.
package retype

import (
	"fmt"

	"github.com/dtio/dtio/datatype"
)

// Rebuild calls the constructor of a type again, on other children. It takes no
// record, and leaves it to the caller to give a resized type its bounds.
func Rebuild(c datatype.Contents, children []*datatype.Type) (*datatype.Type, error) {
	ints, t := c.Ints, children[0]
	half := len(ints) / 2
	switch c.Constructor {
	case datatype.ByDup, datatype.ByResized:
		return t, nil
	case datatype.ByContiguous:
		return datatype.Contiguous(ints[0], t)
	case datatype.ByVector:
		return datatype.Vector(ints[0], ints[1], ints[2], t)
	case datatype.ByHVector:
		return datatype.HVector(ints[0], ints[1], ints[2], t)
	case datatype.ByIndexed:
		return datatype.Indexed(ints[:half], ints[half:], t)
	case datatype.ByHIndexed:
		return datatype.HIndexed(ints[:half], ints[half:], t)
	case datatype.ByIndexedBlock:
		return datatype.IndexedBlock(ints[0], ints[1:], t)
	case datatype.ByHIndexedBlock:
		return datatype.HIndexedBlock(ints[0], ints[1:], t)
	case datatype.ByStruct:
		return datatype.Struct(ints[:half], ints[half:], children)
	case datatype.BySubarray:
		n := len(ints) / 3
		return datatype.Subarray(ints[:n], ints[n:2*n], ints[2*n:3*n], datatype.Order(ints[3*n]), t)
	case datatype.ByDarray:
		return rebuildDarray(ints[0], ints[1], ints[2:], t)
	}
	return nil, fmt.Errorf("a %v has no children to replace", c.Constructor)
}

func rebuildDarray(size, rank int64, lists []int64, t *datatype.Type) (*datatype.Type, error) {
	n := len(lists) / 4
	distribs := make([]datatype.Distribution, n)
	for i := range distribs {
		distribs[i] = datatype.Distribution(lists[n+i])
	}
	return datatype.Darray(size, rank, lists[:n], distribs, lists[2*n:3*n], lists[3*n:4*n], datatype.Order(lists[4*n]), t)
}
