package web

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/testkit/webtest"
)

// filesNamed returns files that hold their own names.
func filesNamed(names ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	return files
}

func serveBucket(t *testing.T, handler http.HandlerFunc) *webtest.Server {
	server := webtest.Serve(t, handler)
	webtest.Isolate(t, server.URL)
	return server
}

func TestOnlyANotFoundIsAnAbsentKey(t *testing.T) {
	for _, c := range []struct {
		status             int
		code               string
		absent, withOption bool
	}{
		{404, "NoSuchKey", true, true},
		{404, "NoSuchBucket", false, false},
		{403, "AccessDenied", false, true},
		{403, "SignatureDoesNotMatch", false, false},
		{403, "InvalidObjectState", false, false},
		{401, "", false, false},
		{400, "ExpiredToken", false, false},
	} {
		serveBucket(t, func(w http.ResponseWriter, _ *http.Request) { webtest.Refuse(w, c.status, c.code) })
		for option, want := range map[bool]bool{false: c.absent, true: c.withOption} {
			store := storeAt(t, hastyClient(t, Config{ForbiddenIsAbsent: option}), "s3://bucket/a")
			_, getErr := store.Get(t.Context(), "0.0", nil, 100)
			o, err := store.Open(t.Context(), "0.0")
			require.NoError(t, err)
			for _, err := range []error{getErr, o.ReadTail(t.Context(), make([]byte, 4)), read(t, o, 4, 4)} {
				assert.ErrorContains(t, err, fmt.Sprint(c.status))
				assert.Equal(t, want, errors.Is(err, fs.ErrNotExist), err)
				assert.Equal(t, !want && c.withOption, strings.Contains(errkind.Explain(err), "--forbidden-is-absent"), err)
			}
		}
	}
}

func TestAPageIsNoChunk(t *testing.T) {
	store := storeAt(t, hastyClient(t, Config{}), webtest.Serve(t, sendPage).URL)
	_, err := store.Get(t.Context(), "0.0", nil, 1000)
	assert.ErrorIs(t, err, errPage)
	o, err := store.Open(t.Context(), "0.0")
	require.NoError(t, err)
	assert.ErrorIs(t, read(t, o, 4, 4), errPage)
	assert.ErrorIs(t, o.ReadTail(t.Context(), make([]byte, 4)), errPage)
}

func TestGetKeepsToItsLimitAndItsFolder(t *testing.T) {
	unmeasured := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) }
	for _, handler := range []http.HandlerFunc{webtest.Bytes(content), unmeasured} {
		server := webtest.Serve(t, handler)
		store := storeAt(t, hastyClient(t, Config{}), server.URL+"/a%2Fb?token=1")
		_, err := store.Get(t.Context(), "x y?/#%", nil, 1000)
		assert.ErrorIs(t, err, errkind.ErrMalformed)
		_, err = store.Get(t.Context(), "../other", nil, 1000)
		assert.ErrorIs(t, err, errkind.ErrUnsupported)
		require.Len(t, server.Requests(), 1)
		assert.Equal(t, "/a%2Fb/x%20y%3F/%23%25?token=1", server.Requests()[0].RequestURI)
	}
}

func TestALargeKeyComesOverManyConnections(t *testing.T) {
	large := bytes.Repeat(content, 3)
	server := webtest.Serve(t, webtest.Bytes(large))
	data, err := storeAt(t, hastyClient(t, Config{}), server.URL).Get(t.Context(), "0", nil, 1<<30)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(large, data))
	assert.Len(t, server.Requests(), 1+connections)
}

func TestAListingIsFollowedToItsLastPage(t *testing.T) {
	server := serveBucket(t, webtest.Bucket(filesNamed("s/a", "s/b +&é", "s/c/0", "s/c/1", "s/d", "s/e", "s/f", "s/g/0", "st")))
	for _, url := range []string{"s3://bucket/s", "gs://bucket/s/"} {
		names, err := storeAt(t, hastyClient(t, Config{}), url).List(t.Context(), "")
		require.NoError(t, err)
		assert.Equal(t, []string{"a", "b +&é", "c/", "d", "e", "f", "g/"}, names)
	}
	assert.Len(t, server.Requests(), 2*3)
	_, err := storeAt(t, hastyClient(t, Config{}), server.URL).List(t.Context(), "")
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}

func TestABrokenListingIsAnError(t *testing.T) {
	const truncated = "<ListBucketResult><IsTruncated>true</IsTruncated>%s</ListBucketResult>"
	for _, body := range []string{loginPage, fmt.Sprintf(truncated, ""), fmt.Sprintf(truncated, "<NextContinuationToken>same</NextContinuationToken>")} {
		serveBucket(t, webtest.Bytes([]byte(body)))
		_, err := storeAt(t, hastyClient(t, Config{}), "s3://bucket").List(t.Context(), "")
		assert.ErrorContains(t, err, "listing")
	}
}

func TestPatternsInABucket(t *testing.T) {
	serveBucket(t, webtest.Bucket(filesNamed("2020/a.nc", "2020/b.nc", "2020/._a.nc", "2020/x/c.nc", "2021/a.nc", "2021/s.zarr/0", "odd[1].nc", "odd1.nc")))
	c := hastyClient(t, Config{})
	for pattern, want := range map[string]string{
		"*/*.nc":      "2020/a.nc 2020/b.nc 2021/a.nc",
		"202?/a.nc":   "2020/a.nc 2021/a.nc",
		"2020/[b-z]*": "2020/b.nc 2020/x",
		"*/*.zarr/":   "2021/s.zarr",
		"odd[1].nc":   "odd[1].nc",
		"odd[12].nc":  "odd1.nc",
	} {
		urls, err := c.Glob(t.Context(), "s3://bucket/"+pattern)
		require.NoError(t, err)
		assert.Equal(t, want, strings.ReplaceAll(strings.Join(urls, " "), "s3://bucket/", ""))
	}
	_, err := c.Glob(t.Context(), "s3://bucket/*.fits")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestAURLMayNameAFileOrAFolder(t *testing.T) {
	files := filesNamed("a.zarr/zarr.json", "plain/.zgroup", "zipped.zarr", "f.nc", "bare/x/zarr.json")
	servers := map[string]string{
		"bucket":          "s3://bucket",
		"without folders": webtest.Serve(t, webtest.Files(files)).URL,
		"with listings":   webtest.Serve(t, http.FileServerFS(files).ServeHTTP).URL,
	}
	serveBucket(t, webtest.Bucket(files))
	for kind, base := range servers {
		c := hastyClient(t, Config{})
		for name, isFolder := range map[string]bool{"a.zarr": true, "a.zarr/": true, "plain": true, "zipped.zarr": false, "f.nc": false} {
			if name != "zipped.zarr" || kind != "with listings" { // which answers 500 under a file of a MapFS
				assert.Equal(t, isFolder, locate(t, c, base+"/"+name, markers).Object == nil, "%s: %s", kind, name)
			}
		}
		for _, name := range []string{"absent.nc", "absent.zarr"} {
			_, err := c.Locate(t.Context(), base+"/"+name, markers)
			assert.ErrorIs(t, err, fs.ErrNotExist)
			assert.ErrorContains(t, err, "404")
		}
	}
	assert.Nil(t, locate(t, hastyClient(t, Config{}), "s3://bucket/bare", markers).Object)
	assert.Nil(t, locate(t, hastyClient(t, Config{}), servers["without folders"]+"/bare", blob.Search{Markers: markers.Markers, MayBeBare: true}).Object)
}

func TestMarkersAreAskedForTogetherAndOnce(t *testing.T) {
	server := webtest.Serve(t, webtest.Together(t, 2, func(*http.Request) bool { return true }, webtest.Files(filesNamed("a.zarr/.zgroup"))))
	store := locate(t, hastyClient(t, Config{}), server.URL+"/a.zarr", markers).Store
	_, err := store.Get(t.Context(), "zarr.json", nil, 100)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	data, err := store.Get(t.Context(), ".zgroup", nil, 100)
	require.NoError(t, err)
	assert.Equal(t, "a.zarr/.zgroup", string(data))
	assert.Len(t, server.Requests(), 2)
}
