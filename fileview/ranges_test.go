package fileview_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/segment"
)

// A rangeStorage counts what it is asked for, and does not tell its size.
type rangeStorage struct {
	io.ReaderAt
	calls, bytes int
	fault        error
}

func (s *rangeStorage) ReadRanges(_ context.Context, ranges []fileview.Range) error {
	s.calls++
	for _, r := range ranges {
		s.bytes += len(r.Data)
		if n, _ := s.ReadAt(r.Data, r.Offset); n < len(r.Data) {
			return io.ErrUnexpectedEOF
		}
	}
	return s.fault
}

type sizedRangeStorage struct {
	*rangeStorage
	size int64
}

func (s sizedRangeStorage) Size() int64 { return s.size }

// readStrided reads count int32 values from blocks that start every stride bytes.
func readStrided(t *testing.T, storage fileview.Storage, etype *datatype.Type, block, stride, count int64) ([]byte, int64, error) {
	t.Helper()
	filetype, err := datatype.Contiguous(block, etype)
	require.NoError(t, err)
	filetype, err = datatype.Resized(filetype, 0, stride)
	require.NoError(t, err)
	view, err := fileview.New(storage, 3, etype, filetype, datatype.External32)
	require.NoError(t, err)
	dst := make([]byte, 4*count)
	n, err := view.ReadAt(t.Context(), segment.Buffer{Data: dst, Type: datatype.Int32, Count: count}, 0)
	return dst, n, err
}

func TestASeriesIsOneCallForRanges(t *testing.T) {
	storage := &rangeStorage{ReaderAt: bytes.NewReader(make([]byte, 365*20_000))}
	_, _, err := readStrided(t, storage, datatype.Int32, 1, 20_000, 365)
	require.NoError(t, err)
	assert.Equal(t, 1, storage.calls)
	assert.Equal(t, 365*4, storage.bytes)

	storage.fault = errors.New("the line is down")
	_, n, err := readStrided(t, storage, datatype.Int32, 1, 20_000, 365)
	assert.ErrorIs(t, err, storage.fault)
	assert.Zero(t, n)
}

func TestRangesReadWhatPlainCallsDo(t *testing.T) {
	data, random := shared.Pattern(20<<20), rand.New(rand.NewPCG(3, 4))
	compare := func(size int64, etype *datatype.Type, block, stride, count int64) {
		file := bytes.NewReader(data[:size])
		want, wantN, wantErr := readStrided(t, file, etype, block, stride, count)
		for _, storage := range []fileview.Storage{&rangeStorage{ReaderAt: file}, sizedRangeStorage{&rangeStorage{ReaderAt: file}, size}} {
			got, n, err := readStrided(t, storage, etype, block, stride, count)
			require.Equal(t, wantErr, err)
			require.Equal(t, wantN, n)
			require.True(t, bytes.Equal(want, got), "%d values from blocks of %d every %d bytes", count, block, stride)
		}
	}
	compare(20<<20, datatype.Int32, 1, 1000, 20_000) // more than a batch
	compare(20<<20, datatype.Byte, 6, 600_000, 30)   // values parted by long holes
	for range 60 {
		etype := []*datatype.Type{datatype.Int32, datatype.Byte}[random.IntN(2)]
		block := 1 + random.Int64N(1<<random.IntN(12))
		compare(random.Int64N(2<<20), etype, block, block*etype.Size()+random.Int64N(1<<random.IntN(20)), 1+random.Int64N(1<<random.IntN(14)))
	}
}
