package where

import (
	"math"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
)

// asFloats rounds numbers to float64s.
func asFloats(e *expression) *expression {
	switch e.class {
	case integers:
		return unary(floats, e, func(_ *frame, v *vector) { load(v.floats, v.ints, 0, nil) })
	case naturals:
		return unary(floats, e, func(_ *frame, v *vector) {
			for i, x := range v.ints {
				v.floats[i] = float64(uint64(x))
			}
		})
	}
	return e
}

// asNumbers counts false and true as 0 and 1, and gives the literal null a class.
func asNumbers(e *expression) *expression {
	switch e.class {
	case truths:
		return unary(integers, e, func(_ *frame, v *vector) { load(v.ints, v.truths, 0, nil) })
	case nothing:
		return null(integers, e.at)
	}
	return e
}

func overflow(f *frame, operator string) {
	f.err = errkind.Errorf(errkind.ErrValue, "in the condition, %q takes an integer beyond the range of an int64: multiply by 1.0 to use floats", operator)
}

// asIntegers fails on a uint64 that is no int64.
func asIntegers(e *expression, operator string) *expression {
	if e.class != naturals {
		return e
	}
	return unary(integers, e, func(f *frame, v *vector) {
		for i, x := range v.ints {
			if x < 0 && !v.isNull(i) {
				overflow(f, operator)
			}
		}
	})
}

func requireNumbers(operator string, at int, operands ...*expression) error {
	for _, e := range operands {
		if e.stamp || e.class == texts {
			return faultf(at, "%q needs numbers, but gets %s", operator, e.describe())
		}
	}
	return nil
}

var exactOperations = map[string]func(x, y int64) (int64, bool){"+": checked.Add, "-": checked.Sub, "*": checked.Mul}

// arithmetic is exact on integers, and else works in float64. A quotient is a float.
func arithmetic(operator string, at int, left, right *expression) (*expression, error) {
	if err := requireNumbers(operator, at, left, right); err != nil {
		return nil, err
	}
	left, right = asNumbers(left), asNumbers(right)
	if operator == "/" || left.class == floats || right.class == floats {
		return binary(floats, asFloats(left), asFloats(right), func(_ *frame, x, y *vector) { operate(operator, x.floats, y.floats) }), nil
	}
	exact := exactOperations[operator]
	return binary(integers, asIntegers(left, operator), asIntegers(right, operator), func(f *frame, x, y *vector) {
		for i, operand := range y.ints {
			var fits bool
			x.ints[i], fits = exact(x.ints[i], operand)
			if !fits && !x.isNull(i) {
				overflow(f, operator)
			}
		}
	}), nil
}

func operate(operator string, x, y []float64) {
	x = x[:len(y)]
	switch operator {
	case "+":
		for i := range y {
			x[i] += y[i]
		}
	case "-":
		for i := range y {
			x[i] -= y[i]
		}
	case "*":
		for i := range y {
			x[i] *= y[i]
		}
	default:
		for i := range y {
			x[i] /= y[i]
		}
	}
}

func absolute(at int, operand *expression) (*expression, error) {
	if err := requireNumbers("abs", at, operand); err != nil {
		return nil, err
	}
	operand = asNumbers(operand)
	switch operand.class {
	case naturals:
		return operand, nil
	case integers:
		return unary(integers, operand, func(f *frame, v *vector) {
			for i, x := range v.ints {
				v.ints[i] = max(x, -x)
				if x == math.MinInt64 && !v.isNull(i) {
					overflow(f, "abs")
				}
			}
		}), nil
	}
	e := unary(floats, operand, func(_ *frame, v *vector) {
		for i, x := range v.floats {
			v.floats[i] = math.Abs(x)
		}
	})
	e.single = operand.single
	return e, nil
}

// withSign applies a plus or a minus that has no left operand.
func withSign(sign string, at int, operand *expression) (*expression, error) {
	factor := int64(1)
	if sign == "-" {
		factor = -1
	}
	if err := requireNumbers(sign, at, operand); err != nil {
		return nil, err
	}
	e, err := arithmetic("*", at, integer(factor, at), operand)
	e.single = operand.single
	return e, err
}
