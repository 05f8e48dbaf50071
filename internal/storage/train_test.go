package storage_test

import (
	"bytes"
	"context"
	"fmt"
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

// plainChunks lie in a file as they are. The key is the printed cell.
type plainChunks map[string]storage.Ref

func (p plainChunks) Locate(_ context.Context, refs []storage.Ref) error {
	for i := range refs {
		refs[i] = p[fmt.Sprint(refs[i].Cell)]
	}
	return nil
}

func (plainChunks) Decode(context.Context, *storage.Ref, []byte, *storage.Chunk) error {
	return errkind.ErrUnsupported
}

// storePlain returns the values of c as plain big-endian chunks. Each follows the
// one before it in the file, but for as many bytes as gap returns.
func storePlain(t *testing.T, c *formattest.Counted, gap func() int) (*storage.Chunked, []byte) {
	stored, chunks, counts := *c.Array, plainChunks{}, make([]int64, len(c.Array.Shape))
	for dim, length := range stored.Shape {
		counts[dim] = stored.Grid[dim].Chunk(length-1) + 1
	}
	var file []byte
	for n := range grid.Whole(counts...).Len() {
		cell, shape := make([]int64, len(counts)), make([]int64, len(counts))
		for dim, count := range slices.Backward(counts) {
			cell[dim], n = n%count, n/count
			start, length := stored.Grid[dim].Extent(cell[dim])
			if stored.Clipped {
				length = min(length, stored.Shape[dim]-start)
			}
			shape[dim] = length
		}
		size := 4 * grid.Whole(shape...).Len()
		file = append(file, make([]byte, gap())...)
		ref := storage.Ref{Cell: cell, Offset: int64(len(file)), Length: size, Plain: true, Absent: c.Absent != nil && c.Absent(cell)}
		chunk := storage.Chunk{Block: storage.Block{Data: storage.Sized(nil, size)}, Shape: shape, Hi: size}
		require.NoError(t, c.Decode(t.Context(), &ref, nil, &chunk))
		for _, value := range rawbytes.As[int32](chunk.Data) {
			file = append(file, byte(value>>24), byte(value>>16), byte(value>>8), byte(value))
		}
		chunks[fmt.Sprint(cell)] = ref
	}
	stored.Chunks, stored.File = chunks, bytes.NewReader(file)
	return &stored, file
}

var bigInt32s = storage.Member{Unit: datatype.Int32, Units: 1, Rep: datatype.External32}

func TestPlainChunksGiveTheSameValuesHoweverTheyLie(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	rounds := 1500
	if testing.Short() {
		rounds = 200
	}
	for round := range rounds {
		c, region := randomChunked(r, 13)
		for dim := range region {
			if c.Array.Grid[dim].Edges == nil && r.IntN(2) == 0 {
				c.Array.Grid[dim].Len = 2 + r.Int64N(3) // short, so that many chunks follow each other
			}
		}
		if round%3 == 0 && len(region) > 0 {
			c.Absent = func(cell []int64) bool { return (cell[0]+cell[len(cell)-1])%5 == 3 }
		}
		stored, _ := storePlain(t, c, func() int { return max(r.IntN(20)-16, 0) })
		got := make([]int32, region.Len())
		require.NoError(t, storage.NewPlan(stored, region, bigInt32s, new(storage.Resources)).ReadAll(t.Context(), rawbytes.Of(got), nil))
		require.Equal(t, positions(c, region), got, "round %d", round)
	}
}

func TestATrainThatIsCutShortNamesItsLastChunk(t *testing.T) {
	stored, file := storePlain(t, formattest.NewCounted([]int64{4, 40}, []int64{4, 8}), func() int { return 0 })
	stored.File = bytes.NewReader(file[:len(file)-1])
	err := storage.NewPlan(stored, grid.Whole(4, 40), bigInt32s, new(storage.Resources)).ReadAll(t.Context(), make([]byte, len(file)), nil)
	assert.ErrorIs(t, err, errkind.ErrTruncated)
	assert.ErrorContains(t, err, "the chunk at [0 32]")
}
