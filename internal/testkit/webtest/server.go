// Package webtest serves files on 127.0.0.1 as web servers and buckets do.
package webtest

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A Server keeps the requests that it gets, and counts the bytes that it sends.
type Server struct {
	*httptest.Server
	sent atomic.Int64

	mu       sync.Mutex
	requests []*http.Request
}

// Serve starts a server that ends with the test.
func Serve(t testing.TB, handler http.HandlerFunc) *Server {
	s := newServer(t, handler)
	s.Start()
	return s
}

// ServeTLS is Serve for HTTPS. The Client of any such server trusts all of them.
func ServeTLS(t testing.TB, handler http.HandlerFunc) *Server {
	s := newServer(t, handler)
	s.StartTLS()
	return s
}

func newServer(t testing.TB, handler http.HandlerFunc) *Server {
	s := new(Server)
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.Clone(r.Context()))
		s.mu.Unlock()
		handler(countingWriter{w, &s.sent}, r)
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(s.Close)
	return s
}

// Requests returns the requests so far, in the order of their arrival.
func (s *Server) Requests() []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Sent returns the bytes of all bodies so far.
func (s *Server) Sent() int64 { return s.sent.Load() }

type countingWriter struct {
	http.ResponseWriter
	sent *atomic.Int64
}

func (w countingWriter) Write(p []byte) (int, error) {
	w.sent.Add(int64(len(p)))
	return w.ResponseWriter.Write(p)
}

func (w countingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// Bytes answers every path with data. It obeys Range and If-Match.
func Bytes(data []byte) http.HandlerFunc {
	etag := fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE(data))
	return func(w http.ResponseWriter, r *http.Request) { serve(w, r, etag, bytes.NewReader(data)) }
}

func serve(w http.ResponseWriter, r *http.Request, etag string, content io.ReadSeeker) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("ETag", etag)
	http.ServeContent(w, r, "", time.Time{}, content)
}

// Files answers with the file at a request's path, and with 404 for a folder.
func Files(files fs.FS) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !serveFile(w, r, files, strings.TrimPrefix(r.URL.Path, "/")) {
			http.NotFound(w, r)
		}
	}
}

func serveFile(w http.ResponseWriter, r *http.Request, files fs.FS, name string) (found bool) {
	file, err := files.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		return false
	}
	serve(w, r, fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()), file.(io.ReadSeeker))
	return true
}

// Together holds back the requests that match until n of them have come, so a
// client that sends them one after another fails the test.
func Together(t testing.TB, n int64, matches func(*http.Request) bool, next http.HandlerFunc) http.HandlerFunc {
	var arrived atomic.Int64
	all := make(chan struct{})
	release := sync.OnceFunc(func() { close(all) })
	return func(w http.ResponseWriter, r *http.Request) {
		if matches(r) {
			if arrived.Add(1) == n {
				release()
			}
			select {
			case <-all:
			case <-time.After(20 * time.Second):
				t.Errorf("only %d of %d requests were in flight at once", arrived.Load(), n)
				release()
			}
		}
		next(w, r)
	}
}
