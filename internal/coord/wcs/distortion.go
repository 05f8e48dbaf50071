package wcs

import (
	"fmt"
	"math"
	"strconv"
)

// A polynomial is a sum of terms in two variables and their distance from the origin.
type polynomial []term

type term struct {
	factor  float64
	x, y, r int // the powers
}

func (p polynomial) at(x, y float64) (sum float64) {
	for _, t := range p {
		product := t.factor * power(x, t.x) * power(y, t.y)
		if t.r > 0 {
			product *= power(math.Hypot(x, y), t.r)
		}
		sum += product
	}
	return sum
}

func power(x float64, n int) float64 {
	product := 1.0
	for range n {
		product *= x
	}
	return product
}

// maxSIPOrder is beyond the convention's own limit of 9, as other readers are.
const maxSIPOrder = 20

// sip reads the polynomial A or B, which is added to a pixel's offset from the
// reference pixel (Shupe and others 2005). The inverse ones, AP and BP, are fits
// that may be absent or poor, so they are not used.
func (r *reader) sip(name string) (polynomial, error) {
	order := r.number(name+"_ORDER", 0)
	if order < 0 || order > maxSIPOrder {
		return nil, malformed("%s_ORDER is %v, which is not between 0 and %d", name, order, maxSIPOrder)
	}
	var p polynomial
	for x := 0; x <= int(order) && order > 0; x++ {
		for y := 0; x+y <= int(order); y++ {
			if factor := r.number(fmt.Sprintf("%s_%d_%d", name, x, y), 0); factor != 0 {
				p = append(p, term{factor: factor, x: x, y: y})
			}
		}
	}
	return p, nil
}

const (
	tpvOrder = 7
	tpvTerms = 40
)

func parameter(axis, m int) string { return key("PV", axis) + "_" + strconv.Itoa(m) }

// tpv reads the polynomial that replaces one coordinate of the plane, which is
// its first variable. The terms ascend by degree, and a power of the distance
// ends each odd one.
func (r *reader) tpv(axis int) (p polynomial) {
	m := 0
	add := func(t term) {
		identity := 0.0
		if m == 1 {
			identity = 1
		}
		t.factor = r.number(parameter(axis, m), identity)
		if t.factor != 0 {
			p = append(p, t)
		}
		m++
	}
	for order := range tpvOrder + 1 {
		for y := range order + 1 {
			add(term{x: order - y, y: y})
		}
		if order%2 == 1 {
			add(term{r: order})
		}
	}
	return p
}

// hasParameters reports whether an axis has any PV keyword from number first on.
func (r *reader) hasParameters(axis, first int) bool {
	for m := first; m < tpvTerms; m++ {
		if r.number(parameter(axis, m), 0) != 0 {
			return true
		}
	}
	return false
}
