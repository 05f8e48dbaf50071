package model

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

// A watched source tracks the bytes that were read and not released.
type watched struct {
	*bytes.Reader
	held span
	most int64
}

func (w *watched) ReadAt(p []byte, off int64) (int, error) {
	w.held = w.held.union(span{off, off + int64(len(p))})
	w.most = max(w.most, w.held.hi-w.held.lo)
	return w.Reader.ReadAt(p, off)
}

func (w *watched) Release(off, n int64) {
	if off <= w.held.lo && off+n >= w.held.hi {
		w.held = span{}
	}
}

func TestScanOfRecordsReleasesWhatItHasPassed(t *testing.T) {
	const rows, width = 50_000, 100
	data := rawbytes.Of(counting(rows * width))
	source := &watched{Reader: bytes.NewReader(data)}
	table := selected(t, datasetOf(&Variable{
		Kind: Struct, Width: 4 * width, Dims: []Dim{{Len: rows}}, Source: NewSource(source, int64(len(data))),
		Fields: []*Variable{{Name: "a", Type: datatype.Int32}, {Name: "b", Offset: 40, Type: datatype.Int32, Dims: []Dim{{Len: 2}}}},
	}), Selection{})

	values := make([]Values, 2)
	require.NoError(t, ReadColumns(t.Context(), table.Columns(), values, 7, rows-7))
	a, b := rawbytes.As[int32](values[0].Data), rawbytes.As[int32](values[1].Data)
	require.Len(t, a, rows-7)
	for i := range a {
		if start := int32(i+7) * width; a[i] != start || b[2*i] != start+10 || b[2*i+1] != start+11 {
			t.Fatalf("row %d is %d, %v", i+7, a[i], b[2*i:][:2])
		}
	}
	assert.Zero(t, source.held)
	assert.Less(t, source.most, int64(len(data)/4))
	assert.EqualValues(t, 100, table.BatchRows(1200))
}
