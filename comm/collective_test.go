package comm

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
)

func add(a, b int) int { return a + b }

func TestAllReduceCombinesInTheOrderOfTheRanks(t *testing.T) {
	type span struct{ First, End int64 }
	join := func(a, b span) span {
		assert.Equal(t, a.End, b.First)
		return span{a.First, b.End}
	}
	for _, n := range []int{1, 2, fanIn, fanIn + 1, fanIn*fanIn + 3} {
		onBothKinds(t, n, func(ctx context.Context, c Comm) error {
			rank := int64(c.Rank())
			spans := []span{{rank, rank + 1}, {2 * rank, 2*rank + 2}}
			err := AllReduce(ctx, c, spans, join)
			assert.Equal(t, []span{{0, int64(n)}, {0, int64(2 * n)}}, spans)
			return err
		})
	}
}

func TestBroadcastReachesEveryRank(t *testing.T) {
	onBothKinds(t, 4, func(ctx context.Context, c Comm) error {
		values := []int{c.Rank(), -c.Rank()}
		err := Broadcast(ctx, c, 2, bufferOf(values...))
		assert.Equal(t, []int{2, -2}, values)
		return err
	})
}

func TestOneRanksMistakeFailsAllAndTheGroupGoesOn(t *testing.T) {
	onBothKinds(t, 3, func(ctx context.Context, c Comm) error {
		values := []int{1, 1}
		if c.Rank() == 2 {
			values = values[:1]
		}
		assert.ErrorIs(t, AllReduce(ctx, c, values, add), ErrMismatch)
		assert.Equal(t, 1, values[0])
		assert.ErrorIs(t, Broadcast(ctx, c, 0, bufferOf(values...)), ErrMismatch)
		assert.ErrorContains(t, Broadcast(ctx, c, c.Rank()%2, bufferOf(1)), "the same calls")
		return Barrier(ctx, c)
	})
}
