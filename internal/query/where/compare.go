package where

import (
	"bytes"
	"cmp"
	"errors"
	"math"

	"github.com/dtio/dtio/internal/cf/calendar"
)

// mirrored has the operator that says the same with its operands exchanged.
var mirrored = map[string]string{"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// compare returns the truth of left OPERATOR right.
func compare(operator string, at int, left, right *expression) (*expression, error) {
	switch {
	case left.class == nothing || right.class == nothing:
		return null(truths, at), nil
	case left.constant && !right.constant:
		return compare(mirrored[operator], at, right, left)
	case left.axis != nil && right.class == texts && right.constant:
		return compareWithDate(operator, left, right)
	case left.stamp && right.stamp:
		return compareTimes(operator, left, right), nil
	case left.class == texts && right.class == texts:
		return byOrder(operator, left, right, func(x, y *vector, i int) int { return bytes.Compare(x.texts[i], y.texts[i]) }), nil
	case left.stamp && right.constant:
		return nil, faultf(right.at, "a time is compared with a date in single quotes, such as '1981-12-31'")
	case left.stamp || right.stamp || left.class == texts || right.class == texts:
		return nil, faultf(at, "%s cannot be compared with %s", left.describe(), right.describe())
	}
	return compareNumbers(operator, asNumbers(left), roundedLike(left, asNumbers(right))), nil
}

// roundedLike rounds a constant to float32 if it is to be compared with a column of those.
func roundedLike(column, number *expression) *expression {
	if !column.single || !number.constant {
		return number
	}
	v := valueOf(asFloats(number))
	if v == nil || math.Abs(v.floats[0]) > math.MaxFloat32*(1+0x1p-25) { // it would become infinite
		return number
	}
	return float(float64(float32(v.floats[0])), number.at)
}

func compareNumbers(operator string, left, right *expression) *expression {
	if left.class == floats && right.constant && isExactFloat(right) {
		right = asFloats(right)
	}
	switch [2]class{left.class, right.class} {
	case [2]class{floats, floats}:
		return binary(truths, left, right, func(_ *frame, x, y *vector) { compareEach(operator, x.truths, x.floats, y.floats) })
	case [2]class{integers, integers}:
		return binary(truths, left, right, func(_ *frame, x, y *vector) { compareEach(operator, x.truths, x.ints, y.ints) })
	}
	if left.class == floats {
		operator, left, right = mirrored[operator], right, left
	}
	return byOrder(operator, left, right, func(x, y *vector, i int) int {
		if right.class == floats {
			return wholeAt(x, left.class, i).compareFloat(y.floats[i])
		}
		return wholeAt(x, left.class, i).compare(wholeAt(y, right.class, i))
	})
}

// isExactFloat reports whether a float64 holds a constant number.
func isExactFloat(number *expression) bool {
	v := valueOf(asFloats(number))
	return v != nil && math.Abs(v.floats[0]) < 1<<53
}

func compareEach[T int64 | float64](operator string, dst []byte, x, y []T) {
	x, y = x[:len(dst)], y[:len(dst)]
	if operator == ">" || operator == ">=" {
		operator, x, y = mirrored[operator], y, x
	}
	switch operator {
	case "=":
		for i := range dst {
			dst[i] = bit(x[i] == y[i])
		}
	case "!=":
		for i := range dst {
			dst[i] = bit(x[i] != y[i])
		}
	case "<":
		for i := range dst {
			dst[i] = bit(x[i] < y[i])
		}
	default:
		for i := range dst {
			dst[i] = bit(x[i] <= y[i])
		}
	}
}

// unordered is the order of a NaN and anything else, beside -1, 0 and 1.
const unordered = 2

// outcomes has an operator's truth for less, equal, greater and unordered.
var outcomes = map[string][4]byte{
	"=": {0, 1, 0, 0}, "!=": {1, 0, 1, 1}, "<": {1, 0, 0, 0}, "<=": {1, 1, 0, 0}, ">": {0, 0, 1, 0}, ">=": {0, 1, 1, 0},
}

// byOrder compares by a function that orders the operands of one row.
func byOrder(operator string, left, right *expression, order func(x, y *vector, i int) int) *expression {
	outcome := outcomes[operator]
	return binary(truths, left, right, func(_ *frame, x, y *vector) {
		for i := range x.truths {
			x.truths[i] = outcome[order(x, y, i)+1]
		}
	})
}

// A whole number is an int64 or a uint64. No float64 holds them all, so they are
// compared without rounding.
type whole struct {
	bits     uint64
	negative bool
}

func wholeAt(v *vector, c class, i int) whole {
	return whole{uint64(v.ints[i]), c == integers && v.ints[i] < 0}
}

func (w whole) compare(other whole) int {
	return cmp.Or(cmp.Compare(bit(other.negative), bit(w.negative)), cmp.Compare(w.bits, other.bits))
}

func (w whole) compareFloat(x float64) int {
	integral, fraction := math.Modf(x)
	switch {
	case math.IsNaN(x):
		return unordered
	case x >= 1<<64:
		return -1
	case x < -(1 << 63):
		return 1
	case integral < 0:
		return cmp.Or(w.compare(whole{uint64(int64(integral)), true}), cmp.Compare(0, fraction))
	}
	return cmp.Or(w.compare(whole{bits: uint64(integral)}), cmp.Compare(0, fraction))
}

// compareWithDate compares times with the first instant of a date, as SQL does.
func compareWithDate(operator string, times, date *expression) (*expression, error) {
	written := string(valueOf(date).texts[0])
	period, err := times.axis.Calendar.Parse(written)
	if errors.Is(err, calendar.ErrSyntax) {
		return nil, faultf(date.at, "%q is %v", written, err)
	} else if err != nil {
		return nil, faultf(date.at, "%v", err)
	}
	// The numbers from low to high are that instant. There may be none, or several.
	var low, high *expression
	switch instant := period.Start(); {
	case times.single:
		lo, hi := times.axis.Floats32(instant)
		low, high = float(float64(lo), date.at), float(float64(hi), date.at)
	case times.class == floats:
		lo, hi := times.axis.Floats(instant)
		low, high = float(lo, date.at), float(hi, date.at)
	default:
		lo, hi := times.axis.Ints(instant)
		low, high = integer(lo, date.at), integer(hi, date.at)
	}
	switch operator {
	case "<", ">=":
		return compareNumbers(operator, times, low), nil
	case "<=", ">":
		return compareNumbers(operator, times, high), nil
	case "=":
		return connect("and", compareNumbers(">=", times, low), compareNumbers("<=", times, high)), nil
	}
	return negate(connect("and", compareNumbers(">=", times, low), compareNumbers("<=", times, high))), nil
}

// compareTimes compares timestamps or dates, which may count different units.
func compareTimes(operator string, left, right *expression) *expression {
	if left.axis.Step == right.axis.Step {
		return compareNumbers(operator, left, right)
	}
	return byOrder(operator, left, right, func(x, y *vector, i int) int {
		first, _ := left.axis.InstantOfInt(x.ints[i])
		second, _ := right.axis.InstantOfInt(y.ints[i])
		return first.Compare(second)
	})
}
