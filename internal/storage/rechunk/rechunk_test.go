package rechunk

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
)

const padding = 0xFFFFFFFF

// A trial is a job on an array whose elements are their own positions in C order.
type trial struct {
	Job
	mu      sync.Mutex
	decodes map[string]int // by input chunk
	written map[string]int // by output chunk
	largest int
}

// indices calls visit for each index of a box in C order.
func indices(b Box, visit func(i int, index []int64)) {
	index := make([]int64, len(b.Shape))
	for i := range b.Elements() {
		rest := i
		for dim, n := range slices.Backward(b.Shape) {
			index[dim], rest = b.Start[dim]+rest%n, rest/n
		}
		visit(int(i), index)
	}
}

func (t *trial) valueAt(index []int64) uint32 {
	var position int64
	for dim, i := range index {
		if i >= t.Shape[dim] {
			return padding
		}
		position = position*t.Shape[dim] + i
	}
	return uint32(position)
}

func newTrial(shape []int64, from grid.Grid, to []int64) *trial {
	t := &trial{decodes: map[string]int{}, written: map[string]int{}}
	t.Job = Job{Shape: shape, Size: 4, From: from, To: to, Padding: []byte{255, 255, 255, 255}, Read: t.read, Write: t.write}
	return t
}

func (t *trial) read(_ context.Context, box Box, dst []byte) error {
	t.largest = max(t.largest, len(dst))
	indices(box, func(i int, index []int64) { binary.LittleEndian.PutUint32(dst[4*i:], t.valueAt(index)) })
	cells := Box{make([]int64, len(t.From)), make([]int64, len(t.From))}
	for dim, cuts := range t.From {
		cells.Start[dim] = cuts.Chunk(box.Start[dim])
		cells.Shape[dim] = cuts.Chunk(box.Start[dim]+box.Shape[dim]-1) - cells.Start[dim] + 1
	}
	indices(cells, func(_ int, cell []int64) { t.decodes[fmt.Sprint(cell)]++ })
	return nil
}

func (t *trial) write(cell []int64, chunk []byte, _ *[]byte) (err error) {
	box := Box{make([]int64, len(cell)), t.To}
	for dim, n := range cell {
		box.Start[dim] = n * t.To[dim]
	}
	indices(box, func(i int, index []int64) {
		if got := binary.LittleEndian.Uint32(chunk[4*i:]); got != t.valueAt(index) {
			err = fmt.Errorf("element %v is %d", index, got)
		}
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.written[fmt.Sprint(cell)]++
	return err
}

// run checks that every chunk is written once, and returns the most decodes of one.
func (t *trial) run(test *testing.T, r *Rechunker) (mostDecodes int) {
	about := fmt.Sprintf("shape %v from %v to %v in %d and %d bytes", t.Shape, t.From, t.To, r.Memory, r.SpoolLimit)
	require.NoError(test, r.Run(test.Context(), t.Job), about)
	chunks := 1
	for dim, n := range t.Shape {
		chunks *= int((n + t.To[dim] - 1) / t.To[dim])
	}
	require.Len(test, t.written, chunks, about)
	for _, times := range t.written {
		require.Equal(test, 1, times, about)
	}
	require.LessOrEqual(test, int64(t.largest), r.Memory/2, about)
	for _, times := range t.decodes {
		mostDecodes = max(mostDecodes, times)
	}
	return mostDecodes
}

func randomTrial(random *rand.Rand) *trial {
	rank := random.IntN(4)
	shape, to, from := make([]int64, rank), make([]int64, rank), make(grid.Grid, rank)
	for dim := range rank {
		shape[dim] = 1 + random.Int64N(20)
		to[dim], from[dim].Len = 1+random.Int64N(shape[dim]+2), 1+random.Int64N(shape[dim]+2)
		if random.IntN(3) == 0 {
			edges := []int64{0}
			for at := int64(0); at < shape[dim]; {
				at = min(at+1+random.Int64N(from[dim].Len), shape[dim])
				edges = append(edges, at)
			}
			from[dim] = grid.Cuts{Edges: edges}
		}
	}
	return newTrial(shape, from, to)
}

func TestAnyChunksToAnyChunksDecodeEachOnce(t *testing.T) {
	random, spooled := rand.New(rand.NewPCG(1, 2)), 0
	for range 400 {
		trial := randomTrial(random)
		largest := 4 * int64(max(volume(trial.To), volume(longest(trial.From, trial.Shape))))
		r := &Rechunker{Memory: (3 + random.Int64N(8)) * largest, SpoolLimit: 1 << 30}
		require.Equal(t, 1, trial.run(t, r))
		if r.spool.Spooled != nil {
			spooled++
		}
		require.NoError(t, r.Close())
	}
	require.Greater(t, spooled, 40)
}

func TestTightLimitsCostOnlyDecodes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		trial := randomTrial(random)
		r := &Rechunker{Memory: 12*int64(volume(trial.To)) + random.Int64N(200), SpoolLimit: random.Int64N(1 + 4*int64(volume(trial.Shape)))}
		trial.run(t, r)
		if r.spool.Spooled != nil {
			info, err := r.spool.File().Stat()
			require.NoError(t, err)
			require.LessOrEqual(t, info.Size(), r.SpoolLimit)
		}
		require.NoError(t, r.Close())
	}
}

func TestMapsToSeriesInHalfTheFileDecodeTwice(t *testing.T) {
	trial := newTrial([]int64{60, 32, 32}, grid.Regular(1, 32, 32), []int64{60, 4, 4})
	r := &Rechunker{Memory: 32 << 10, SpoolLimit: 60 * 32 * 32 * 4 / 2}
	defer r.Close()
	decodes, err := r.Check(trial.Job)
	require.NoError(t, err)
	require.InDelta(t, 2, decodes, 0.01)
	require.Equal(t, 2, trial.run(t, r))
}

func TestPiecesLargerThanOneMove(t *testing.T) {
	trial := newTrial([]int64{1100, 1100}, grid.Regular(380, 1100), []int64{1100, 380})
	r := &Rechunker{Memory: 3 * 4 * 1100 * 380, SpoolLimit: 1 << 30}
	defer r.Close()
	var last float64
	trial.Progress = func(fraction float64) { last = fraction }
	require.Equal(t, 1, trial.run(t, r))
	require.InDelta(t, 1, last, 1e-9)
}

func TestChunkBeyondTheBudgetIsRefusedWithAHint(t *testing.T) {
	trial := newTrial([]int64{1 << 20, 1 << 20}, nil, []int64{1 << 20, 1 << 10})
	err := (&Rechunker{Memory: 128 << 20}).Run(t.Context(), trial.Job)
	var hint *errkind.Hint
	require.ErrorAs(t, err, &hint)
	require.EqualValues(t, "memory", hint.Setting)
	require.Zero(t, trial.largest)
}

func TestFailureOfEitherSideIsTheError(t *testing.T) {
	broken := errors.New("broken")
	for _, side := range []string{"read", "write"} {
		trial := newTrial([]int64{64, 64}, nil, []int64{1, 64})
		if side == "read" {
			trial.Read = func(ctx context.Context, box Box, dst []byte) error {
				if box.Start[0] > 20 {
					return broken
				}
				return trial.read(ctx, box, dst)
			}
		} else {
			trial.Write = func([]int64, []byte, *[]byte) error { return broken }
		}
		require.ErrorIs(t, (&Rechunker{Memory: 4096}).Run(t.Context(), trial.Job), broken, side)
	}
}
