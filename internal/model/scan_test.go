package model

import (
	"bytes"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A watched source tracks the bytes that were read and not released.
type watched struct {
	*bytes.Reader
	lo, hi, most int64
}

func (w *watched) ReadAt(p []byte, off int64) (int, error) {
	if w.hi == 0 {
		w.lo = off
	}
	w.lo, w.hi = min(w.lo, off), max(w.hi, off+int64(len(p)))
	w.most = max(w.most, w.hi-w.lo)
	return w.Reader.ReadAt(p, off)
}

func (w *watched) Release(off, n int64) {
	if off <= w.lo && off+n >= w.hi {
		w.lo, w.hi = 0, 0
	}
}

func TestScanOfRecordsReleasesWhatItHasPassed(t *testing.T) {
	const rows, width = 50_000, 100
	data := rawbytes.Of(counting(rows * width))
	source := &watched{Reader: bytes.NewReader(data)}
	table := selected(t, datasetOf(&Variable{
		Kind: value.Struct, Width: 4 * width, Dims: []Dim{{Len: rows}}, Source: storage.NewSource(source, int64(len(data))),
		Fields: []*Variable{{Name: "a", Type: datatype.Int32}, {Name: "b", Offset: 40, Type: datatype.Int32, Dims: []Dim{{Len: 2}}}},
	}), Selection{})

	values := make([]value.Values, 2)
	scan := NewScan(table.Columns(), ScanOptions{})
	defer scan.Close()
	require.NoError(t, scan.Read(t.Context(), values, 7, rows-7))
	a, b := rawbytes.As[int32](values[0].Data), rawbytes.As[int32](values[1].Data)
	require.Len(t, a, rows-7)
	for i := range a {
		if start := int32(i+7) * width; a[i] != start || b[2*i] != start+10 || b[2*i+1] != start+11 {
			t.Fatalf("row %d is %d, %v", i+7, a[i], b[2*i:][:2])
		}
	}
	assert.Zero(t, source.hi)
	assert.Less(t, source.most, int64(len(data)/4))
	assert.EqualValues(t, 100, table.BatchRows(1200))
}

func TestScanInFortranOrderHoldsLittleOfTheFile(t *testing.T) {
	if testing.Short() {
		t.Skip("checks 30 MB of values one by one")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // the source keeps its tally without a lock
	dims := []Dim{{Len: 1000}, {Len: 2500}, {Len: 3}}
	data := rawbytes.Of(counting(1000 * 2500 * 3))
	source := &watched{Reader: bytes.NewReader(data)}
	a := arrayOf(&Variable{Dims: dims, Strides: FortranStrides(dims, 4), Type: datatype.Int32, Source: storage.NewSource(source, int64(len(data)))})

	wrong, seen := 0, 0
	require.NoError(t, a.Scan(t.Context(), func(first int64, v *value.Values) {
		for i, x := range rawbytes.As[int32](v.Data) {
			at := int32(first) + int32(i)
			if x != at/7500+at/3%2500*1000+at%3*2_500_000 {
				wrong++
			}
		}
		seen += v.Len
	}))
	assert.Equal(t, [2]int{0, len(data) / 4}, [2]int{wrong, seen})
	assert.LessOrEqual(t, source.most, int64(4<<20))
}
