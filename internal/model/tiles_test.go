package model

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

func TestTilesServeAnyRange(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range rounds(200) {
		a, want := randomArray(r, 15)
		l := &a.compiled().stored
		l.slabs.elements = 1 + r.Int64N(100)
		tiles, err := l.makeTiles(t.Context(), a.ds)
		require.NoError(t, err)
		for range 3 {
			first := r.Int64N(a.Len())
			got := make([]int32, 1+r.Int64N(a.Len()-first))
			require.NoError(t, tiles.read(t.Context(), l, rawbytes.Of(got), first, int64(len(got))))
			require.Equal(t, want[first:][:len(got)], got)
		}
		require.NoError(t, a.ds.Close())
	}
}

// tallied counts the bytes that are read from it.
type tallied struct {
	*bytes.Reader
	bytes atomic.Int64
}

func (r *tallied) ReadAt(p []byte, off int64) (int, error) {
	r.bytes.Add(int64(len(p)))
	return r.Reader.ReadAt(p, off)
}

func TestScanInFortranOrderMakesFewPasses(t *testing.T) {
	dims := []Dim{{Len: 128}, {Len: 32}, {Len: 64}}
	data, want := rawbytes.Of(counting(128*32*64)), make([]int32, 128*32*64)
	for i := range want {
		want[i] = int32(i/2048 + i/64%32*128 + i%64*4096)
	}
	passes := func(spoolLimit int64) int64 {
		source := &tallied{Reader: bytes.NewReader(data)}
		a := arrayOf(&Variable{Dims: dims, Strides: FortranStrides(dims, 4), Type: datatype.Int32, Source: NewSource(source, int64(len(data)))})
		defer a.ds.Close()
		a.ds.LimitSpool(spoolLimit)
		a.sharers = slabBytes / (32 << 10)
		var v Values
		for first := int64(0); first < a.Len(); first += 4096 {
			require.NoError(t, a.Read(t.Context(), &v, first, 4096))
			require.True(t, slices.Equal(want[first:][:4096], rawbytes.As[int32](v.Data)))
		}
		return source.bytes.Load() / int64(len(data))
	}
	assert.LessOrEqual(t, passes(0), int64(slabsBeforeTiles+1))
	assert.Greater(t, passes(1000), int64(30), "past the limit")
	absent := filepath.Join(t.TempDir(), "absent")
	t.Setenv("TMPDIR", absent)
	t.Setenv("TMP", absent)
	assert.Greater(t, passes(0), int64(30), "without a temporary folder")
}
