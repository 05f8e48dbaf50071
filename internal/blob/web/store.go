package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/errkind"
)

const (
	// maxIdleCopies of objects stay on disk, in case they are opened again.
	maxIdleCopies = 32
	// maxSingleGet is the longest object that Get takes over one connection.
	maxSingleGet = 8 << 20
)

// A Store is the [blob.Store] of what lies under a URL.
type Store struct {
	client     *Client
	folder     address
	name       string // for notes
	spoolLimit int64
	noted      sync.Once
	reads      atomic.Int32 // calls of ReadRanges under way
	watch      watch

	// life ends every request when the store is closed.
	life   context.Context
	end    context.CancelCauseFunc
	detach func() bool // from the context that the store was made with

	mu      sync.Mutex
	objects map[string]*object
	copies  []*object // those that are copied whole and not open, the oldest first
	markers map[string]*marker
}

func (c *Client) newStore(ctx context.Context, folder address, name string, spoolLimit int64) *Store {
	s := &Store{client: c, folder: folder, name: name, spoolLimit: cmp.Or(spoolLimit, compressed.DefaultLimit), objects: map[string]*object{}}
	s.life, s.end = context.WithCancelCause(context.WithoutCancel(ctx))
	s.detach = context.AfterFunc(ctx, func() { s.end(context.Cause(ctx)) })
	return s
}

func (s *Store) place() *blob.Place {
	return &blob.Place{Store: s, Closer: s, Failure: func() error { return nil }, Unchanged: s.unchanged, Detach: func() { s.detach() }}
}

// Remote says that every call is a round trip.
func (*Store) Remote() bool { return true }

// Close stops the store's requests, and frees its blocks and temporary files.
func (s *Store) Close() error {
	s.detach()
	s.end(fs.ErrClosed)
	s.client.cache.drop(func(b *block) bool { return b.object.store == s })
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range s.objects {
		o.dropCopy()
	}
	return nil
}

// bind returns a context that also ends with the store.
func (s *Store) bind(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	if s.life.Err() != nil {
		cancel(context.Cause(s.life))
	}
	stop := context.AfterFunc(s.life, func() { cancel(context.Cause(s.life)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// Open implements [blob.Store].
func (s *Store) Open(_ context.Context, key string) (blob.Object, error) {
	if err := blob.CheckKey(key); err != nil {
		return nil, err
	}
	return s.object(key, s.folder.child(key)).open(), nil
}

func (s *Store) object(key string, a address) *object {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.objects[key] == nil {
		s.objects[key] = &object{store: s, address: a, key: key}
	}
	return s.objects[key]
}

// keepCopy notes that the copy of o is idle, and removes the oldest such.
func (s *Store) keepCopy(o *object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.copies = append(slices.DeleteFunc(s.copies, func(other *object) bool { return other == o }), o)
	if len(s.copies) > maxIdleCopies {
		s.copies[0].dropCopy()
		s.copies = s.copies[1:]
	}
}

const forbiddenIsAbsent errkind.Setting = "forbidden-is-absent"

// absence turns a 403 for a key into an absent key if the user has said so, and
// else tells them that they can.
func (s *Store) absence(err error) error {
	status, ok := errors.AsType[*statusError](err)
	switch {
	case !ok || !status.mayHideAbsence():
		return err
	case s.client.ForbiddenIsAbsent:
		return errkind.Errorf(fs.ErrNotExist, "%w", err)
	}
	return errkind.WithHint(err, forbiddenIsAbsent, "takes it for an absent key, which is how a bucket that may not be listed answers")
}

// Get implements [blob.Store].
func (s *Store) Get(ctx context.Context, key string, buf []byte, limit int64) ([]byte, error) {
	if err := blob.CheckKey(key); err != nil {
		return nil, err
	}
	if m := s.markers[key]; m != nil {
		select {
		case <-m.ready:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		if m.err == nil {
			data, err := blob.Buffer(key, buf, int64(len(m.data)), limit)
			copy(data, m.data)
			return data, err
		}
		if !m.isTooLong() {
			return nil, m.err
		}
	}
	return s.get(ctx, key, buf, limit)
}

func (s *Store) get(ctx context.Context, key string, buf []byte, limit int64) (data []byte, err error) {
	ctx, stop := s.bind(ctx)
	defer stop()
	o := &object{store: s, address: s.folder.child(key), key: key}
	inRanges := false
	err = o.ask(ctx, "", func(resp *http.Response) error {
		plain, size, err := wholeBody(resp)
		if err != nil {
			return err
		}
		inRanges = size > maxSingleGet && resp.Header.Get("Accept-Ranges") == "bytes"
		if inRanges {
			data, err = blob.Buffer("it", buf, size, limit)
			return cmp.Or(err, o.pin(resp, size))
		}
		data, err = readAll(plain, buf, size, limit)
		if isPage(resp) && (errors.Is(err, errkind.ErrMalformed) || startsWithTag(data)) {
			return errPage
		}
		if err == nil {
			s.watch.add(key, resp.Header, data)
		}
		return err
	})
	if err != nil {
		return nil, o.named(err)
	}
	if inRanges {
		defer o.dropCopy()
		err = o.ReadRanges(ctx, []blob.Range{{Data: data}})
	}
	return data, err
}

// startsWithTag tells a page from data that a server has labelled as one by default.
func startsWithTag(data []byte) bool {
	text := bytes.ToLower(data[:min(len(data), 1024)])
	return bytes.HasPrefix(bytes.TrimLeft(text, "\uFEFF \t\r\n"), []byte("<")) &&
		slices.ContainsFunc([]string{"html", "<body", "<head", "<form", "<title", "<h1", "<p>"}, func(tag string) bool { return bytes.Contains(text, []byte(tag)) })
}

// readAll reads r, which has size bytes or for -1 any number, into buf if it fits.
func readAll(r io.Reader, buf []byte, size, limit int64) ([]byte, error) {
	if size >= 0 {
		data, err := blob.Buffer("it", buf, size, limit)
		if err == nil {
			_, err = io.ReadFull(r, data)
		}
		return data, early(err)
	}
	all := bytes.NewBuffer(buf[:0])
	n, err := all.ReadFrom(io.LimitReader(r, min(limit, math.MaxInt/4)+1))
	if err == nil && n > min(limit, math.MaxInt/4) {
		err = errkind.Errorf(errkind.ErrMalformed, "it has more than the %d bytes that can be right", limit)
	}
	return all.Bytes(), err
}

// List implements [blob.Store]. Only a bucket has listings, and one that
// forbids them is as good as a server that has none.
func (s *Store) List(ctx context.Context, prefix string) ([]string, error) {
	if s.folder.bucket == "" {
		return nil, errkind.Errorf(errors.ErrUnsupported, "a web server does not list its folders")
	}
	if err := blob.CheckKey(strings.TrimSuffix(prefix, "/")); err != nil && prefix != "" {
		return nil, err
	}
	ctx, stop := s.bind(ctx)
	defer stop()
	names, err := s.client.list(ctx, s.folder.child(prefix), "")
	if errors.Is(err, fs.ErrPermission) {
		return nil, errkind.Errorf(errors.ErrUnsupported, "%w", err)
	}
	if err == nil && len(names) == 0 && prefix != "" {
		return nil, blob.Absent(prefix)
	}
	return names, err
}
