package checkpoint

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/format/checksums"
)

// A cut deals a 2-D array out to ranks, in the slow and obvious way.
type cut struct {
	ranks  int
	owner  func(y, x int64) int
	option func(rank int) ItemOption
}

func randomEdges(r *rand.Rand, length int64, pieces int) []int64 {
	edges := []int64{0, length}
	for range pieces - 1 {
		edges = append(edges, r.Int64N(length+1))
	}
	slices.Sort(edges)
	return edges
}

func pieceOf(edges []int64, index int64) int {
	return slices.IndexFunc(edges, func(edge int64) bool { return edge > index }) - 1
}

func randomCut(r *rand.Rand, height, width int64) cut {
	py, px := 1+r.IntN(3), 1+r.IntN(3)
	ys, xs := randomEdges(r, height, py), randomEdges(r, width, px)
	switch r.IntN(3) {
	case 0:
		return cut{py, func(y, _ int64) int { return pieceOf(ys, y) }, func(int) ItemOption { return WithRows() }}
	case 1:
		return cut{py * px, func(y, x int64) int { return pieceOf(ys, y)*px + pieceOf(xs, x) }, func(rank int) ItemOption {
			i, j := rank/px, rank%px
			return WithBox([]int64{ys[i], xs[j]}, []int64{ys[i+1] - ys[i], xs[j+1] - xs[j]})
		}}
	}
	block, run := ceilDiv(height, int64(py)), 1+r.Int64N(4)
	return cut{py * px, func(y, x int64) int { return int(y/block)*px + int(x/run)%px }, func(int) ItemOption {
		return WithDarray([]datatype.Distribution{datatype.DistBlock, datatype.DistCyclic},
			[]int64{datatype.DefaultBlock, run}, []int64{int64(py), int64(px)})
	}}
}

func partOf[T any](c cut, rank int, all []T, width int64) []T {
	own := []T{}
	for i, value := range all {
		if c.owner(int64(i)/width, int64(i)%width) == rank {
			own = append(own, value)
		}
	}
	return own
}

// checkCuts saves on one cut, and loads on another.
func checkCuts[T any](t *testing.T, r *rand.Rand, all []T, height, width, chunk int64) {
	serial, parallel := tempPath(t), tempPath(t)
	shape, step := WithShape(height, width), 7
	require.NoError(t, Save(t.Context(), serial, []Item{Slice("v", &all, shape), Scalar("step", &step)}, withChunk(chunk)))

	saved, background := randomCut(r, height, width), r.IntN(2) == 0
	require.NoError(t, comm.Run(t.Context(), saved.ranks, func(ctx context.Context, c comm.Comm) error {
		own := partOf(saved, c.Rank(), all, width)
		items := []Item{Slice("v", &own, shape, saved.option(c.Rank())), Scalar("step", &step)}
		if !background {
			return Save(ctx, parallel, items, WithComm(c), withChunk(chunk))
		}
		pending, err := Start(ctx, parallel, items, WithComm(c), withChunk(chunk))
		if err != nil {
			return err
		}
		return pending.Wait()
	}))
	require.True(t, slices.Equal(readFile(t, serial), readFile(t, parallel)), "the bytes depend on the ranks")

	loaded := randomCut(r, height, width)
	require.NoError(t, comm.Run(t.Context(), loaded.ranks, func(ctx context.Context, c comm.Comm) error {
		want := partOf(loaded, c.Rank(), all, width)
		got := make([]T, len(want))
		err := Load(ctx, parallel, []Item{Slice("v", &got, shape, loaded.option(c.Rank()))}, WithComm(c))
		assert.True(t, assert.ObjectsAreEqual(want, got), "rank %d", c.Rank())
		return err
	}))
}

func TestAnyCutGivesTheSameFileAndLoadsOnAnyOther(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			height, width, chunk := 1+r.Int64N(12), 1+r.Int64N(12), int64(checksums.SmallestChunk)<<r.IntN(4)
			if seed%10 == 0 {
				height, width, chunk = 30+r.Int64N(9), 9000+r.Int64N(99), usualChunk
			}
			if seed%2 == 0 {
				checkCuts(t, r, ramp(0, int(height*width)), height, width, chunk)
			} else {
				checkCuts(t, r, particles(0, int(height*width)), height, width, chunk)
			}
		})
	}
}

func TestRanksThatDisagreeAllFail(t *testing.T) {
	inBox := func(start, count int) []Item {
		u := ramp(start, count)
		return []Item{Slice("u", &u, WithShape(9), WithBox([]int64{int64(start)}, []int64{int64(count)}))}
	}
	u := ramp(0, 3)
	for want, items := range map[string]func(rank int) []Item{
		"ranks 1 and 2 overlap, from index [5] on": func(rank int) []Item { return inBox([]int{0, 3, 5}[rank], 3) },
		"no rank holds 1 of the 9 elements":        func(rank int) []Item { return inBox(3*rank, []int{3, 2, 3}[rank]) },
		"the ranks hold 9 rows":                    func(int) []Item { return []Item{Slice("u", &u, WithShape(8), WithRows())} },
		"overlap with different values":            func(rank int) []Item { return []Item{Scalar("rank", &rank)} },
		"different attribute values":               func(rank int) []Item { return []Item{Attr("rank", &rank)} },
		`rank 2 has 2 items for "run.nc"`:          func(rank int) []Item { return []Item{Slice("u", &u), Slice("v", &u)}[:1+rank/2] },
		"rank 1 has [u1: float64]":                 func(rank int) []Item { return []Item{Slice(fmt.Sprint("u", rank), &u)} },
		"does not hold 3 ranks": func(int) []Item {
			return []Item{Slice("u", &u, WithShape(6), WithDarray([]datatype.Distribution{datatype.DistBlock}, []int64{0}, []int64{2}))}
		},
	} {
		path := tempPath(t)
		for _, err := range onRanks(3, func(ctx context.Context, c comm.Comm) error { return Save(ctx, path, items(c.Rank()), WithComm(c)) }) {
			assert.ErrorContains(t, err, want)
			assert.ErrorIs(t, err, ErrInvalid)
		}
		assert.NoFileExists(t, path)
	}
}
