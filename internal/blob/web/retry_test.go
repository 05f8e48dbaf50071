package web

import (
	"context"
	"io"
	"io/fs"
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/testkit/webtest"
)

// failingAtFirst has fail answer the first four requests.
func failingAtFirst(fail, then http.HandlerFunc) http.HandlerFunc {
	var count atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		if count.Add(1) <= 4 {
			fail(w, r)
		} else {
			then(w, r)
		}
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// A cutWriter passes so many bytes of a body on, and then calls end.
type cutWriter struct {
	http.ResponseWriter
	left int
	end  func()
}

func (w *cutWriter) Write(p []byte) (int, error) {
	n, _ := w.ResponseWriter.Write(p[:min(len(p), w.left)])
	w.left -= n
	if n < len(p) {
		_ = http.NewResponseController(w.ResponseWriter).Flush()
		w.end()
		return n, io.ErrShortWrite
	}
	return n, nil
}

func cutAfter(bytes int, end, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { next(&cutWriter{w, bytes, func() { end(w, r) }}, r) }
}

func TestAFailureThatMayPassIsTriedAgain(t *testing.T) {
	sound := webtest.Bytes(content)
	faults := map[string]http.HandlerFunc{
		"no answer":      hangUp,
		"no body":        cutAfter(0, hangUp, sound),
		"half a body":    cutAfter(500, hangUp, sound),
		"RequestTimeout": func(w http.ResponseWriter, _ *http.Request) { webtest.Refuse(w, 400, "RequestTimeout") },
	}
	for _, status := range []int{408, 429, 500, 502, 503, 504} {
		faults[strconv.Itoa(status)] = answering(status)
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			o := open(t, webtest.Serve(t, afterOpening(failingAtFirst(fault, sound), failingAtFirst(fault, sound))).URL)
			require.NoError(t, read(t, o, 0, 1000))
			require.NoError(t, read(t, o, far, 10_000))

			store := storeAt(t, hastyClient(t, Config{}), webtest.Serve(t, failingAtFirst(fault, webtest.Bytes(content))).URL)
			data, err := store.Get(t.Context(), "chunk", nil, 1<<30)
			require.NoError(t, err)
			assert.True(t, string(content) == string(data))
		})
	}
}

func TestAFailureThatStaysIsAnErrorWithItsCause(t *testing.T) {
	for _, c := range []struct {
		fault    http.HandlerFunc
		want     string
		requests int
	}{
		{func(w http.ResponseWriter, _ *http.Request) { webtest.Refuse(w, 503, "SlowDown") }, "503 Service Unavailable (SlowDown) (tried 7 times)", 7},
		{cutAfter(10, hangUp, webtest.Bytes(content)), "cut short", 7},
		{hangUp, "closed the connection", 7},
		{answering(http.StatusTeapot), "418", 1},
		{answering(http.StatusGone), "410", 1},
		{func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		}, "asks for a pause of 1h", 1},
	} {
		server := webtest.Serve(t, c.fault)
		_, err := storeAt(t, hastyClient(t, Config{}), server.URL).Get(t.Context(), "c/0", nil, 1<<30)
		assert.ErrorContains(t, err, c.want)
		assert.ErrorContains(t, err, "c/0")
		assert.NotErrorIs(t, err, fs.ErrNotExist)
		assert.NotErrorIs(t, err, io.ErrUnexpectedEOF, "the object itself is not short")
		assert.Len(t, server.Requests(), c.requests)
	}
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	assert.Equal(t, 2*time.Second, retryAfter("2"))
	assert.InDelta(t, time.Hour, retryAfter(time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)), float64(time.Minute))
	assert.Zero(t, retryAfter("-1"))
}

func TestASilentServerIsGivenUp(t *testing.T) {
	for _, fault := range []http.HandlerFunc{stall, cutAfter(0, stall, webtest.Bytes(content))} {
		c := hastyClient(t, Config{})
		c.patience.stall = 20 * time.Millisecond
		_, err := c.Locate(t.Context(), webtest.Serve(t, fault).URL, blob.Search{})
		assert.ErrorContains(t, err, "has sent nothing for 20ms (tried 2 times)")
	}
}

func TestAnUnknownCertificateIsNotTriedAgain(t *testing.T) {
	err := openError(t, webtest.ServeTLS(t, webtest.Bytes(content)).URL+"/a?token=hush")
	assert.ErrorContains(t, err, "certificate")
	assert.NotRegexp(t, "hush|tried", err.Error())
}

func TestTheEndOfAContextStopsAWait(t *testing.T) {
	waits := map[string]func(context.Context, blob.Object) error{
		"ranges": func(ctx context.Context, o blob.Object) error { return blob.ReadRanges(ctx, o, spaced(20, 100_000)) },
		"ReadAt": func(_ context.Context, o blob.Object) error { return blob.ReadFull(o, make([]byte, 4), far) },
	}
	for name, wait := range waits {
		ctx, cancel := context.WithCancel(t.Context())
		server := webtest.Serve(t, afterOpening(webtest.Bytes(content), func(w http.ResponseWriter, r *http.Request) {
			cancel()
			stall(w, r)
		}))
		place, err := hastyClient(t, Config{}).Locate(ctx, server.URL, blob.Search{})
		require.NoError(t, err)
		assert.ErrorIs(t, wait(ctx, place.Object), context.Canceled, name)
		cancel()
	}
}

func TestADetachedPlaceOutlivesItsContextUntilItIsClosed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	place, err := hastyClient(t, Config{}).Locate(ctx, webtest.Serve(t, webtest.Bytes(content)).URL, blob.Search{})
	require.NoError(t, err)
	place.Detach()
	cancel()
	require.NoError(t, blob.ReadFull(place.Object, make([]byte, 4), far))
	require.NoError(t, place.Close())
	assert.ErrorIs(t, read(t, place.Object, 0, 4), fs.ErrClosed)
}
