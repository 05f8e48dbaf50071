package storage

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
)

// numbered returns the array whose elements are int64s that count from first.
func numbered(first int64, shape ...int64) Array {
	values := make([]int64, grid.Whole(shape...).Len())
	for i := range values {
		values[i] = first + int64(i)
	}
	return &Memory{Block: Block{Data: rawbytes.Of(values)}, Shape: shape, Size: 8}
}

// requireSlicesAgree reads random regions of a, whose elements in C order are want.
func requireSlicesAgree(t *testing.T, rng *rand.Rand, a Array, shape, want []int64) {
	t.Helper()
	for attempt := range 6 {
		region := grid.Whole(shape...)
		for dim, n := range shape {
			start, step := rng.Int64N(n), []int64{1, 1, -1, 2, -3}[rng.IntN(5)]
			run := grid.Run{Start: start, Step: step, N: max((n-1-start)/step, start/-step) + 1}
			if attempt > 0 && run.N > 1 {
				region[dim] = grid.Of(run)
			}
		}
		got, expected := make([]int64, region.Len()), make([]int64, region.Len())
		for i := range expected {
			rest, at := int64(i), int64(0)
			for dim, stride := range slices.Backward(grid.DenseStrides(shape, 1)) {
				at, rest = at+region[dim].At(rest%region[dim].N)*stride, rest/region[dim].N
			}
			expected[i] = want[at]
		}
		target := Dense(Member{Unit: datatype.Int64, Units: 1}, &Block{Data: rawbytes.Of(got)}, region)
		require.NoError(t, a.Read(t.Context(), Request{Region: region, Targets: []Target{target}, Resources: new(Resources)}))
		require.Equal(t, expected, got, "%v", region)
	}
}

func TestMosaicPlacesTilesOverItsFill(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	stripe := func() grid.Stripe {
		if rng.IntN(3) == 0 {
			return grid.Span(0, 16)
		}
		block := 1 + rng.Int64N(3)
		return grid.Stripe{Start: rng.Int64N(4), Stride: block + rng.Int64N(2), Count: 1 + rng.Int64N(3), Block: block}
	}
	for range 200 {
		want := slices.Repeat([]int64{-7}, 16*16)
		m := &Mosaic{Fill: rawbytes.Of([]int64{-7}), Size: 8}
		for i := range rng.Int64N(4) {
			// Each tile is picked from an array of the mosaic's shape, at the same place.
			place := []grid.Stripe{stripe(), stripe()}
			m.Tiles = append(m.Tiles, Tile{place, Picked(numbered(1000*i, 16, 16), place)})
			for row := range place[0].Len() {
				for column := range place[1].Len() {
					at := 16*place[0].At(row) + place[1].At(column)
					want[at] = 1000*i + at
				}
			}
		}
		requireSlicesAgree(t, rng, m, []int64{16, 16}, want)
	}
}

func TestPaddedFillsBeyondEveryEnd(t *testing.T) {
	a := Padded(numbered(1, 2, 2), []int64{2, 2}, rawbytes.Of([]int64{9}))
	requireSlicesAgree(t, rand.New(rand.NewPCG(5, 6)), a, []int64{3, 3}, []int64{1, 2, 9, 3, 4, 9, 9, 9, 9})
}

func TestReshapedKeepsCOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	shapes := [][]int64{{60}, {1, 60}, {6, 10}, {10, 6}, {2, 3, 10}, {6, 1, 5, 2}, {4, 15, 1}, {3, 4, 5}}
	want := make([]int64, 60)
	for i := range want {
		want[i] = int64(i)
	}
	for _, from := range shapes {
		for _, to := range shapes {
			requireSlicesAgree(t, rng, Reshaped(numbered(0, from...), from, to), to, want)
		}
	}
}

func TestOnlyTilesThatLieApartAreReadSideBySide(t *testing.T) {
	atOnce := func(memory int64, corners ...[2]int64) int {
		var reads []tileRead
		for _, at := range corners {
			reads = append(reads, tileRead{Tile: &Tile{Place: []grid.Stripe{grid.Span(at[0], 10), grid.Span(at[1], 10)}}})
		}
		res := new(Resources)
		res.LimitMemory(memory)
		return (&Mosaic{Size: 8}).atOnce(Request{Region: grid.Whole(20, 20), Resources: res}, reads)
	}
	quarters := [][2]int64{{10, 10}, {0, 10}, {10, 0}, {0, 0}}
	require.Equal(t, 4, atOnce(0, quarters...))
	require.Equal(t, 2, atOnce(2*3*800, quarters...))
	require.Equal(t, 1, atOnce(0, [2]int64{0, 0}, [2]int64{0, 10}, [2]int64{9, 9}))
}
