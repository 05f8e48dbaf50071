package grid

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func indicesOf(s Stripe) (indices []int64) {
	for block := range s.Count {
		for i := range s.Block {
			indices = append(indices, s.Start+block*s.Stride+i)
		}
	}
	return indices
}

// runsBelow returns a few runs, in either direction, of indices below n.
func runsBelow(rng *rand.Rand, n int64) Indices {
	runs := make([]Run, 1+rng.IntN(3))
	for i := range runs {
		start, step := rng.Int64N(n), 1+rng.Int64N(7)
		runs[i] = Run{start, step, 1 + rng.Int64N((n-1-start)/step+1)}
		if rng.IntN(2) == 0 {
			runs[i].Start, runs[i].Step = runs[i].Last(), -step
		}
		runs[i] = runs[i].from(0, runs[i].N)
	}
	return Of(runs...)
}

func TestStripeAgreesWithItsListOfIndices(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		block := 1 + rng.Int64N(5)
		s := Stripe{rng.Int64N(9), block + rng.Int64N(5), 1 + rng.Int64N(12), block}
		list := indicesOf(s)

		ranks := runsBelow(rng, s.Len())
		expanded := s.Expand(ranks)
		require.Equal(t, ranks.N, expanded.N)
		for position := range ranks.N {
			require.Equal(t, list[ranks.At(position)], expanded.At(position))
		}

		x := runsBelow(rng, s.End()+9)
		want, got := make([]int64, x.N), slices.Repeat([]int64{-1}, int(x.N))
		for position := range want {
			want[position] = int64(slices.Index(list, x.At(int64(position))))
		}
		for _, m := range s.Meet(x) {
			for i := range m.Positions.N {
				at := m.Positions.Start + i*m.Positions.Step
				require.EqualValues(t, -1, got[at], "met twice")
				got[at] = m.Ranks.Start + i*m.Ranks.Step
			}
		}
		require.Equal(t, want, got, "%v %v", s, x)
	}
}

func TestInterleavedStripeMeetsARangeInOneRun(t *testing.T) {
	everyFourth := Stripe{Start: 1, Stride: 4, Count: 1 << 30, Block: 1}
	require.Equal(t, []Meeting{{Run{1, 4, 1 << 30}, Run{0, 1, 1 << 30}}}, everyFourth.Meet(All(4<<30)))
}
