package where

import "slices"

// asTruths refuses an operand of a connective that is no condition.
func asTruths(e *expression) (*expression, error) {
	switch e.class {
	case truths:
		return e, nil
	case nothing:
		return null(truths, e.at), nil
	}
	return nil, faultf(e.at, "this is %s, where a condition is needed: compare it with something", e.describe())
}

func negate(operand *expression) *expression {
	return unary(truths, operand, func(_ *frame, v *vector) {
		for i := range v.truths {
			v.truths[i] ^= 1
		}
	})
}

func isNull(operand *expression) *expression {
	return unary(truths, operand, func(_ *frame, v *vector) {
		clear(v.truths)
		copy(v.truths, v.nulls)
		v.nulls = nil
	})
}

// connect joins conditions with "and" or "or". One operand that is false or true
// decides, even if others are null.
func connect(operator string, operands ...*expression) *expression {
	deciding := bit(operator == "or")
	constant := !slices.ContainsFunc(operands, func(e *expression) bool { return !e.constant })
	return &expression{class: truths, at: operands[0].at, constant: constant, eval: func(f *frame) *vector {
		result := f.push(truths)
		decided := result.truths
		clear(decided)
		for _, operand := range operands {
			v := operand.eval(f)
			if v.nulls == nil {
				for i, x := range v.truths {
					decided[i] |= x ^ deciding ^ 1
				}
			} else {
				nulls := result.nullable(f.n)
				for i, x := range v.truths {
					decided[i] |= (x ^ deciding ^ 1) &^ v.nulls[i]
					nulls[i] |= v.nulls[i]
				}
			}
			f.pop()
		}
		for i := range result.nulls {
			result.nulls[i] &^= decided[i]
		}
		for i := range decided {
			result.truths[i] = decided[i] ^ deciding ^ 1
		}
		return result
	}}
}

// fewItems are compared one by one.
const fewItems = 4

// among returns the truth of "tested in (items)". Constants of the tested class go
// into a set, so that a long list costs no more than a short one.
func among(at int, tested *expression, items []*expression) (*expression, error) {
	var terms []*expression
	set := members{map[int64]bool{}, map[float64]bool{}, map[string]bool{}}
	for _, item := range items {
		equal, err := compare("=", at, tested, item)
		if err != nil {
			return nil, err
		}
		if len(items) <= fewItems || !set.add(tested, item) {
			terms = append(terms, equal)
		}
	}
	if len(terms) < len(items) {
		terms = append(terms, unary(truths, tested, func(_ *frame, v *vector) { set.test(tested.class, v) }))
	}
	return connect("or", terms...), nil
}

// members are the constants of a list.
type members struct {
	ints   map[int64]bool
	floats map[float64]bool
	texts  map[string]bool
}

// add takes an item, if it is a constant that a value of tested's class can be.
func (m members) add(tested, item *expression) bool {
	if !item.constant {
		return false
	}
	if tested.class == floats && item.class.isNumber() {
		item = roundedLike(tested, item)
		if isExactFloat(item) {
			item = asFloats(item)
		}
	}
	v := valueOf(item)
	switch {
	case v == nil:
		return false
	case tested.class == item.class && item.class == texts:
		m.texts[string(v.texts[0])] = true
	case tested.class == item.class && item.class == floats:
		m.floats[v.floats[0]] = true
	case tested.class == item.class && item.class.isNumber(), tested.class == naturals && item.class == integers && v.ints[0] >= 0:
		m.ints[v.ints[0]] = true
	default:
		return false
	}
	return true
}

func (m members) test(c class, v *vector) {
	for i := range v.truths {
		switch c {
		case texts:
			v.truths[i] = bit(m.texts[string(v.texts[i])])
		case floats:
			v.truths[i] = bit(m.floats[v.floats[i]])
		default:
			v.truths[i] = bit(m.ints[v.ints[i]])
		}
	}
}
