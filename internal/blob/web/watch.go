package web

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/blob"
)

const (
	// maxSamples of a store's objects are asked for again, in one round trip.
	maxSamples = 16
	// maxEarlyChecks is enough for a short read, to which a round trip matters.
	maxEarlyChecks = 4
)

// A watch notices a store that is written anew during a read. No answer shows that,
// since each chunk is asked for once and one that has gone passes for absent. So it
// keeps the first document and the first chunk that came from each top folder.
type watch struct {
	mu      sync.Mutex
	samples map[sampleKind]sample
	stale   bool           // chunks of an unknown version have come since the last check
	early   []func() error // each waits for a check that was started early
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

// answered notes an answer for a key, which may have been of any version.
func (w *watch) answered(key string) {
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

// checkEarly starts a check beside a request that only a known version can answer,
// such as that for a chunk of a shard whose index has been read. If only such
// requests follow, the read needs no further round trip at its end.
func (s *Store) checkEarly() {
	w := &s.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stale && len(w.early) < maxEarlyChecks {
		w.early = append(w.early, s.startCheck())
	}
}

// unchanged is the Unchanged of a [blob.Place].
func (s *Store) unchanged() error {
	w := &s.watch
	w.mu.Lock()
	checks := slices.Clone(w.early)
	if w.stale {
		checks = append(checks, s.startCheck())
	}
	w.mu.Unlock()
	for _, wait := range checks {
		if err := wait(); err != nil {
			return err
		}
	}
	return nil
}

// startCheck asks for every sample again. The caller holds the watch's lock.
func (s *Store) startCheck() (wait func() error) {
	s.watch.stale = false
	var group errgroup.Group
	for _, first := range s.watch.samples {
		group.Go(func() error {
			if err := s.compare(first); err != nil {
				return &fs.PathError{Op: "get", Path: first.key, Err: err}
			}
			return nil
		})
	}
	return group.Wait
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
