package where

import (
	"math"
	"strconv"
	"strings"
)

func fill[T any](values []T, x T) {
	for i := range values {
		values[i] = x
	}
}

func constant(c class, at int, set func(v *vector)) *expression {
	return &expression{class: c, at: at, constant: true, eval: func(f *frame) *vector {
		v := f.push(c)
		set(v)
		return v
	}}
}

func integer(x int64, at int) *expression {
	return constant(integers, at, func(v *vector) { fill(v.ints, x) })
}

func float(x float64, at int) *expression {
	return constant(floats, at, func(v *vector) { fill(v.floats, x) })
}

func truth(x bool, at int) *expression {
	return constant(truths, at, func(v *vector) { fill(v.truths, bit(x)) })
}

// null returns a null of any class.
func null(c class, at int) *expression {
	return &expression{class: c, at: at, constant: true, eval: func(f *frame) *vector {
		v := f.push(c)
		fill(v.nullable(f.n), 1)
		if c == truths || c == nothing {
			clear(v.truths)
		}
		return v
	}}
}

func literal(t token) (*expression, error) {
	if t.kind == text {
		bytes := []byte(t.value)
		return constant(texts, t.at, func(v *vector) { fill(v.texts, bytes) }), nil
	}
	if x, err := strconv.ParseInt(t.value, 10, 64); err == nil {
		return integer(x, t.at), nil
	}
	if x, err := strconv.ParseUint(strings.TrimPrefix(t.value, "+"), 10, 64); err == nil {
		return constant(naturals, t.at, func(v *vector) { fill(v.ints, int64(x)) }), nil
	}
	x, _ := strconv.ParseFloat(t.value, 64)
	if math.IsInf(x, 0) {
		return nil, faultf(t.at, "%s is beyond the range of a float64", t.value)
	}
	return float(x, t.at), nil
}

// valueOf works out a constant expression, as a vector of one value. It returns nil
// if that is null or fails, which is then left for the rows to meet.
func valueOf(e *expression) *vector {
	f := &frame{n: 1}
	if v := e.eval(f); f.err == nil && !v.isNull(0) {
		return v
	}
	return nil
}
