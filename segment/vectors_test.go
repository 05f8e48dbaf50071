package segment_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

func merged(offsets []int64, origin int64) (vectors []segment.Vector) {
	for i, offset := range offsets {
		if i == 0 || offset != offsets[i-1]+1 {
			vectors = append(vectors, segment.Vector{Offset: origin + offset})
		}
		vectors[len(vectors)-1].Length++
	}
	return vectors
}

func TestVectorsMatchTheModel(t *testing.T) {
	forRandomTypes(t, func(r *rand.Rand, typ *datatype.Type) {
		m := newModel(typ, 1+r.Int64N(3), anyRep(r))
		m.Data = nil
		first := r.Int64N(int64(len(m.offsets))+1) * r.Int64N(2)
		n := r.Int64N(int64(len(m.offsets)) - first + 1)
		want := merged(m.offsets[first:first+n], m.Origin)

		all, err := m.AllVectors(first, n)
		require.NoError(t, err)
		require.Equal(t, want, slices.Collect(all))

		count, err := m.CountVectors(first, n)
		require.NoError(t, err)
		require.EqualValues(t, len(want), count)

		var got []segment.Vector
		for done, room := int64(0), make([]segment.Vector, 1+r.IntN(5)); done < n; {
			count, bytes, err := m.Vectors(room, first+done, n-done)
			require.NoError(t, err)
			got, done = append(got, room[:count]...), done+bytes
		}
		require.Equal(t, want, got)

		if lo, hi, err := m.Span(first, n); assert.NoError(t, err) && n > 0 {
			require.Equal(t, m.Origin+slices.Min(m.offsets[first:first+n]), lo)
			require.Equal(t, m.Origin+slices.Max(m.offsets[first:first+n])+1, hi)
		}
	})
}

// Lists are compiled in batches, so what decides a rewrite may come late.
func TestLongListsMatchTheModel(t *testing.T) {
	for _, odd := range []int{0, 255, 256, 257, 511, 512, 699} {
		for _, step := range []int64{2, 3} {
			lens, displs := slices.Repeat([]int64{2}, 700), make([]int64, 700)
			for i := range displs {
				displs[i] = int64(i)*step + int64(i/300)
			}
			for _, lens[odd] = range []int64{0, 1, 2} {
				typ, err := datatype.Indexed(lens, displs, datatype.Int16)
				require.NoError(t, err)
				m := newModel(typ, 2, native)
				all, err := m.AllVectors(0, int64(len(m.offsets)))
				require.NoError(t, err)
				require.Equal(t, merged(m.offsets, m.Origin), slices.Collect(all))
			}
		}
	}
}

func TestVectorsOfAHugeTypeAreCountedNotListed(t *testing.T) {
	b := segment.Buffer{Type: parse(t, "vector(1099511627776,3,5,int32)"), Count: 2}
	count, err := b.CountVectors(0, 24<<40)
	require.NoError(t, err)
	assert.EqualValues(t, int64(2<<40-1), count, "the two items touch")

	room := make([]segment.Vector, 2)
	_, bytes, err := b.Vectors(room, 12<<40-2, 1<<40)
	require.NoError(t, err)
	assert.Equal(t, []segment.Vector{{20<<40 - 10, 14}, {20<<40 + 12, 12}}, room)
	assert.EqualValues(t, 26, bytes)

	_, err = b.CountVectors(1, 24<<40)
	assert.ErrorIs(t, err, datatype.ErrInvalid)
}
