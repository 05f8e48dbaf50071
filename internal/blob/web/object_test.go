package web

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/testkit/webtest"
)

const loginPage = "<!DOCTYPE html><html><body><form>Sign in</form></body></html>"

func sendPage(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "login.html", time.Time{}, strings.NewReader(loginPage))
}

// sendPart answers 206 with a Content-Range and a body that need not agree.
func sendPart(contentRange string, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Range", contentRange)
		w.WriteHeader(http.StatusPartialContent)
		_, _ = w.Write(body)
	}
}

func wanted(r *http.Request) (first, last int) {
	_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &first, &last)
	return first, min(last, len(content)-1)
}

func TestAnObjectOpensWithOneRangedGet(t *testing.T) {
	for _, size := range []int{0, 1, firstBlocks * blockSize, len(content)} {
		server := webtest.Serve(t, webtest.Bytes(content[:size]))
		place := locate(t, hastyClient(t, Config{}), server.URL+"/a/b%20c", blob.Search{})
		assert.EqualValues(t, size, place.Size)
		assert.Equal(t, "b c", place.Key)
		require.NoError(t, read(t, place.Object, 0, int64(min(size, 1000))))
		require.Len(t, server.Requests(), 1)
		assert.Equal(t, http.MethodGet, server.Requests()[0].Method)
		assert.Equal(t, "identity", server.Requests()[0].Header.Get("Accept-Encoding"))
	}
}

func TestA416ToTheFirstRequestIsAnEmptyObject(t *testing.T) {
	server := webtest.Serve(t, answering(http.StatusRequestedRangeNotSatisfiable))
	assert.Zero(t, locate(t, hastyClient(t, Config{}), server.URL, blob.Search{}).Size)
}

func TestOddAnswersStillGiveTheRightBytes(t *testing.T) {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = packer.Write(content)
	require.NoError(t, packer.Close())
	encoded := func(encoding string, next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			next(w, r)
		}
	}
	span := func(change func(first, last int) (int, int), total any, status int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Range") == "" {
				_, _ = w.Write(content)
				return
			}
			first, last := change(wanted(r))
			w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%v", first, last, total))
			w.WriteHeader(status)
			_, _ = w.Write(content[first : last+1])
		}
	}
	exact := func(first, last int) (int, int) { return first, last }
	for name, handler := range map[string]http.HandlerFunc{
		"all, with a length":    without("Range", webtest.Bytes(content)),
		"all, without a length": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) },
		"ranges of gzip":        encoded("gzip", webtest.Bytes(packed.Bytes())),
		"all, in gzip":          encoded("gzip", without("Range", webtest.Bytes(packed.Bytes()))),
		"no true encoding":      encoded("utf-8", webtest.Bytes(content)),
		"a part under 200":      span(exact, len(content), http.StatusOK),
		"no total":              span(exact, "*", http.StatusPartialContent),
		"less than was asked":   span(func(a, b int) (int, int) { return a, min(b, a+30_000) }, len(content), http.StatusPartialContent),
		"more than was asked":   span(func(a, b int) (int, int) { return a &^ 4095, b | 4095 }, len(content), http.StatusPartialContent),
	} {
		t.Run(name, func(t *testing.T) {
			place := locate(t, hastyClient(t, Config{}), webtest.Serve(t, handler).URL, blob.Search{})
			assert.EqualValues(t, len(content), place.Size)
			assert.NoError(t, read(t, place.Object, far+3, 600_000))
		})
	}
}

func TestWrongAnswersAreErrors(t *testing.T) {
	size := len(content)
	for want, handler := range map[string]http.HandlerFunc{
		"with other bytes":  sendPart(fmt.Sprintf("bytes 0-99/%d", size), content[:100]),
		"answered 206 with": sendPart("", content[far:far+100]),
		"another length":    sendPart(fmt.Sprintf("bytes %d-%d/%d", far, far+99, size), content[far:far+90]),
		"answered 204":      answering(http.StatusNoContent),
		"answered 304":      answering(http.StatusNotModified),
		"HTML page":         without("If-Match", without("Range", sendPage)),
		"encoding br": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "br")
			_, _ = io.WriteString(w, "abc")
		},
	} {
		server := webtest.Serve(t, afterOpening(webtest.Bytes(content), handler))
		assert.ErrorContains(t, read(t, open(t, server.URL), far, 100), want)
	}
}

func TestAnObjectThatChangesIsAnError(t *testing.T) {
	other := slices.Clone(content)
	other[far]++
	dated := func(day int, data []byte) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "a.bin", time.Date(2020, 1, day, 0, 0, 0, 0, time.UTC), bytes.NewReader(data))
		}
	}
	before := webtest.Bytes(content)
	for name, handler := range map[string]http.HandlerFunc{
		"If-Match obeyed":  afterOpening(before, webtest.Bytes(other)),
		"If-Match ignored": afterOpening(before, without("If-Match", webtest.Bytes(other))),
		"sent whole":       afterOpening(before, without("If-Match", without("Range", webtest.Bytes(other)))),
		"shrunk":           afterOpening(before, without("If-Match", webtest.Bytes(content[:1000]))),
		"gone":             afterOpening(before, http.NotFound),
		"only dated":       afterOpening(dated(1, content), dated(2, other)),
		"only grown":       afterOpening(dated(1, content), dated(1, append(other, 0))),
	} {
		err := read(t, open(t, webtest.Serve(t, handler).URL), far, 100)
		assert.ErrorIs(t, err, blob.ErrChanged, name)
		assert.NotErrorIs(t, err, fs.ErrNotExist, name)
	}
}

func TestAWeakTagIsNotSentBack(t *testing.T) {
	server := webtest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `W/"1"`)
		http.ServeContent(w, r, "a.bin", time.Time{}, bytes.NewReader(content))
	})
	require.NoError(t, read(t, open(t, server.URL), far, 100))
}

func TestAServerWithoutRangesIsCopiedOnceWithANote(t *testing.T) {
	var notes []string
	server := webtest.Serve(t, without("Range", webtest.Bytes(content)))
	c := hastyClient(t, Config{Note: func(text string) { notes = append(notes, text) }})
	o := locate(t, c, server.URL+"/a?token=hush", blob.Search{}).Object
	require.NoError(t, blob.ReadRanges(t.Context(), o, spaced(20, 100_000)))
	assert.Len(t, server.Requests(), 1)
	assert.False(t, blob.IsRemote(o))
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0], server.URL+"/a: the server sends only whole files")

	_, err := c.Locate(t.Context(), server.URL, blob.Search{SpoolLimit: far})
	assert.Contains(t, errkind.Explain(err), "--spool-limit")
}

func TestAMissingTemporaryFolderIsNoAbsentKey(t *testing.T) {
	server := webtest.Serve(t, without("Range", webtest.Bytes(content)))
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	o, err := storeAt(t, hastyClient(t, Config{}), server.URL).Open(t.Context(), "shard")
	require.NoError(t, err)
	err = read(t, o, 0, 10)
	require.Error(t, err)
	assert.NotErrorIs(t, err, os.ErrNotExist)
}

func TestATailTakesOneRequestWhereTheServerAllows(t *testing.T) {
	suffixesGet := func(other http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.Header.Get("Range"), "bytes=-") {
				other(w, r)
			} else {
				webtest.Bytes(content)(w, r)
			}
		}
	}
	for _, c := range []struct {
		handler  http.HandlerFunc
		requests int
	}{
		{webtest.Bytes(content), 1},
		{suffixesGet(without("Range", webtest.Bytes(content))), 2},
		{suffixesGet(answering(http.StatusBadRequest)), 3},
		{suffixesGet(sendPart(fmt.Sprintf("bytes 0-99/%d", len(content)), content[:100])), 3},
	} {
		server := webtest.Serve(t, c.handler)
		o, err := storeAt(t, hastyClient(t, Config{}), server.URL).Open(t.Context(), "shard")
		require.NoError(t, err)
		tail := make([]byte, 100)
		require.NoError(t, o.ReadTail(t.Context(), tail))
		assert.Equal(t, content[len(content)-100:], tail)
		size, err := o.Size(t.Context())
		require.NoError(t, err)
		assert.EqualValues(t, len(content), size)
		assert.Len(t, server.Requests(), c.requests)
		assert.ErrorIs(t, o.ReadTail(t.Context(), make([]byte, len(content)+1)), errkind.ErrTruncated)
	}
}
