// Package checked does int64 arithmetic that reports overflow, and tests the
// arguments that would otherwise cause a panic.
package checked

import (
	"math"
	"math/bits"
	"slices"
)

// Add returns a+b and whether it fits.
func Add(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0)
}

// Sub returns a-b and whether it fits.
func Sub(a, b int64) (int64, bool) {
	diff := a - b
	return diff, (diff < a) == (b > 0)
}

// Mul returns a*b and whether it fits.
func Mul(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	signedHi := int64(hi) - (a>>63)&b - (b>>63)&a
	return int64(lo), signedHi == int64(lo)>>63
}

// Product returns the product of the factors and whether it fits. It is 0 if
// any factor is, however large the others are.
func Product(factors ...int64) (int64, bool) {
	if slices.Contains(factors, 0) {
		return 0, true
	}
	var m Math
	product := int64(1)
	for _, f := range factors {
		product = m.Mul(product, f)
	}
	if m.Overflow {
		return math.MaxInt64, false
	}
	return product, true
}

// Math remembers whether any step of a longer calculation overflowed.
type Math struct {
	Overflow bool
}

// Add returns a+b.
func (m *Math) Add(a, b int64) int64 { return m.note(Add(a, b)) }

// Sub returns a-b.
func (m *Math) Sub(a, b int64) int64 { return m.note(Sub(a, b)) }

// Mul returns a*b.
func (m *Math) Mul(a, b int64) int64 { return m.note(Mul(a, b)) }

func (m *Math) note(v int64, ok bool) int64 {
	if !ok {
		m.Overflow = true
	}
	return v
}
