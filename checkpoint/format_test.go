package checkpoint

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/format/checksums"
	"github.com/dtio/dtio/internal/testkit/shared"
)

// A sampler has every feature of format version 1. The files in testdata hold
// the one that newSampler returns, and neither may ever change.
type sampler struct {
	Model     string
	Step      int
	Time      float64
	Grid      []float32
	Particles []particle
	Wave      complex128
	Codes     []uint8
	Nothing   []int32
}

func newSampler() *sampler {
	return &sampler{"sampler", 200, 0.25, []float32{1, 2, 3, -4, float32(math.Inf(1)), 9.96921e36}, particles(1, 3), 1 - 2i, []uint8{0, 255, 7}, nil}
}

func (s *sampler) items() []Item {
	return []Item{
		Attr("model", &s.Model), Attr("step", &s.Step), Attr("time", &s.Time),
		Slice("grid", &s.Grid, WithShape(2, 3), WithDims("y", "x"), WithAttr("units", "K")),
		Slice("particles", &s.Particles, WithRows()),
		Scalar("wave", &s.Wave), Slice("codes", &s.Codes), Slice("nothing", &s.Nothing, WithShape(2, 0)),
	}
}

func version1(suffix string) string {
	return filepath.Join(shared.Root(), "testdata", "checkpoint-v1.nc"+suffix)
}

func TestVersion1OpensForGood(t *testing.T) {
	for _, path := range []string{version1(""), version1(".zst")} {
		report, err := Verify(t.Context(), path)
		require.NoError(t, err)
		assert.Equal(t, &Report{Version: 1, Variables: 10, Bytes: int64(len(readFile(t, version1("")))), Compressed: path != version1("")}, report)
		got := &sampler{}
		require.NoError(t, Load(t.Context(), path, got.items()))
		assert.Equal(t, newSampler(), got)
		assert.Equal(t, "[grid float32[2 3] particles.Alive bool[3] particles.Position float64[3 3] particles.ID int64[3] "+
			"particles.spin.Phase complex64[3] particles.spin.Axes int8[3 2 2] particles.Bonds.To uint16[3 2] "+
			"wave complex128 codes uint8[3] nothing int32[2 0]]", listing(t, path))
	}
}

func TestEveryHostWritesTheSameBytes(t *testing.T) {
	path := tempPath(t)
	require.NoError(t, Save(t.Context(), path, newSampler().items(), withChunk(32)))
	assert.Equal(t, readFile(t, version1("")), readFile(t, path))
}

func TestVariablesKeepTheirDimensionsAndAttributes(t *testing.T) {
	f, err := Open(t.Context(), version1(""))
	require.NoError(t, err)
	defer f.Close()
	variables := f.Variables()
	assert.Equal(t, []string{"y", "x"}, variables[0].Dims)
	assert.Equal(t, map[string]any{"units": "K"}, variables[0].Attrs)
	assert.Equal(t, []string{"particles_dim0", "particles.Position_dim1"}, variables[2].Dims)
	assert.Empty(t, variables[1].Attrs)
}

func TestANewerVersionIsRefusedByName(t *testing.T) {
	path, b := tempPath(t), readFile(t, version1(""))
	binary.BigEndian.PutUint32(b[bytes.Index(b, []byte(checksums.AttrVersion))+16+4+8:], 2)
	require.NoError(t, os.WriteFile(path, b, 0o666))
	_, err := Open(t.Context(), path)
	assert.ErrorIs(t, err, ErrVersion)
	assert.ErrorContains(t, err, "format version 2, and this dtio reads version 1")
}

func TestChunksGrowWithTheFile(t *testing.T) {
	for size, want := range map[int64]int64{0: usualChunk, 4 << 30: usualChunk, 1 << 40: 1 << 20, 100 << 40: checksums.LargestChunk} {
		b := &headerBuilder{header: cdf.Header{Dims: []cdf.Dim{{Name: "n", Len: size}}, Vars: []cdf.Var{{Name: "v", Type: cdf.Byte, Dims: []int{0}}}}}
		l, err := b.finish(usualChunk)
		require.NoError(t, err)
		assert.Equal(t, want, l.Chunk)
		assert.Equal(t, size/want+2, l.Sums)
	}
}
