package checked

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAgainstBigIntegers(t *testing.T) {
	edges := []int64{0, 1, -1, 2, -2, 1 << 31, 1 << 32, -1 << 31, 3037000499, 3037000500, 1 << 62, -1 << 62, math.MaxInt64, math.MinInt64}
	ops := []struct {
		ours  func(a, b int64) (int64, bool)
		exact func(z, a, b *big.Int) *big.Int
	}{{Add, (*big.Int).Add}, {Sub, (*big.Int).Sub}, {Mul, (*big.Int).Mul}}
	for i, op := range ops {
		for _, a := range edges {
			for _, b := range edges {
				want := op.exact(new(big.Int), big.NewInt(a), big.NewInt(b))
				got, ok := op.ours(a, b)
				if assert.Equal(t, want.IsInt64(), ok, "operation %d on %d, %d", i, a, b) && ok {
					assert.Equal(t, want.Int64(), got)
				}
			}
		}
	}
}

func TestProduct(t *testing.T) {
	p, ok := Product(1<<62, 1<<62, 0)
	assert.True(t, ok)
	assert.Zero(t, p)
	_, ok = Product(1<<32, 1<<32, 1)
	assert.False(t, ok)
	p, _ = Product(2, 3, 7)
	assert.EqualValues(t, 42, p)
}
