package stats

import (
	"math"
	"math/big"
)

// A compensated sum keeps the rounding error of each addition (Knuth's TwoSum).
type compensated struct{ sum, lost float64 }

func (c compensated) add(v float64) compensated {
	sum := c.sum + v
	part := sum - c.sum
	return compensated{sum, c.lost + ((c.sum - (sum - part)) + (v - part))}
}

func addFloats[T float32 | float64](t *tally, values []T) {
	least, most := math.Inf(1), math.Inf(-1)
	var c compensated
	nans := 0
	for _, value := range values {
		v := float64(value)
		if v != v {
			nans++
			continue
		}
		if v < least {
			least = v
		}
		if v > most {
			most = v
		}
		c = c.add(v)
	}
	t.nans += int64(nans)
	if nans == len(values) {
		return
	}
	sum := exact()
	if total := c.sum + c.lost; !math.IsNaN(total) && !math.IsInf(total, 0) {
		sum.Add(big.NewFloat(c.sum), big.NewFloat(c.lost))
	} else {
		sum = hugeSum(values)
	}
	t.include(big.NewFloat(least), big.NewFloat(most), sum)
}

// hugeSum adds the finite values where their plain sum is not finite. Large
// ones are scaled down, which is exact, so that no partial sum overflows.
func hugeSum[T float32 | float64](values []T) *big.Float {
	const shift = 128
	var small, large compensated
	for _, value := range values {
		if v := float64(value); math.Abs(v) < 1 {
			small = small.add(v)
		} else if math.Abs(v) <= math.MaxFloat64 {
			large = large.add(v / (1 << shift))
		}
	}
	sum := exact().Add(big.NewFloat(large.sum), big.NewFloat(large.lost))
	sum.SetMantExp(sum, shift)
	return sum.Add(sum, big.NewFloat(small.sum)).Add(sum, big.NewFloat(small.lost))
}

// addComplex only counts NaNs, since complex numbers have no order.
func addComplex[T complex64 | complex128](t *tally, values []T) {
	for _, v := range values {
		if c := complex128(v); math.IsNaN(real(c)) || math.IsNaN(imag(c)) {
			t.nans++
		}
	}
}
