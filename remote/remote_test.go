package remote_test

import (
	"context"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/checkpoint"
	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/testkit/webtest"
	"github.com/dtio/dtio/remote"
	"github.com/dtio/dtio/segment"
)

const days, dayBytes = 100, 70_000

var year = shared.Pattern(days * dayBytes)

// seriesAt returns the byte at an offset of each day.
func seriesAt(offset int) (series []byte) {
	for day := range days {
		series = append(series, year[day*dayBytes+offset])
	}
	return series
}

// serveYear answers the requests for a series only once all of them have come.
// The first two days arrive with the request that opens the file.
func serveYear(t *testing.T) *webtest.Server {
	isLater := func(r *http.Request) bool { return r.Header.Get("Range") != "bytes=0-131071" }
	return webtest.Serve(t, webtest.Together(t, days-2, isLater, webtest.Bytes(year)))
}

func TestASeriesTakesOneRoundTrip(t *testing.T) {
	var fetched atomic.Int64
	server := serveYear(t)
	client := remote.NewClient(remote.WithProgress(func(bytes int64) {
		if bytes == 131072+days-2 {
			fetched.Store(bytes)
		}
	}))
	opening, cancel := context.WithCancel(t.Context())
	ds, err := client.Open(opening, server.URL+"/year?token=hush", dtio.WithDType("u1"), dtio.WithShape(days, dayBytes))
	cancel()
	require.NoError(t, err)
	defer ds.Close()
	array, err := ds.Array(ds.Names()[0])
	require.NoError(t, err)
	series, err := array.Slice(":,500")
	require.NoError(t, err)
	values, err := dtio.Read[uint8](t.Context(), series)
	require.NoError(t, err)
	assert.Equal(t, seriesAt(500), values)
	assert.Equal(t, server.Sent(), fetched.Load())
}

func TestAViewOfAFileTakesOneRoundTrip(t *testing.T) {
	server := serveYear(t)
	file, err := remote.NewClient().OpenFile(t.Context(), server.URL+"/year?token=hush")
	require.NoError(t, err)
	defer file.Close()
	assert.Equal(t, server.URL+"/year", file.Name())
	daily, err := datatype.Resized(datatype.Byte, 0, dayBytes)
	require.NoError(t, err)
	view, err := fileview.New(file, 9, datatype.Byte, daily, datatype.Native)
	require.NoError(t, err)
	values := make([]byte, days)
	_, err = view.ReadAt(t.Context(), segment.Buffer{Data: values, Type: datatype.Byte, Count: days}, 0)
	require.NoError(t, err)
	assert.Equal(t, seriesAt(9), values)
}

func TestRanksLoadACheckpointFromAURL(t *testing.T) {
	dir, saved := t.TempDir(), make([]int32, 600_000)
	for i := range saved {
		saved[i] = int32(i * i)
	}
	server, client := webtest.Serve(t, webtest.Files(os.DirFS(dir))), remote.NewClient()
	for _, name := range []string{"a.nc", "a.nc.zst"} {
		require.NoError(t, checkpoint.Save(t.Context(), filepath.Join(dir, name), []checkpoint.Item{checkpoint.Slice("x", &saved)}))
		require.NoError(t, comm.Run(t.Context(), 2, func(ctx context.Context, c comm.Comm) error {
			var part []int32
			items := []checkpoint.Item{checkpoint.Slice("x", &part, checkpoint.WithRows())}
			err := checkpoint.Load(ctx, server.URL+"/"+name, items, checkpoint.WithRemote(client), checkpoint.WithComm(c))
			assert.True(t, assert.ObjectsAreEqual(saved[c.Rank()*len(saved)/2:][:len(saved)/2], part))
			return err
		}))
	}
	_, err := checkpoint.Open(t.Context(), server.URL+"/absent.nc?token=hush", checkpoint.WithRemote(client))
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.NotContains(t, err.Error(), "hush")
	_, err = checkpoint.Open(t.Context(), server.URL+"/a.nc?token=hush")
	assert.EqualError(t, err, server.URL+"/a.nc: a URL needs the option WithRemote")
}

func TestSalvageNamesAURLWithoutItsSecrets(t *testing.T) {
	path, saved := filepath.Join(t.TempDir(), "a.nc"), make([]int32, 10_000)
	items := []checkpoint.Item{checkpoint.Slice("x", &saved)}
	require.NoError(t, checkpoint.Save(t.Context(), path, items))
	damaged, err := os.ReadFile(path)
	require.NoError(t, err)
	damaged[len(damaged)/2]++
	url := webtest.Serve(t, webtest.Bytes(damaged)).URL + "/a.nc"
	lost, err := checkpoint.Salvage(t.Context(), url+"?token=hush", items, checkpoint.WithRemote(remote.NewClient()))
	require.NoError(t, err)
	require.Contains(t, lost, "x")
	assert.ErrorContains(t, lost["x"], url)
	assert.NotContains(t, lost["x"].Error(), "hush")
}

func TestTheCallersClientSendsTheRequests(t *testing.T) {
	server := webtest.ServeTLS(t, webtest.Files(os.DirFS(filepath.Join(shared.Root(), "testdata"))))
	ds, err := dtio.Open(server.URL+"/sst.nc", dtio.WithRemote(remote.NewClient(remote.WithHTTPClient(server.Client()))))
	require.NoError(t, err)
	defer ds.Close()
	assert.Contains(t, ds.Names(), "sst")
}

func TestAURLAndAPathAreNotConfused(t *testing.T) {
	_, err := dtio.Open("http://127.0.0.1/a.nc?token=hush")
	assert.ErrorIs(t, err, formats.ErrUnsupported)
	assert.EqualError(t, err, "http://127.0.0.1/a.nc: this is a URL; package remote opens those")
	_, err = remote.NewClient().Open(t.Context(), filepath.Join(shared.Root(), "testdata", "sst.nc"))
	assert.ErrorContains(t, err, "a URL must start with")
}
