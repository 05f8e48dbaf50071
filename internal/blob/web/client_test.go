package web

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/testkit/shared"
)

// content is longer than the first request, and no multiple of a block.
var content = shared.Pattern(3<<20 + 77)

// far is an offset that the first request does not reach.
const far = 1 << 20

var markers = blob.Search{Markers: []string{"zarr.json", ".zgroup"}}

// hastyClient tries as often as the usual one, without the pauses.
func hastyClient(t *testing.T, config Config) *Client {
	c := NewClient(config)
	c.patience.firstPause = time.Microsecond
	t.Cleanup(c.CloseIdleConnections)
	return c
}

func locate(t *testing.T, c *Client, url string, search blob.Search) *blob.Place {
	t.Helper()
	place, err := c.Locate(t.Context(), url, search)
	require.NoError(t, err)
	t.Cleanup(func() { place.Close() })
	return place
}

func open(t *testing.T, url string) blob.Object {
	t.Helper()
	return locate(t, hastyClient(t, Config{}), url, blob.Search{}).Object
}

func openError(t *testing.T, url string) error {
	t.Helper()
	_, err := hastyClient(t, Config{}).Locate(t.Context(), url, blob.Search{})
	require.Error(t, err)
	return err
}

// storeAt returns the store of a URL without a request.
func storeAt(t *testing.T, c *Client, url string) *Store {
	a, err := parseAddress(url)
	require.NoError(t, err)
	s := c.newStore(t.Context(), a, url, 0)
	t.Cleanup(func() { s.Close() })
	return s
}

// read reads a range of an object that holds content, and compares it if it can be read.
func read(t *testing.T, o blob.Object, offset, n int64) error {
	t.Helper()
	data := make([]byte, n)
	err := blob.ReadRanges(t.Context(), o, []blob.Range{{Offset: offset, Data: data}})
	if err == nil {
		assert.Equal(t, shared.Hash(content[offset:offset+n]), shared.Hash(data))
	}
	return err
}

func isFirst(r *http.Request) bool { return r.Header.Get("Range") == "bytes=0-131071" }

// afterOpening has a sound server answer the first request of an object, and another all others.
func afterOpening(sound, later http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if isFirst(r) {
			sound(w, r)
		} else {
			later(w, r)
		}
	}
}

func without(header string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del(header)
		next(w, r)
	}
}

func answering(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func TestAnOverloadedServerGetsFewerRequestsAndThenMoreAgain(t *testing.T) {
	s := &hastyClient(t, Config{}).slots
	for range 2 * maxInFlight {
		require.NoError(t, s.acquire(t.Context()))
		s.release(true)
	}
	assert.Equal(t, minInFlight, cap(s.taken)-len(s.taken))
	for range calmRequests * maxInFlight {
		require.NoError(t, s.acquire(t.Context()))
		s.release(false)
	}
	assert.Empty(t, s.taken)
}
