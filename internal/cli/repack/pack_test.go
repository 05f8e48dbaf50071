package repack

import (
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cli/output"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func BenchmarkPack(b *testing.B) {
	const values = 8 << 20
	path := filepath.Join(b.TempDir(), "in")
	require.NoError(b, os.WriteFile(path, shared.Pattern(8*values), 0o666))
	random, places := rand.New(rand.NewPCG(1, 2)), make([]int64, 100_000)
	for i := range places {
		places[i] = random.Int64N(values)
	}
	shuffle, err := datatype.IndexedBlock(1, places, datatype.Float64)
	require.NoError(b, err)
	transpose, err := datatype.Parse("contiguous(8192,resized(vector(1024,1,8192,float64),0,8))")
	require.NoError(b, err)
	for name, t := range map[string]*datatype.Type{"shuffle": shuffle, "transpose": transpose} {
		b.Run(name, func(b *testing.B) {
			job := Job{Type: t, Count: 1, Progress: func(float64) {}}
			b.SetBytes(t.Size())
			for b.Loop() {
				require.NoError(b, job.Pack(b.Context(), path, output.Target{Name: "-", Stdout: io.Discard}))
			}
		})
	}
}
