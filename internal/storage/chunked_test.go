package storage_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

var int32s = storage.Member{Unit: datatype.Int32, Units: 1}

// randomIndices chooses one or two runs, with any step and in either direction.
func randomIndices(r *rand.Rand, length int64) grid.Indices {
	if r.IntN(3) == 0 {
		return grid.All(length)
	}
	var runs []grid.Run
	cut := []int64{0, r.Int64N(length), length}
	for _, i := range r.Perm(2)[:1+r.IntN(2)] {
		lo, hi := cut[i], cut[i+1]
		if lo == hi {
			continue
		}
		run := grid.Run{Start: lo + r.Int64N(hi-lo)/2, Step: 1 + r.Int64N(3)}
		run.N = (hi-1-run.Start)/run.Step + 1
		if r.IntN(3) == 0 {
			run.Start, run.Step = run.Last(), -run.Step
		}
		if run.N == 1 {
			run.Step = 1
		}
		runs = append(runs, run)
	}
	if runs == nil {
		return grid.All(length)
	}
	return grid.Of(runs...)
}

func randomChunked(r *rand.Rand, maxLen int64) (*formattest.Counted, grid.Region) {
	rank := r.IntN(5)
	shape, chunk, region := make([]int64, rank), make([]int64, rank), make(grid.Region, rank)
	for dim := range shape {
		shape[dim] = 1 + r.Int64N(maxLen)
		chunk[dim], region[dim] = 1+r.Int64N(shape[dim]+1), randomIndices(r, shape[dim])
	}
	c := formattest.NewCounted(shape, chunk)
	c.Array.Clipped = r.IntN(2) == 0
	if r.IntN(2) == 0 {
		c.Array.Order = r.Perm(rank)
	}
	if rank > 0 && shape[0] > 2 && r.IntN(4) == 0 {
		c.Array.Grid[0] = grid.Cuts{Edges: []int64{0, 1 + r.Int64N(shape[0]-1), shape[0]}}
	}
	return c, region
}

// positions returns what a counted array holds in a region, by plain loops.
func positions(c *formattest.Counted, region grid.Region) []int32 {
	var values []int32
	strides, cell := grid.DenseStrides(c.Array.Shape, 1), make([]int64, len(region))
	for element := range region.Len() {
		position := int64(0)
		for dim, x := range slices.Backward(region) {
			index := x.At(element % x.N)
			position, cell[dim] = position+index*strides[dim], c.Array.Grid[dim].Chunk(index)
			element /= x.N
		}
		if c.Absent != nil && c.Absent(cell) {
			position = -1
		}
		values = append(values, int32(position))
	}
	return values
}

func readAll(t *testing.T, a storage.Array, region grid.Region, res *storage.Resources) []int32 {
	values := make([]int32, region.Len())
	require.NoError(t, storage.NewPlan(a, region, int32s, res).ReadAll(t.Context(), rawbytes.Of(values), nil))
	return values
}

// stridedTwin returns the same values as c, side by side in a source.
func stridedTwin(c *formattest.Counted) *storage.Strided {
	data := rawbytes.Of(positions(c, grid.Whole(c.Array.Shape...)))
	source := storage.NewSource(bytes.NewReader(data), int64(len(data)))
	return &storage.Strided{Source: source, Shape: c.Array.Shape, Strides: grid.DenseStrides(c.Array.Shape, 4)}
}

func TestChunkedEqualsStridedAndDecodesOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 600 {
		c, region := randomChunked(r, 9)
		if round%3 == 0 && len(region) > 0 {
			c.Absent = func(cell []int64) bool { return (cell[0]+cell[len(cell)-1])%3 == 1 }
		}
		want := positions(c, region)
		require.Equal(t, want, readAll(t, c.Array, region, new(storage.Resources)), "round %d", round)
		require.Equal(t, want, readAll(t, stridedTwin(c), region, new(storage.Resources)), "round %d", round)
		_, most := c.Decodes()
		require.LessOrEqual(t, most, 1, "round %d", round)
	}
}

// The engine moves these through datatypes, and smaller ones as boxes.
func TestLargeChunksEqualPlainLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for round := 0; round < 40; {
		c, region := randomChunked(r, 120)
		if n := grid.Whole(c.Array.ChunkShape()...).Len(); n < 100_000 || n > 400_000 || region.Len() > 400_000 || len(region) > 3 {
			continue
		}
		require.True(t, slices.Equal(positions(c, region), readAll(t, c.Array, region, new(storage.Resources))), "round %d", round)
		round++
	}
}

func TestOnlyTheChunksThatARegionMeetsAreDecoded(t *testing.T) {
	c := formattest.NewCounted([]int64{1000, 1000, 1000}, []int64{10, 10, 10})
	one := grid.Of(grid.Range(555, 1))
	readAll(t, c.Array, grid.Region{grid.Of(grid.Run{Start: 0, Step: 20, N: 50}), one, one}, new(storage.Resources))
	chunks, most := c.Decodes()
	assert.Equal(t, [2]int{50, 1}, [2]int{chunks, most})
}

func TestSmallReadsThatReturnToAChunkFindItDecoded(t *testing.T) {
	c, res := formattest.NewCounted([]int64{100, 100}, []int64{100, 100}), new(storage.Resources)
	for row := range int64(100) {
		region := grid.Region{grid.Of(grid.Range(row, 1)), grid.All(100)}
		require.Equal(t, positions(c, region), readAll(t, c.Array, region, res))
	}
	_, most := c.Decodes()
	assert.Equal(t, 2, most)
}

func TestAChunkTooLargeIsRefusedBeforeItIsDecoded(t *testing.T) {
	c := formattest.NewCounted([]int64{1 << 15, 1 << 15}, []int64{1 << 15, 1 << 15})
	corner := grid.Of(grid.Range(0, 1))
	err := storage.NewPlan(c.Array, grid.Region{corner, corner}, int32s, new(storage.Resources)).ReadAll(t.Context(), make([]byte, 4), nil)
	assert.ErrorIs(t, err, errkind.ErrUnsupported)
	chunks, _ := c.Decodes()
	assert.Zero(t, chunks)
}

func TestTilesOfOneArrayShareItsDecodedChunks(t *testing.T) {
	const rows, columns = 40, 1000
	c := formattest.NewCounted([]int64{rows, columns}, []int64{rows, columns})
	m := &storage.Mosaic{Size: 4, Costs: c.Array.Layout()}
	for row := range int64(rows / 2) {
		source := storage.Picked(c.Array, []grid.Stripe{grid.Span(2*row, 1), grid.Span(0, columns)})
		m.Tiles = append(m.Tiles, storage.Tile{Place: []grid.Stripe{grid.Span(row, 1), grid.Span(0, columns)}, Array: source})
	}
	res, got, region := new(storage.Resources), make([]int32, rows/2*columns), grid.Whole(rows/2, columns)
	res.LimitMemory(1) // so that the tiles come in turn
	target := storage.Dense(storage.Member{Unit: datatype.Int32, Units: 1}, &storage.Block{Data: rawbytes.Of(got)}, region)
	require.NoError(t, m.Read(t.Context(), storage.Request{Region: region, Targets: []storage.Target{target}, Resources: res, Once: true}))
	assert.Equal(t, positions(c, grid.Region{grid.Of(grid.Run{Step: 2, N: rows / 2}), region[1]}), got)
	_, most := c.Decodes()
	assert.Equal(t, 2, most, "a large chunk is kept once it is wanted again")
}
