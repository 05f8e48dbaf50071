package hdf5_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

// unusual is written by the script beside it.
const unusual = "testdata/unusual.h5"

func TestAVirtualDatasetTakesStringsAndListsFromOtherFiles(t *testing.T) {
	ds := open(t, unusual)
	assert.Equal(t, "'one' '' 'five' 'six' 'Zürich' 'four'", formattest.Values(t, ds, "words"))
	records, err := spellTable(ds, "records")
	require.NoError(t, err)
	assert.Equal(t, "n: 3 0 6 4\nword: 'one' '' 'Zürich' 'four'\nlist: [0 1 2] [] [0 1 2 3 4 5] [0 1 2 3]\n", records)
	_, err = formattest.Read(ds, "references")
	assert.ErrorIs(t, err, formats.ErrUnsupported)
}

func TestBatchesOfALargeFileGoByTheLengthOfItsLists(t *testing.T) {
	ds, err := openBytes(append(load(t, unusual), make([]byte, 16<<20)...))
	require.NoError(t, err)
	images, err := formattest.Array(ds, "images")
	require.NoError(t, err)
	assert.Equal(t, int64(98), images.Batch(100_000), "a list has 1,000 bytes, and its descriptor 16")

	derived := (&model.Computation{Dims: images.Dims(), Type: images.Type()}).Variable(images)
	assert.Equal(t, int64(1016), derived.Storage.Layout().ItemBytes, "and so has one of a join")
}

func TestAChunkThatClaimsMoreThanItsFiltersCanGiveIsNotDecoded(t *testing.T) {
	ds := open(t, unusual)
	first := func(name string) error {
		a, err := ds.Array(name)
		require.NoError(t, err)
		a, err = a.Slice("0")
		require.NoError(t, err)
		_, err = dtio.Read[float64](t.Context(), a)
		return err
	}
	assert.ErrorIs(t, first("claims"), formats.ErrMalformed)
	assert.ErrorContains(t, first("claims"), "cannot make 268,435,456 bytes of the 11 that it has")
	assert.NoError(t, first("zeros"))
}
