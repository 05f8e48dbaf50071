package web

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/testkit/webtest"
)

// spaced returns ranges of four bytes, beyond those that open an object.
func spaced(count, step int64) (ranges []blob.Range) {
	for i := range count {
		ranges = append(ranges, blob.Range{Offset: 2*blockSize + i*step, Data: make([]byte, 4)})
	}
	return ranges
}

func TestAnyRangesGetTheirBytes(t *testing.T) {
	o, random := open(t, webtest.Serve(t, webtest.Bytes(content)).URL), rand.New(rand.NewPCG(1, 2))
	for range 40 {
		ranges, reach := make([]blob.Range, random.IntN(12)), 1<<random.IntN(22)
		for i := range ranges { // so near that many overlap
			ranges[i] = blob.Range{Offset: int64(100_000 + random.IntN(reach)), Data: make([]byte, random.IntN(1<<random.IntN(20)))}
		}
		require.NoError(t, blob.ReadRanges(t.Context(), o, ranges))
		for _, r := range ranges {
			require.True(t, bytes.Equal(content[r.Offset:endOf(r)], r.Data), "%d bytes at %d", len(r.Data), r.Offset)
		}
	}
}

func TestNearRangesShareARequest(t *testing.T) {
	server := webtest.Serve(t, webtest.Bytes(content))
	require.NoError(t, blob.ReadRanges(t.Context(), open(t, server.URL), spaced(100, 2000)))
	assert.Len(t, server.Requests(), 2)
}

func TestFarRangesAreInFlightTogetherAndFetchNothingBetween(t *testing.T) {
	const count = 40
	server := webtest.Serve(t, webtest.Together(t, count, func(r *http.Request) bool { return !isFirst(r) }, webtest.Bytes(content)))
	require.NoError(t, blob.ReadRanges(t.Context(), open(t, server.URL), spaced(count, maxGap+5)))
	assert.EqualValues(t, firstBlocks*blockSize+count*4, server.Sent())
}

func TestALongRangeIsSharedAmongConnections(t *testing.T) {
	requests := planRequests([]blob.Range{{Data: content}})
	assert.Len(t, requests, len(content)/minRequest)
}

func TestARangeBeyondTheEndIsRefusedWithoutARequest(t *testing.T) {
	server := webtest.Serve(t, webtest.Bytes(content))
	err := read(t, open(t, server.URL), int64(len(content))-1, 2)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.ErrorContains(t, err, "ends at 3,145,805")
	assert.Len(t, server.Requests(), 1)
}

func TestHeadersComeFromCachedBlocks(t *testing.T) {
	server := webtest.Serve(t, webtest.Bytes(content))
	o := open(t, server.URL)
	for _, offset := range []int64{0, 70_000, far + 900, far, 10, far + 5000} {
		p := make([]byte, 100)
		require.NoError(t, blob.ReadFull(o, p, offset))
		assert.Equal(t, content[offset:offset+100], p)
	}
	assert.Len(t, server.Requests(), 2)
}

func TestSmallReadsInTurnShareABlock(t *testing.T) {
	server := webtest.Serve(t, webtest.Bytes(content))
	o := open(t, server.URL)
	for _, offset := range []int64{far + 1200, far, far + 1200, far + 9000} {
		require.NoError(t, read(t, o, offset, 1200))
	}
	assert.Len(t, server.Requests(), 2)
}

func TestAStreamIsFetchedAheadAndOnlyOnce(t *testing.T) {
	server := webtest.Serve(t, webtest.Bytes(content))
	all, err := io.ReadAll(io.NewSectionReader(open(t, server.URL), 0, 1<<40))
	require.NoError(t, err)
	assert.True(t, bytes.Equal(content, all))
	assert.EqualValues(t, len(content), server.Sent())
	assert.Less(t, len(server.Requests()), len(content)/blockSize/2)
}
