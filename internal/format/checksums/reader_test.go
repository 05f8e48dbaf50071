package checksums

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/format/cdf"
)

func sample(t *testing.T) ([]byte, *cdf.Header) {
	b, err := os.ReadFile("../../../testdata/checkpoint-v1.nc")
	require.NoError(t, err)
	h, err := cdf.Parse(bytes.NewReader(b), int64(len(b)))
	require.NoError(t, err)
	return b, h
}

func TestAnyRangeReadsAsInTheFile(t *testing.T) {
	b, h := sample(t)
	r, err := Open(bytes.NewReader(b), int64(len(b)), h)
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		off, p := h.Size+random.Int64N(r.Size()-h.Size), make([]byte, 1+random.IntN(100))
		n, err := r.ReadAt(p, off)
		require.Equal(t, b[off:min(int(off)+len(p), len(b))], p[:n])
		if n < len(p) {
			require.ErrorIs(t, err, io.EOF)
		} else {
			require.NoError(t, err)
		}
	}
}

func TestCopiesByOtherProgramsClaimNothing(t *testing.T) {
	_, h := sample(t)
	assert.True(t, Claimed(h))
	h.Version = cdf.CDF2
	assert.False(t, Claimed(h))
	h.Version, h.Vars = cdf.CDF5, h.Vars[:1]
	assert.True(t, Claimed(h), "a count of variables may be damaged")
	h.Dims = slices.DeleteFunc(h.Dims, func(d cdf.Dim) bool { return d.Name == DimTable })
	assert.False(t, Claimed(h))
}
