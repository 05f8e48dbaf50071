package web

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/blob"
)

// maxSamples of a store's objects are asked for again, in one round trip.
const maxSamples = 16

// A watch notices a store that is written anew during a read. No answer shows that,
// since each chunk is asked for once and one that has gone passes for absent. So it
// keeps the first document and the first chunk that came from each top folder.
type watch struct {
	mu      sync.Mutex
	samples map[sampleKind]sample
	stale   bool // chunks have been asked for since the last check
}

type sampleKind struct {
	folder     string
	isDocument bool
}

// A sample is an object as it first came.
type sample struct {
	key string
	version
	sum uint32
}

func kindOf(key string) sampleKind {
	folder, _, isInside := strings.Cut(key, "/")
	if !isInside {
		folder = ""
	}
	name := path.Base(key)
	return sampleKind{folder, strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".json")}
}

// asking notes that a key is about to be read.
func (w *watch) asking(key string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stale = w.stale || !kindOf(key).isDocument
}

// add keeps an object as a sample, if it is the first of its kind.
func (w *watch) add(key string, header http.Header, data []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	kind := kindOf(key)
	if _, seen := w.samples[kind]; seen || len(w.samples) == maxSamples {
		return
	}
	if w.samples == nil {
		w.samples = map[sampleKind]sample{}
	}
	w.samples[kind] = sample{key, version{int64(len(data)), header.Get("ETag"), header.Get("Last-Modified")}, crc32.ChecksumIEEE(data)}
}

// due returns the samples, unless no chunk has been asked for since the last call.
func (w *watch) due() []sample {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.stale {
		return nil
	}
	w.stale = false
	return slices.Collect(maps.Values(w.samples))
}

// unchanged is the Unchanged of a [blob.Place].
func (s *Store) unchanged() error {
	var group errgroup.Group
	for _, first := range s.watch.due() {
		group.Go(func() error {
			if err := s.compare(first); err != nil {
				return &fs.PathError{Op: "get", Path: first.key, Err: err}
			}
			return nil
		})
	}
	return group.Wait()
}

// compare asks for a sample again. Unless the server says that it is the same, its
// bytes decide, since mirrors and servers that compute their answers vary in tags and dates.
func (s *Store) compare(first sample) error {
	r := &request{address: s.folder.child(first.key), header: http.Header{}}
	if first.etag != "" {
		r.header.Set("If-None-Match", first.etag)
	} else if first.modified != "" {
		r.header.Set("If-Modified-Since", first.modified)
	}
	err := s.client.do(s.life, r, func(resp *http.Response) error {
		plain, _, err := wholeBody(resp)
		if err != nil {
			return err
		}
		sum := crc32.NewIEEE()
		size, err := io.Copy(sum, io.LimitReader(plain, first.size+1))
		switch {
		case err != nil || size == first.size && sum.Sum32() == first.sum:
			return err
		case isPage(resp):
			return errPage
		}
		return blob.ErrChanged
	})
	status, _ := errors.AsType[*statusError](err)
	switch cmp.Or(status, &statusError{}).status {
	case http.StatusNotModified:
		return nil
	case http.StatusNotFound:
		return blob.ErrChanged
	}
	return err
}
