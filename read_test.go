package dtio_test

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func part(t *testing.T, path, name, slice string) (*dtio.Dataset, *dtio.Array) {
	ds, err := dtio.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { ds.Close() })
	a, err := ds.Array(name)
	require.NoError(t, err)
	a, err = a.Slice(slice)
	require.NoError(t, err)
	return ds, a
}

func TestElementTypes(t *testing.T) {
	type degrees float32
	_, lat := part(t, "testdata/sst.nc", "lat", ":2")
	assert.Equal(t, []degrees{-89, -87}, read[degrees](t, lat))
	assert.Equal(t, []int{-89, -87}, read[int](t, lat))
	assert.Equal(t, []complex64{-89, -87}, read[complex64](t, lat))
	_, err := dtio.Read[uint](t.Context(), lat)
	assert.ErrorIs(t, err, formats.ErrValue)
	_, err = dtio.Read[string](t.Context(), lat)
	assert.ErrorIs(t, err, formats.ErrValue)
	assert.ErrorContains(t, dtio.ReadInto(t.Context(), lat, make([]float32, 3)), "it has 2 values, but the slice to read them into has 3")

	_, stars := part(t, "testdata/catalogue.fits", "STARS", "")
	_, err = dtio.Read[float64](t.Context(), stars)
	assert.ErrorContains(t, err, "take one of its columns, id, name, ra")
}

func TestRepeatedReadAllocatesNothing(t *testing.T) {
	shared.NeedPools(t)
	for _, slice := range []string{":,45,100", "0", "0,::-1,::-2"} {
		_, a := part(t, "testdata/sst.nc", "sst", slice)
		ctx, values := t.Context(), make([]float32, a.Len())
		assert.Zero(t, testing.AllocsPerRun(20, func() {
			if err := dtio.ReadInto(ctx, a, values); err != nil {
				t.Error(err)
			}
		}), slice)
	}
}

func TestConcurrentReadsOfOneArray(t *testing.T) {
	_, first := part(t, "testdata/sst.nc", "sst", "")
	want := read[int32](t, first.Raw())
	a := first.Raw()
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			got, err := dtio.Read[int32](t.Context(), a)
			assert.NoError(t, err)
			assert.True(t, slices.Equal(want, got))
		})
	}
	wg.Wait()
}

func TestHeaderThatClaimsTerabytesGetsNoMemory(t *testing.T) {
	data := []byte(sample(t, "sst.nc"))
	binary.BigEndian.PutUint32(data[4:], 1<<30) // the record count
	ds, err := openBytes(t, string(data))
	require.NoError(t, err)
	a, err := ds.Array("sst")
	require.NoError(t, err)
	_, err = dtio.Read[float64](t.Context(), a)
	assert.ErrorIs(t, err, formats.ErrTruncated)
}

func TestFileThatShrinksOrClosesAfterOpening(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file shrink")
	}
	path := filepath.Join(t.TempDir(), "sst.nc")
	require.NoError(t, os.WriteFile(path, []byte(sample(t, "sst.nc")), 0o600))
	ds, a := part(t, path, "sst", "")
	values := read[float32](t, a)

	require.NoError(t, os.Truncate(path, 50_000))
	assert.ErrorIs(t, dtio.ReadInto(t.Context(), a, values), formats.ErrTruncated)
	require.NoError(t, ds.Close())
	assert.ErrorIs(t, dtio.ReadInto(t.Context(), a, values), fs.ErrClosed)
}
