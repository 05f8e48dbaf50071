package where

import (
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/value"
)

// stripRows are tested at a time, so that every step finds its operands in the cache.
const stripRows = 1024

// A class is what an expression gives.
type class uint8

const (
	nothing  class = iota // the literal null
	truths                // bools
	integers              // int64s
	naturals              // uint64s, kept as the int64s with the same bits
	floats                // float64s
	texts
)

var classNames = [...]string{"null", "a truth value", "a number", "a number", "a number", "text"}

func (c class) isNumber() bool { return c == integers || c == naturals || c == floats }

// A vector has a value of one class for each row of a strip. What lies under a null means nothing.
type vector struct {
	truths []byte // 0 or 1
	ints   []int64
	floats []float64
	texts  [][]byte
	nulls  []byte // 0 or 1; nil if there are none

	ownNulls []byte
}

// A frame is one goroutine's strip of rows, and the memory that testing it takes.
type frame struct {
	columns  []*value.Values
	first, n int
	vectors  []*vector // a stack: an expression leaves its result on top
	depth    int
	err      error
}

// An expression is a part of a condition, ready for the types of one table.
type expression struct {
	class class
	at    int
	// eval returns the values, in a vector that it pushes on the frame's stack.
	eval func(f *frame) *vector
	// constant says that no column has a part in the values.
	constant bool
	// single says that the values are those of a float32 column, apart from their sign.
	single bool
	// axis gives the dates of a column of times. With stamp they are not numbers too.
	axis  *calendar.Axis
	stamp bool
}

func (e *expression) describe() string {
	if e.stamp {
		return "a time"
	}
	return classNames[e.class]
}

func sized[T any](s []T, n int) []T {
	if s == nil {
		s = make([]T, stripRows)
	}
	return s[:n]
}

// push returns a vector without nulls, with room for the strip's values.
func (f *frame) push(c class) *vector {
	if f.depth == len(f.vectors) {
		f.vectors = append(f.vectors, new(vector))
	}
	v := f.vectors[f.depth]
	f.depth++
	v.nulls = nil
	v.become(c, f.n)
	return v
}

// pop frees the vector on top of the stack.
func (f *frame) pop() { f.depth-- }

// become makes room for n values of a class, and leaves those of the others as they are.
func (v *vector) become(c class, n int) {
	switch c {
	case integers, naturals:
		v.ints = sized(v.ints, n)
	case floats:
		v.floats = sized(v.floats, n)
	case texts:
		v.texts = sized(v.texts, n)
	default:
		v.truths = sized(v.truths, n)
	}
}

// nullable returns the marks of n nulls, which it makes if there are none yet.
func (v *vector) nullable(n int) []byte {
	if v.nulls == nil {
		v.ownNulls = sized(v.ownNulls, n)
		v.nulls = v.ownNulls
		clear(v.nulls)
	}
	return v.nulls
}

func (v *vector) isNull(i int) bool { return v.nulls != nil && v.nulls[i] == 1 }

// unary returns the expression whose values apply works out in place.
func unary(result class, operand *expression, apply func(f *frame, v *vector)) *expression {
	return &expression{class: result, at: operand.at, constant: operand.constant, eval: func(f *frame) *vector {
		v := operand.eval(f)
		v.become(result, f.n)
		apply(f, v)
		return v
	}}
}

// binary returns the expression whose values apply puts in place of the left
// operand's. It is null where either operand is.
func binary(result class, left, right *expression, apply func(f *frame, x, y *vector)) *expression {
	return &expression{class: result, at: left.at, constant: left.constant && right.constant, eval: func(f *frame) *vector {
		x, y := left.eval(f), right.eval(f)
		defer f.pop()
		if y.nulls != nil {
			nulls := x.nullable(f.n)
			for i, null := range y.nulls {
				nulls[i] |= null
			}
		}
		x.become(result, f.n)
		apply(f, x, y)
		return x
	}}
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}
