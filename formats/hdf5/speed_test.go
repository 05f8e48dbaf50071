package hdf5_test

import (
	"cmp"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
)

// BenchmarkCall opens a file, reads a slice of it and closes it. DTIO_FILE,
// DTIO_VAR and DTIO_SLICE choose others than one point of the sample.
func BenchmarkCall(b *testing.B) {
	path := cmp.Or(os.Getenv("DTIO_FILE"), sample("sst4.nc"))
	name, slice := cmp.Or(os.Getenv("DTIO_VAR"), "sst"), cmp.Or(os.Getenv("DTIO_SLICE"), "2,50,100")
	var values []float32
	b.ReportAllocs()
	for b.Loop() {
		ds, err := dtio.Open(path)
		require.NoError(b, err)
		a, err := ds.Array(name)
		require.NoError(b, err)
		a, err = a.Slice(slice)
		require.NoError(b, err)
		if values == nil {
			values = make([]float32, a.Len())
		}
		require.NoError(b, dtio.ReadInto(b.Context(), a, values))
		require.NoError(b, ds.Close())
	}
}

func BenchmarkOpen(b *testing.B) {
	path := cmp.Or(os.Getenv("DTIO_FILE"), sample("sst4.nc"))
	b.ReportAllocs()
	for b.Loop() {
		ds, err := dtio.Open(path)
		require.NoError(b, err)
		require.NoError(b, ds.Close())
	}
}
