package model

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// rounds returns how often a seeded test repeats.
func rounds(full int) int {
	if testing.Short() {
		return full / 4
	}
	return full
}

// randomPick narrows an axis to one or two runs, and its plain list of indices likewise.
func randomPick(r *rand.Rand, x axis, indices []int64) (axis, []int64) {
	var runs []grid.Run
	var picked []int64
	cut := []int64{0, r.Int64N(x.N), x.N}
	for _, i := range r.Perm(2)[:1+r.IntN(2)] {
		if lo, hi := cut[i], cut[i+1]; lo < hi {
			part := grid.Run{Start: lo + r.Int64N(hi-lo)/2, Step: 1 + r.Int64N(3)}
			part.N = (hi-1-part.Start)/part.Step + 1
			if r.IntN(3) == 0 {
				part.Start, part.Step = part.Last(), -part.Step
			}
			for k := range part.N {
				picked = append(picked, indices[part.Start+k*part.Step])
			}
			runs = append(runs, part)
		}
	}
	if runs == nil {
		return x, indices
	}
	return x.pick(runs...), picked
}

// randomArray returns a padded, permuted and twice narrowed array of int32s that
// are each their own position in the file, and those positions in C order.
func randomArray(r *rand.Rand, maxLen int64) (*Array, []int32) {
	dims := make([]Dim, r.IntN(4))
	strides, size := make([]int64, len(dims)), int64(1)
	order := r.Perm(len(dims))
	for k := range order {
		i := len(dims) - 1 - k
		if maxLen%2 == 1 {
			i = order[k]
		}
		dims[i].Len, strides[i] = 1+r.Int64N(maxLen), 4*size
		size = size*dims[i].Len + r.Int64N(2)
	}
	v := stored("v", counting(int(size)+3), dims...)
	v.Dims, v.Strides, v.Offset = dims, strides, 12
	a, want := arrayOf(v), []int32{3}
	for i, d := range dims {
		indices := make([]int64, d.Len)
		for k := range indices {
			indices[k] = int64(k)
		}
		for range r.IntN(3) {
			a.axes[i], indices = randomPick(r, a.axes[i], indices)
		}
		var next []int32
		for _, position := range want {
			for _, index := range indices {
				next = append(next, position+int32(index*strides[i]/4))
			}
		}
		want = next
	}
	return a, want
}

func TestAnyRangeOfAnyChoiceMatchesPlainLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var v value.Values
	for round := range rounds(2000) {
		a, want := randomArray(r, 8+int64(round%2))
		require.EqualValues(t, len(want), a.Len())
		for _, first := range []int64{0, r.Int64N(a.Len())} {
			n := a.Len() - first
			if first > 0 {
				n = 1 + r.Int64N(n)
			}
			part := want[first : first+n]
			require.NoError(t, a.Read(t.Context(), &v, first, n))
			require.Equal(t, part, rawbytes.As[int32](v.Data), "round %d", round)
		}
	}
}

func TestTruncationMattersOnlyToWantedBytes(t *testing.T) {
	v := stored("v", counting(1000), Dim{Len: 3}, Dim{Len: 400})
	a := arrayOf(v)
	assert.EqualError(t, a.Check(), `test.nc: variable "v" needs bytes up to 4,800 but the file ends at 4,000: it is truncated`)
	assert.NoError(t, a.Read(t.Context(), new(value.Values), 0, 1000))
	assert.ErrorIs(t, a.Read(t.Context(), new(value.Values), 0, 1001), errkind.ErrTruncated)
	assert.NoError(t, sliced(t, a, "::-1,199").Check())
	assert.NoError(t, sliced(t, a, "::-1").Read(t.Context(), new(value.Values), 400, 800))
	assert.ErrorIs(t, sliced(t, a, "::-1,200").Check(), errkind.ErrTruncated)
}

func TestSourceShorterThanItClaimsIsNotReadAsZeros(t *testing.T) {
	v := stored("v", counting(4))
	v.Source = storage.NewSource(bytes.NewReader(make([]byte, 10)), 16)
	assert.ErrorIs(t, arrayOf(v).Read(t.Context(), new(value.Values), 0, 4), errkind.ErrTruncated)
}
