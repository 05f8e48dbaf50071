package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/testkit/webtest"
)

// serveFolder serves files as a web server does, and as the bucket named "bucket".
// Under /whole/ it ignores ranges, and under /strict/ it answers 403 for an absent file.
func serveFolder(files fs.FS) http.HandlerFunc {
	plain := webtest.Files(files)
	return func(w http.ResponseWriter, r *http.Request) {
		switch first, rest, _ := strings.Cut(r.URL.Path[1:], "/"); first {
		case "bucket":
			webtest.Bucket(files)(w, r)
		case "whole":
			r.Header.Del("Range")
			r.URL.Path = "/" + rest
			plain(w, r)
		case "strict":
			if info, err := fs.Stat(files, rest); err != nil || info.IsDir() {
				webtest.Refuse(w, http.StatusForbidden, "AccessDenied")
				return
			}
			r.URL.Path = "/" + rest
			plain(w, r)
		default:
			plain(w, r)
		}
	}
}

// serveWorkDir serves a transcript's folder at $URL, which is http://$HOST, and as a bucket.
func serveWorkDir(t *testing.T, env *testscript.Env) {
	server := webtest.Serve(t, serveFolder(os.DirFS(env.WorkDir)))
	env.Setenv("URL", server.URL)
	env.Setenv("HOST", server.Listener.Addr().String())
	for name, value := range webtest.Environment(server.URL, env.WorkDir) {
		env.Setenv(name, value)
	}
}

// The interop tests run all the cases.
func TestSomeSharedCasesByURL(t *testing.T) { checkCasesByURL(t, 7) }

// checkCasesByURL reads the file of every nth case from a web server, or its folder
// from a bucket. A result must have the case's hash, or else be the local one.
func checkCasesByURL(t *testing.T, nth int) {
	root := shared.Path(t, "files")
	server := webtest.Serve(t, serveFolder(os.DirFS(root)))
	webtest.Isolate(t, server.URL)
	lists, _ := fs.Glob(os.DirFS(root), "*/expected.jsonl")
	awkward, _ := fs.Glob(os.DirFS(root), "awkward/cases*.jsonl")
	for _, list := range append(append(lists, awkward...), "expected.jsonl") {
		for i, c := range shared.Cases[fileCase](t, "files/"+list) {
			if i%nth != 0 {
				continue
			}
			key := path.Join(path.Dir(list), c.File)
			c.path = filepath.Join(root, filepath.FromSlash(key))
			byURL := c
			byURL.path = server.URL + (&url.URL{Path: "/" + key}).EscapedPath()
			if info, err := os.Stat(c.path); err == nil && info.IsDir() {
				byURL.path = "s3://bucket/" + key
			}
			t.Run(strings.Join(append([]string{c.File}, c.Args...), " "), func(t *testing.T) {
				t.Parallel()
				words := []string{"convert", "-", "--to", "bin", "--raw"}
				if c.Sha256 == "" || i%16 == 0 { // a table also needs coordinates
					words = []string{"convert", "-", "--to", "arrows"}
				}
				got := call(t, byURL.command(words...)...)
				if got.status == exitOK && shared.Hash(got.stdout) == c.Sha256 {
					return
				}
				want := call(t, c.command(words...)...)
				require.Equal(t, want.status, got.status, "local: %sremote: %s", want.stderr, got.stderr)
				if want.status == exitOK {
					assert.Equal(t, shared.Hash(want.stdout), shared.Hash(got.stdout))
				}
			})
		}
	}
}

// TestAFailedRequestIsNeverAValue has each request of a read fail in turn, with all that follow it.
func TestAFailedRequestIsNeverAValue(t *testing.T) {
	dir := t.TempDir()
	record := binary.LittleEndian.AppendUint32(nil, 300_000)
	record = append(append(record, shared.Pattern(300_000)...), record[:4]...)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "run.dat"), bytes.Repeat(record, 3), 0o666))
	for _, name := range []string{"a.npy.gz", "a.nc", "a.fits", "a.parquet", "a.arrow", "a.zarr"} {
		succeed(t, "convert", filepath.Join(dir, "run.dat"), filepath.Join(dir, name), "--dtype", "i4", "--slice", ":,::2")
	}
	for name, flags := range map[string][]string{
		"run.dat": {"--dtype", "i4"}, "a.npy.gz": nil, "a.nc": nil, "a.fits": nil, "a.parquet": nil, "a.arrow": nil, "a.zarr": nil,
	} {
		var allowed atomic.Int64
		server := webtest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			if allowed.Add(-1) < 0 {
				w.WriteHeader(http.StatusTeapot)
				return
			}
			serveFolder(os.DirFS(dir))(w, r)
		})
		command := append([]string{"convert", filepath.Join(dir, name), "-", "--to", "bin"}, flags...)
		want := succeed(t, command...)
		command[1] = server.URL + "/" + name
		for n := int64(0); ; n++ {
			require.Less(t, n, int64(100), name)
			allowed.Store(n)
			got := call(t, command...)
			if got.status == exitOK {
				assert.Equal(t, shared.Hash(want.stdout), shared.Hash(got.stdout), "%s after %d requests", name, n)
				break
			}
			require.Contains(t, got.stderr, "418", "%s after %d requests", name, n)
		}
	}
}

func TestAnInterruptStopsAWaitForAServer(t *testing.T) {
	sound := webtest.Bytes(make([]byte, 1<<20))
	for _, answered := range []string{"nothing", "bytes=0-131071"} {
		ctx, interrupt := context.WithCancel(t.Context())
		server := webtest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Range") == answered {
				sound(w, r)
				return
			}
			interrupt()
			<-r.Context().Done()
		})
		var stderr strings.Builder
		out := filepath.Join(t.TempDir(), "out.bin")
		status := run(ctx, []string{"convert", server.URL + "/a", out, "--from", "raw", "--dtype", "u1"}, nil, io.Discard, &stderr)
		interrupt()
		assert.Equal(t, exitFailure, status)
		assert.Equal(t, "dtio: interrupted\n", stderr.String())
		assert.NoFileExists(t, out)
	}
}

func TestTheProgressBarShowsBytesFetched(t *testing.T) {
	var screen strings.Builder
	c := &console{stderr: &screen}
	longAgo := time.Unix(1, 0)
	c.bar.due = longAgo
	c.showFetched(3 << 20)
	assert.Contains(t, screen.String(), "3.0 MiB fetched")
	c.bar.due = longAgo
	c.progress("converting")(0.25)
	assert.Regexp(t, `converting, 3.0 MiB fetched +25%`, screen.String())
	c.endProgress()
	screen.Reset()
	c.showFetched(4 << 20)
	assert.Empty(t, screen.String(), "a late request draws no new bar")
}
