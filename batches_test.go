package dtio_test

import (
	"context"
	"fmt"
	"log"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func ExampleBatches() {
	ds, err := dtio.Open("testdata/sst.nc")
	if err != nil {
		log.Fatal(err)
	}
	defer ds.Close()
	sst, err := ds.Array("sst")
	if err != nil {
		log.Fatal(err)
	}
	const oneMap = 90 * 180
	for batch, err := range dtio.Batches[float32](context.Background(), sst, oneMap) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(batch.First/oneMap, len(batch.Values), batch.Missing[0])
	}
	// Output:
	// 0 16200 true
	// 1 16200 true
	// 2 16200 true
	// 3 16200 true
}

// collect joins the batches of an array.
func collect[T dtio.Element](t *testing.T, a *dtio.Array, n int64) (values []T, missing []bool) {
	for batch, err := range dtio.Batches[T](t.Context(), a, n) {
		require.NoError(t, err)
		require.EqualValues(t, len(values), batch.First)
		values, missing = append(values, batch.Values...), append(missing, batch.Missing...)
	}
	return values, missing
}

func TestBatchesAndMasksOfIntegers(t *testing.T) {
	a, err := formattest.Dataset(formattest.Numbers("v", datatype.Int16, []int16{1, 2, 3, 4, 5}, 1, 4)).Array("v")
	require.NoError(t, err)
	wantValues, wantMissing := []int64{1, 0, 3, 4, 0}, []bool{false, true, false, false, true}
	values, missing, err := dtio.ReadMasked[int64](t.Context(), a)
	require.NoError(t, err)
	assert.Equal(t, []any{wantValues, wantMissing}, []any{values, missing})
	for n := range int64(7) {
		values, missing = collect[int64](t, a, n)
		assert.Equal(t, []any{wantValues, wantMissing}, []any{values, missing})
	}
}

func TestBatchesOfTimes(t *testing.T) {
	ds, err := dtio.Open("testdata/sst.nc")
	require.NoError(t, err)
	defer ds.Close()
	a, err := ds.Array("time")
	require.NoError(t, err)
	want, err := dtio.Read[time.Time](t.Context(), a)
	require.NoError(t, err)
	got, _ := collect[time.Time](t, a, 3)
	assert.Equal(t, want, got)
	for _, err = range dtio.Batches[string](t.Context(), a, 0) {
		require.Error(t, err)
	}
	assert.ErrorIs(t, err, formats.ErrValue)
}

func TestReadsOfChunksDecodeEachOnce(t *testing.T) {
	c := formattest.NewCounted([]int64{90, 70, 70}, []int64{90, 8, 8})
	whole, err := formattest.Dataset(c.Variable("v")).Array("v")
	require.NoError(t, err)
	a, err := whole.Pick(formats.All().Step(-1), formats.From(3), formats.Range(1, -1).Step(2))
	require.NoError(t, err)
	assert.Equal(t, []int64{90, 8, 8}, a.ChunkShape())

	var want []float64
	for i := 89; i >= 0; i-- {
		for j := 3; j < 70; j++ {
			for k := 1; k < 69; k += 2 {
				want = append(want, float64(i*4900+j*70+k))
			}
		}
	}
	for name, read := range map[string]func() []float64{
		"Read":    func() []float64 { values, _ := dtio.Read[float64](t.Context(), a); return values },
		"Batches": func() []float64 { values, _ := collect[float64](t, a, 1000); return values },
	} {
		assert.True(t, assert.ObjectsAreEqual(want, read()), name)
		chunks, most := c.Decodes()
		assert.Equal(t, [2]int{81, 1}, [2]int{chunks, most}, name)
	}
}

func TestPickRefusesWhatSliceDoes(t *testing.T) {
	a, err := formattest.Dataset(formattest.Numbers("v", datatype.Int16, []int16{1, 2, 3})).Array("v")
	require.NoError(t, err)
	last, err := a.Pick(formats.At(-1))
	require.NoError(t, err)
	values, err := dtio.Read[int](t.Context(), last)
	require.NoError(t, err)
	assert.Equal(t, []int{3}, values)
	assert.Empty(t, last.Shape())
	for _, indices := range [][]formats.Index{{formats.At(3)}, {formats.All().Step(0)}, {formats.All(), formats.All()}} {
		_, err = a.Pick(indices...)
		assert.ErrorIs(t, err, formats.ErrSelection)
	}
}

func TestANilArrayIsAnError(t *testing.T) {
	_, err := dtio.Read[float32](t.Context(), nil)
	assert.ErrorContains(t, err, "array")
	assert.ErrorContains(t, dtio.ReadInto(t.Context(), nil, []int{1}), "array")
}
