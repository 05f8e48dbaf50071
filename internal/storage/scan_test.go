package storage_test

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

// scanned reads a range of a plan's values in batches, so many times over. It also
// returns the most that temporary files held.
func scanned(t *testing.T, res *storage.Resources, column storage.Column, batch int64, passes int) (values []int32, spooled int64) {
	scan := storage.NewScan(res, []storage.Column{column}, false)
	var block storage.Block
	for range passes {
		values = values[:0]
		for first, end := column.First, column.First+column.N; first < end; first += batch {
			n := min(batch, end-first)
			block.Reset(n, 4, column.Plan.Layout())
			_, err := scan.Read(t.Context(), []storage.Part{{First: first, N: n, Block: &block}}, n)
			require.NoError(t, err)
			values, spooled = append(values, rawbytes.As[int32](block.Data)...), max(spooled, res.Spooled())
		}
	}
	require.NoError(t, scan.Close())
	require.Zero(t, res.Spooled())
	return values, spooled
}

func limited(memory, spool int64) *storage.Resources {
	res := new(storage.Resources)
	res.LimitMemory(memory)
	res.LimitSpool(spool)
	return res
}

func wholeColumn(a storage.Array, region grid.Region, res *storage.Resources) storage.Column {
	return storage.Column{Plan: storage.NewPlan(a, region, int32s, res), N: region.Len(), Label: "v"}
}

// hasOneRunEach reports whether no chunk is met twice on the way along a dimension.
func hasOneRunEach(region grid.Region) bool {
	return !slices.ContainsFunc(region, func(x grid.Indices) bool { return len(x.Runs) > 1 })
}

func TestAScanDecodesEachChunkOnceInAnyBudget(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	staged := 0
	for round := range 500 {
		c, region := randomChunked(r, 14)
		res := limited(64<<r.IntN(12), 0)
		column, passes := wholeColumn(c.Array, region, res), 1
		if round%5 == 0 {
			column.Revisit, passes = true, 2
		}
		if round%4 == 0 {
			column.First = r.Int64N(column.N)
			column.N = 1 + r.Int64N(column.N-column.First)
		}
		got, spooled := scanned(t, res, column, 1+r.Int64N(200), passes)
		require.Equal(t, positions(c, region)[column.First:][:column.N], got, "round %d", round)
		if _, most := c.Decodes(); hasOneRunEach(region) && column.N == region.Len() {
			require.Equal(t, 1, most, "round %d", round)
		}
		if spooled > 0 {
			staged++
		}
	}
	assert.Greater(t, staged, 20)
}

func TestAScanByTurnsDecodesEachChunkOnce(t *testing.T) {
	for _, memory := range []int64{0, 64 << 10} {
		c, res := formattest.NewCounted([]int64{120, 40, 40}, []int64{40, 5, 5}), limited(memory, 0)
		region := grid.Whole(c.Array.Shape...)
		scan := storage.NewScan(res, []storage.Column{wholeColumn(c.Array, region, res)}, false)
		got := make([]int32, region.Len())
		const batch, workers = 1000, 4
		for start := int64(0); start < region.Len(); start += workers * batch {
			errs := make(chan error)
			for first := start; first < start+workers*batch; first += batch {
				go func() {
					block := &storage.Block{Data: rawbytes.Of(got[first:][:batch])}
					_, err := scan.Read(t.Context(), []storage.Part{{First: first, N: batch, Block: block}}, batch)
					errs <- err
				}()
			}
			for range workers {
				require.NoError(t, <-errs)
			}
		}
		require.NoError(t, scan.Close())
		require.True(t, slices.Equal(positions(c, region), got))
		_, most := c.Decodes()
		assert.Equal(t, 1, most)
	}
}

func TestABandBeyondTheSpoolLimitIsCutIntoTheFewestParts(t *testing.T) {
	c, res := formattest.NewCounted([]int64{100, 40, 40}, []int64{100, 4, 4}), limited(64<<10, 400<<10)
	region := grid.Whole(c.Array.Shape...)
	got, spooled := scanned(t, res, wholeColumn(c.Array, region, res), 999, 1)
	assert.True(t, slices.Equal(positions(c, region), got))
	assert.LessOrEqual(t, spooled, int64(400<<10))
	_, most := c.Decodes()
	assert.Equal(t, 2, most)
	require.Len(t, res.Notes(), 1)
	assert.Contains(t, res.Notes()[0], "each is decoded 2 times")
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

func TestAScanInFortranOrderMakesOnePass(t *testing.T) {
	shape := []int64{256, 64, 128}
	stored, want := make([]int32, 256*64*128), make([]int32, 256*64*128)
	for i := range want {
		stored[i], want[i] = int32(i), int32(i/8192+i/128%64*256+i%128*16384)
	}
	passes := func(res *storage.Resources) int64 {
		source := &tallied{Reader: bytes.NewReader(rawbytes.Of(stored))}
		a := &storage.Strided{Source: storage.NewSource(source, source.Size()), Shape: shape, Strides: []int64{4, 4 * 256, 4 * 16384}}
		got, _ := scanned(t, res, wholeColumn(a, grid.Whole(shape...), res), 4096, 1)
		require.True(t, slices.Equal(want, got))
		return source.bytes.Load() / source.Size()
	}
	assert.EqualValues(t, 1, passes(limited(3<<20, 0)))

	absent := filepath.Join(t.TempDir(), "absent")
	t.Setenv("TMPDIR", absent)
	t.Setenv("TMP", absent)
	res := limited(3<<20, 0)
	assert.Greater(t, passes(res), int64(1), "without a temporary folder")
	assert.Len(t, res.Notes(), 1)
}
