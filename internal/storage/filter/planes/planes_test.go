package planes

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestKernelsAndPortableLoopsMoveEachByteToItsPlace(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for size := 1; size <= 16; size++ {
		for _, count := range []int{0, 1, 31, 32, 33, 64, 127, 300} {
			// Every buffer ends in a zero that nothing may change.
			elements, planes := make([]byte, size*count+1), make([][]byte, size)
			for j := range planes {
				planes[j] = make([]byte, count+1)
				for i := range count {
					planes[j][i] = byte(1 + rng.IntN(255))
					elements[i*size+j] = planes[j][i]
				}
			}
			for _, portable := range []bool{false, true} {
				joined := make([]byte, len(elements))
				split := slices.Collect(slices.Chunk(make([]byte, size*(count+1)), count+1))
				if portable {
					joinPortable(joined, planes, 0, count)
					splitPortable(split, elements, 0, count)
				} else {
					Join(joined[:size*count], planes)
					Split(split, elements[:size*count])
				}
				require.True(t, bytes.Equal(elements, joined), "%d elements of %d bytes", count, size)
				require.Equal(t, planes, split)
			}
		}
	}
}
