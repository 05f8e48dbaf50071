package datatype

import (
	"fmt"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
)

// Elements returns the number of basic elements in one item. A pair is two and
// a complex number is one.
func (t *Type) Elements() int64 { return t.forms[Native].elements }

// ElementsIn returns the number of whole basic elements in the first bytes of a
// packed stream of t repeated, and whether those bytes end between elements. It
// is MPI_Get_elements, and takes O(depth · log blocks). With a rep that is none of
// the three it returns 0 and false.
func (t *Type) ElementsIn(bytes int64, rep Rep) (n int64, whole bool) {
	if rep.check() != nil {
		return 0, false
	}
	item := t.compile(basic.Rep(rep)).Item()
	if bytes <= 0 || item.Node == nil {
		return 0, bytes == 0
	}
	n, rest := item.ElementsIn(bytes % item.Size)
	return bytes/item.Size*item.Elements + n, rest == 0
}

// BytesFor returns the bytes that the first elements of a packed stream of t
// repeated take. It is the inverse of [Type.ElementsIn].
func (t *Type) BytesFor(elements int64, rep Rep) (int64, error) {
	if err := rep.check(); err != nil {
		return 0, err
	}
	item := t.compile(basic.Rep(rep)).Item()
	switch {
	case elements == 0:
		return 0, nil
	case elements < 0:
		return 0, fmt.Errorf("%w: element count %d is negative", ErrInvalid, elements)
	case item.Node == nil:
		return 0, fmt.Errorf("%w: an empty type never adds up to %d elements", ErrInvalid, elements)
	}
	var m checked.Math
	bytes := m.Add(m.Mul(elements/item.Elements, item.Size), item.BytesFor(elements%item.Elements))
	if m.Overflow {
		return 0, fmt.Errorf("the size of %d elements %w", elements, ErrOverflow)
	}
	return bytes, nil
}

// SameSignature reports whether one item of a and one of b are the same
// sequence of basic types, wherever those lie. Here [Byte] matches only itself.
// The time follows the two descriptions, not the number of elements.
func SameSignature(a, b *Type) bool {
	n := a.Elements()
	if n == 0 || n != b.Elements() {
		return n == b.Elements()
	}
	return loop.Common(a.compile(basic.Native).Item().Node, 0, b.compile(basic.Native).Item().Node, 0, n) == n
}
