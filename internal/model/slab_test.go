package model

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

func TestSlabsServeAnyRange(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	var v Values
	for tested := 0; tested < rounds(10); {
		a, want := randomArray(r, 71)
		a.sharers = 1000
		if a.compiled().stored.slabs.elements == 0 || len(want) < 20_000 {
			continue
		}
		tested++
		for range 30 {
			n := []int64{5, minSlabRead / 4, 9000}[r.IntN(3)]
			first := r.Int64N(a.Len() - n + 1)
			require.NoError(t, a.Read(t.Context(), &v, first, n))
			require.True(t, slices.Equal(want[first:first+n], rawbytes.As[int32](v.Data)))
		}
	}
}

func TestScanInFortranOrderHoldsLittleOfTheFile(t *testing.T) {
	if testing.Short() {
		t.Skip("checks 30 MB of values one by one")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // the source keeps its tally without a lock
	dims := []Dim{{Len: 1000}, {Len: 2500}, {Len: 3}}
	data := rawbytes.Of(counting(1000 * 2500 * 3))
	source := &watched{Reader: bytes.NewReader(data)}
	a := arrayOf(&Variable{Dims: dims, Strides: FortranStrides(dims, 4), Type: datatype.Int32, Source: NewSource(source, int64(len(data)))})

	wrong, seen := 0, 0
	require.NoError(t, a.Scan(t.Context(), func(first int64, v *Values) {
		for i, x := range rawbytes.As[int32](v.Data) {
			at := int32(first) + int32(i)
			wrong += int(bit(x != at/7500+at/3%2500*1000+at%3*2_500_000))
		}
		seen += v.Len
	}))
	assert.Equal(t, [2]int{0, len(data) / 4}, [2]int{wrong, seen})
	assert.LessOrEqual(t, source.most, int64(releaseBytes))
}
