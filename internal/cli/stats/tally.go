package stats

import (
	"math"
	"math/big"
)

// exact returns a zero that is wide enough for any sum of 2^63 float64 values
// or integers. Batches are therefore merged without rounding, and the result
// does not depend on the order in which they finish.
func exact() *big.Float { return new(big.Float).SetPrec(2240) }

// A tally is the running summary of one column.
type tally struct {
	count, nulls, nans int64
	// These are nil until a value that is neither null nor NaN arrives. The sum
	// leaves out infinities, which show in least and most.
	least, most, sum *big.Float
}

func (t *tally) include(least, most, sum *big.Float) {
	if t.sum == nil {
		t.least, t.most, t.sum = least, most, sum
		return
	}
	if least.Cmp(t.least) < 0 {
		t.least = least
	}
	if most.Cmp(t.most) > 0 {
		t.most = most
	}
	t.sum.Add(t.sum, sum)
}

func (t *tally) merge(other tally) {
	t.count += other.count
	t.nulls += other.nulls
	t.nans += other.nans
	if other.sum != nil {
		t.include(other.least, other.most, other.sum)
	}
}

func (t *tally) mean() *big.Float {
	return exact().Quo(t.sum, exact().SetInt64(t.count-t.nans))
}

// rounded returns the sum or the mean x as a float64, or what the column's
// infinities make of it.
func (t *tally) rounded(x *big.Float) float64 {
	least, _ := t.least.Float64()
	most, _ := t.most.Float64()
	if math.IsInf(least, 0) || math.IsInf(most, 0) {
		return least + most
	}
	f, _ := x.Float64()
	return f
}
