package repack

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/segment"
)

func shuffled(t *testing.T, item string, n, spacing int) Job {
	job := newJob(t, item, 2, 24)
	var lens, places []int64
	for i, place := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		lens, places = append(lens, int64(i%3)), append(places, int64(place*spacing))
	}
	var err error
	job.Type, err = datatype.Indexed(lens, places, job.Type)
	require.NoError(t, err)
	return job
}

func TestScatteredBlocksAgreeWithTheEngine(t *testing.T) {
	reps := []datatype.Rep{datatype.Native, datatype.External32, datatype.LittleEndian}
	for _, item := range []string{"float64", "vector(2,1,2,int16)", "complex64", "record{a: int8, b: float32}"} {
		for i := range 9 {
			job, r := shuffled(t, item, 400, 2), routes[i%4]
			job.LayoutRep, job.StreamRep, job.batch = reps[i/3], reps[i%3], 250
			length, err := job.paddedEnd(job.Count)
			require.NoError(t, err)
			file, want := shared.Pattern(length), make([]byte, job.Count*job.packedSize())
			_, err = segment.Pack(want, job.buffer(file, 0, job.Count), 0, job.StreamRep)
			require.NoError(t, err)
			got, err := r.run(t, job.Pack, file, nil)
			require.NoError(t, err)
			require.Equal(t, shared.Hash(want), shared.Hash(got), "%s from %v to %v", item, job.LayoutRep, job.StreamRep)
			checkUnpack(t, job, r, want, length)
		}
	}
}

func TestScatteredBlocksShareTheirPieces(t *testing.T) {
	job, pieces := shuffled(t, "float64", 30_000, 1000), 0 // over 240 MB an item
	require.NoError(t, job.eachBatch(t.Context(), job.Count, func(b batch) error {
		for _, w := range b.windows {
			pieces += len(w.pieces)
			assert.LessOrEqual(t, w.high-w.low, int64(16<<20))
		}
		return nil
	}))
	assert.Less(t, pieces, 100)
}
