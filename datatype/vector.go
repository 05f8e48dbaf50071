package datatype

import (
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
)

// Contiguous returns count items of t side by side.
func Contiguous(count int64, t *Type) (*Type, error) {
	return newVector(vector{ByContiguous, count, 1, 1, t})
}

// Vector returns count blocks of blocklen items of t. The blocks start stride
// items apart, and stride may be zero or negative.
func Vector(count, blocklen, stride int64, t *Type) (*Type, error) {
	return newVector(vector{ByVector, count, blocklen, stride, t})
}

// HVector is [Vector] with the stride in bytes.
func HVector(count, blocklen, stride int64, t *Type) (*Type, error) {
	return newVector(vector{ByHVector, count, blocklen, stride, t})
}

type vector struct {
	made                    Constructor
	count, blocklen, stride int64
	child                   *Type
}

func newVector(v vector) (*Type, error) {
	switch {
	case v.count < 0:
		return nil, invalid(v.made, "count %d is negative", v.count)
	case v.blocklen < 0:
		return nil, invalid(v.made, "block length %d is negative", v.blocklen)
	}
	return derive(v.made, &v, v.child)
}

// unit returns the bytes that a stride of 1 stands for.
func (v *vector) unit(rep basic.Rep) int64 {
	if v.made == ByHVector {
		return 1
	}
	return v.child.form(rep).extent()
}

func (v *vector) form(m *checked.Math, rep basic.Rep) (f form) {
	child := v.child.form(rep)
	if v.count == 0 || v.blocklen == 0 || child.void() {
		return f
	}
	at := steps(m, v.blocklen, child.extent())
	if v.count > 1 {
		at = at.spread(m, steps(m, v.count, m.Mul(v.stride, v.unit(rep))))
	}
	f.place(m, child, at, v.count, v.blocklen)
	return f
}

func (v *vector) compile(rep basic.Rep) loop.Placed {
	return loop.Repeat(v.count, v.stride*v.unit(rep), v.child.copies(v.blocklen, rep))
}

func (v *vector) arguments() []argument {
	if v.made == ByContiguous {
		return []argument{v.count, v.child}
	}
	return []argument{v.count, v.blocklen, v.stride, v.child}
}
