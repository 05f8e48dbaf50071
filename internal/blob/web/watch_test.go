package web

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/testkit/webtest"
)

func TestAStoreThatIsWrittenAnewIsNoticed(t *testing.T) {
	old := webtest.Bytes([]byte("old"))
	for name, c := range map[string]struct {
		later http.HandlerFunc
		want  error
	}{
		"the same":       {old, nil},
		"another mirror": {without("If-None-Match", old), nil},
		"other bytes":    {webtest.Bytes([]byte("new")), blob.ErrChanged},
		"more bytes":     {webtest.Bytes([]byte("older")), blob.ErrChanged},
		"removed":        {http.NotFound, blob.ErrChanged},
		"logged out":     {sendPage, errPage},
	} {
		var isLater atomic.Bool
		server := webtest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			if isLater.Load() && r.URL.Path != "/zarr.json" {
				c.later(w, r)
			} else {
				old(w, r)
			}
		})
		store := storeAt(t, hastyClient(t, Config{}), server.URL)
		for _, key := range []string{"zarr.json", "v/c/0", "v/c/1", "v/c/2"} {
			_, err := store.Get(t.Context(), key, nil, 100)
			require.NoError(t, err)
		}
		isLater.Store(true)
		assert.ErrorIs(t, store.place().Unchanged(), c.want, name)
		assert.Len(t, server.Requests(), 4+2, name)
	}
}

func TestMetadataAloneIsNotAskedForAgain(t *testing.T) {
	server := webtest.Serve(t, webtest.Bytes([]byte("{}")))
	store := storeAt(t, hastyClient(t, Config{}), server.URL)
	_, err := store.Get(t.Context(), "v/.zarray", nil, 100)
	require.NoError(t, err)
	require.NoError(t, store.place().Unchanged())
	assert.Len(t, server.Requests(), 1)
}

func TestTheCheckSharesTheRoundTripOfAShardsChunks(t *testing.T) {
	for metadata, want := range map[string]error{"{}": nil, "{ }": blob.ErrChanged} {
		var isLater atomic.Bool
		checked := make(chan struct{})
		server := webtest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/zarr.json" && isLater.Load():
				close(checked)
				webtest.Bytes([]byte(metadata))(w, r)
			case r.URL.Path == "/zarr.json":
				webtest.Bytes([]byte("{}"))(w, r)
			default:
				if isLater.Load() {
					<-checked // the chunk comes only once the check is under way
				}
				webtest.Bytes(make([]byte, 1<<20))(w, r)
			}
		})
		store := storeAt(t, hastyClient(t, Config{}), server.URL)
		_, err := store.Get(t.Context(), "zarr.json", nil, 100)
		require.NoError(t, err)
		shard, err := store.Open(t.Context(), "v/c/0")
		require.NoError(t, err)
		require.NoError(t, shard.ReadTail(t.Context(), make([]byte, 20)))
		isLater.Store(true)
		require.NoError(t, blob.ReadRanges(t.Context(), shard, []blob.Range{{Data: make([]byte, 100)}}))
		assert.ErrorIs(t, store.place().Unchanged(), want)
		assert.Len(t, server.Requests(), 4)
	}
}
