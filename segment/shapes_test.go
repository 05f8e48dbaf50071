package segment_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/segment"
)

// The layouts in this file are those that have kernels of their own, and that
// random types seldom hit.

var words = []struct {
	name string
	size int
}{{"uint8", 1}, {"int16", 2}, {"float32", 4}, {"float64", 8}}

// smallItem returns a few fields in any order, with gaps, and their extent.
func smallItem(r *rand.Rand) (text string, extent int) {
	var fields [][3]string
	for range 1 + r.IntN(4) {
		w, n := words[r.IntN(len(words))], 1+r.IntN(1+r.IntN(4))
		fields = append(fields, [3]string{fmt.Sprint(n), fmt.Sprint(extent), w.name})
		extent += n*w.size + r.IntN(2)*r.IntN(1<<r.IntN(7))
	}
	if r.IntN(3) == 0 {
		slices.Reverse(fields)
	}
	var lists [3][]string
	for _, f := range fields {
		for i := range lists {
			lists[i] = append(lists[i], f[i])
		}
	}
	return fmt.Sprintf("resized(struct(%s,%s,%s),0,%d)", listed(lists[0]), listed(lists[1]), listed(lists[2]), extent), extent
}

// halo returns one of the faces or lists of a field, which spans under 8 KiB.
func halo(r *rand.Rand) string {
	w := words[r.IntN(len(words))].name
	switch r.IntN(3) {
	case 0:
		return fmt.Sprintf("contiguous(%d,subarray([6,40],[%d,%d],[1,2],c,%s))", 1+r.IntN(4), 1+r.IntN(5), 1+r.IntN(38), w)
	case 1:
		return fmt.Sprintf("contiguous(%d,%s)", 1+r.IntN(100), w)
	}
	displs := r.Perm(300)[:1+r.IntN(20)]
	for i := range displs {
		displs[i] *= 3
	}
	return fmt.Sprintf("indexed_block(%d,%s,%s)", 1+r.IntN(3), listed(displs), w)
}

// checkBothWays packs and unpacks one item, whole and in pieces, beside the model.
func checkBothWays(t *testing.T, r *rand.Rand, text string) {
	want, rep := newModel(parse(t, text), 1, anyRep(r)), anyRep(r)
	empty := slices.Clone(want.Data)
	stream := want.randomStream(r, rep)
	want.unpack(stream, rep)
	for _, at := range [][]int{{0, len(stream)}, cuts(r, len(stream))} {
		unpacked, packed := want.Buffer, make([]byte, len(stream))
		unpacked.Data = slices.Clone(empty)
		for i := len(at) - 1; i > 0; i-- {
			_, err := segment.Pack(packed[at[i-1]:at[i]], want.Buffer, int64(at[i-1]), rep)
			require.NoError(t, err, text)
			_, err = segment.Unpack(unpacked, stream[at[i-1]:at[i]], int64(at[i-1]), rep)
			require.NoError(t, err, text)
		}
		require.True(t, bytes.Equal(stream, packed), "packing %s from %v to %v, cut at %v", text, want.Rep, rep, at)
		require.True(t, bytes.Equal(want.Data, unpacked.Data), "unpacking %s to %v from %v, cut at %v", text, want.Rep, rep, at)
	}
}

func TestRowsOfSmallItemsMatchTheModel(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 1))
	for range randomRounds() / 4 {
		item, extent := smallItem(r)
		n := 10 + r.IntN(150)
		pitch := (n*extent + r.IntN(100)) * (1 - 2*r.IntN(2))
		checkBothWays(t, r, fmt.Sprintf("hvector(%d,%d,%d,%s)", 1+r.IntN(4), n, pitch, item))
	}
}

func TestHalosOfSeveralFieldsMatchTheModel(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 2))
	for range randomRounds() / 4 {
		fields := fmt.Sprintf("struct([1,1,1],[8192,-8192,0],[%s,%s,%s])", halo(r), halo(r), halo(r))
		checkBothWays(t, r, fmt.Sprintf("hvector(%d,1,24576,%s)", 1+r.IntN(1+r.IntN(25)), fields))
	}
}

// Once its plan is known, a small item takes a path that checks the bounds itself.
func TestASmallItemOneByteOutsideItsDataIsRefused(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 50 {
		text := fmt.Sprintf("struct([1,1],[8192,-8192],[%s,%s])", halo(r), halo(r))
		m := newModel(parse(t, text), 1, native)
		stream := make([]byte, len(m.offsets))
		_, err := segment.Pack(stream, m.Buffer, 0, native)
		require.NoError(t, err, text)
		for _, shift := range []int64{-1, 1} {
			moved := m.Buffer
			moved.Origin += shift
			_, err = segment.Pack(stream, moved, 0, native)
			require.ErrorIs(t, err, segment.ErrShortBuffer, "%s moved by %d", text, shift)
		}
	}
}

// Lists compile in batches, so these have long stretches of blocks that are
// empty, adjacent, evenly spaced or none of those.
func TestListsOfLongStretchesMatchTheModel(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 3))
	for round := range randomRounds() / 10 {
		var lens, displs []int64
		at := int64(r.IntN(5))
		for range 1 + r.IntN(4) {
			kind := r.IntN(4)
			for range []int{1, 2, 255, 256, 257, 600}[r.IntN(6)] {
				length, gap := []int64{0, 1, 2, r.Int64N(3)}[kind], []int64{0, 0, 1, r.Int64N(2)}[kind]
				lens, displs, at = append(lens, length), append(displs, at), at+length+gap
			}
		}
		if round == 0 { // long enough for the two lists to be copied side by side
			for range 70_000 {
				lens, displs, at = append(lens, 1+at%2), append(displs, at), at+3
			}
		}
		lens, displs = append(lens, 2), append(displs, at)
		checkBothWays(t, r, fmt.Sprintf("indexed(%s,%s,int16)", listed(lens), listed(displs)))
	}
}

func listed[T any](values []T) string { return strings.ReplaceAll(fmt.Sprint(values), " ", ",") }
