package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/display"
)

// An object is one version of the bytes at an address. Its store keeps it, so
// that every handle on a key reads the same version.
type object struct {
	store *Store
	address
	key      string // in messages; "" for the object that the user named
	shortcut atomic.Pointer[url.URL]

	mu      sync.Mutex
	version *version          // nil before the first answer
	whole   compressed.Source // the copy, if the server sends no ranges
	handles int
	scan    scan
	hops    hops
	failure error // the first of ReadAt

	downloading sync.Mutex // held while the copy is made
}

// A Handle is an open object: a [blob.Object] and a [blob.RangeReader].
type Handle struct {
	*object
	closed atomic.Bool
}

func (o *object) open() *Handle {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.handles++
	return &Handle{object: o}
}

// Close implements [io.Closer].
func (h *Handle) Close() error {
	if h.closed.Swap(true) {
		return fs.ErrClosed
	}
	h.mu.Lock()
	h.handles--
	isIdleCopy := h.handles == 0 && h.whole != nil
	h.mu.Unlock()
	if isIdleCopy {
		h.store.keepCopy(h.object)
	}
	return nil
}

// Remote says that each read is a round trip, unless the object has been copied whole.
func (o *object) Remote() bool {
	_, whole := o.state()
	return whole == nil
}

func (o *object) state() (*version, compressed.Source) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.version, o.whole
}

// dropCopy removes the object's copy, unless it is in use and the store is open.
func (o *object) dropCopy() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.whole != nil && (o.handles == 0 || o.store.life.Err() != nil) {
		o.whole.Close()
		o.whole = nil
	}
}

// Size implements [blob.Object]. The request that learns it is a GET, since a
// signed URL refuses HEAD, and so brings the first blocks too.
func (o *object) Size(ctx context.Context) (int64, error) {
	if v, _ := o.state(); v != nil {
		return v.size, nil
	}
	start := make([]byte, firstBlocks*blockSize)
	if err := o.fill(ctx, []blob.Range{{Data: start}}); err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, o.named(err)
	}
	v, whole := o.state()
	if whole == nil {
		o.store.client.cache.put(o, start[:min(int64(len(start)), v.size)])
	}
	return v.size, nil
}

// ReadTail implements [blob.Object].
func (o *object) ReadTail(ctx context.Context, p []byte) error {
	if len(p) == 0 {
		return nil
	}
	if v, _ := o.state(); v == nil {
		done, err := o.fetchSuffix(ctx, p)
		if done || err != nil {
			return o.named(err)
		}
	}
	size, err := o.Size(ctx)
	if err != nil {
		return err
	}
	if size < int64(len(p)) {
		return o.named(blob.ShortTail(size, len(p)))
	}
	return o.ReadRanges(ctx, []blob.Range{{Offset: size - int64(len(p)), Data: p}})
}

// fetchSuffix asks for the last bytes of an object of unknown size. Some servers
// honour only ranges that have a start, so it may be done with nothing.
func (o *object) fetchSuffix(ctx context.Context, p []byte) (done bool, err error) {
	ctx, stop := o.store.bind(ctx)
	defer stop()
	err = o.ask(ctx, fmt.Sprintf("bytes=-%d", len(p)), func(resp *http.Response) error {
		first, last, size, isPart := contentRange(resp)
		switch {
		case resp.StatusCode == http.StatusOK && !isPart && !isEncoded(resp) && resp.ContentLength > firstBlocks*blockSize:
			return o.pin(resp, resp.ContentLength)
		case resp.StatusCode == http.StatusOK && !isPart:
			return o.download(ctx, resp)
		case !isPart || isEncoded(resp) || last != size-1 || size-first != int64(len(p)):
			return nil
		}
		if err := o.pin(resp, size); err != nil {
			return err
		}
		_, err := scatter(resp, first, last, []blob.Range{{Offset: first, Data: p}})
		done = err == nil
		return err
	})
	if status, ok := errors.AsType[*statusError](err); ok && (status.status == http.StatusBadRequest || status.status == http.StatusNotImplemented) {
		return false, nil
	}
	return done, err
}

// fill reads parts, which ascend and do not overlap, in one request if all goes
// well. It uses the list up. If the object ends first, it fills what there is.
func (o *object) fill(ctx context.Context, parts []blob.Range) error {
	ctx, stop := o.store.bind(ctx)
	defer stop()
	end := endOf(parts[len(parts)-1])
	for len(parts) > 0 {
		from := parts[0].Offset
		v, whole := o.state()
		switch {
		case v != nil && from >= v.size:
			return beyondEnd(end, v.size)
		case whole != nil:
			return fillFromCopy(whole, parts)
		}
		err := o.ask(ctx, fmt.Sprintf("bytes=%d-%d", from, end-1), func(resp *http.Response) error {
			first, last, size, isPart := contentRange(resp)
			switch {
			case resp.StatusCode == http.StatusRequestedRangeNotSatisfiable:
				return o.pinShort(resp, from, end)
			case resp.StatusCode == http.StatusOK && !isPart:
				return o.download(ctx, resp)
			case isPart && (isEncoded(resp) || size < 0):
				return errOnlyWhole
			case !isPart || first > from || last < from:
				return fmt.Errorf("the server answered %d with other bytes than the %s from %s on that were asked for",
					resp.StatusCode, display.Thousands(end-from), display.Thousands(from))
			}
			if err := o.pin(resp, size); err != nil {
				return err
			}
			rest, err := scatter(resp, first, last, parts)
			parts = rest
			if _, isCut := errors.AsType[passingError](err); isCut && (len(rest) == 0 || rest[0].Offset > from) {
				return nil // what came is sound, and the next request asks for the rest
			}
			return err
		})
		if errors.Is(err, errOnlyWhole) {
			err = o.ask(ctx, "", func(resp *http.Response) error { return o.download(ctx, resp) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// errOnlyWhole says that an object's ranges are of no use: they count encoded
// bytes, or do not tell its size.
var errOnlyWhole = errors.New("the object can only be fetched whole")

// ask sends a request for a range, or for "" all, of the version that is being read.
func (o *object) ask(ctx context.Context, byteRange string, use func(*http.Response) error) error {
	r := &request{address: o.address, header: http.Header{}, shortcut: &o.shortcut}
	if byteRange != "" {
		r.header.Set("Range", byteRange)
	}
	v, _ := o.state()
	if v != nil && v.isStrong() {
		r.header.Set("If-Match", v.etag)
		o.store.checkEarly()
	} else {
		defer o.store.watch.answered(o.key)
	}
	err := o.store.client.do(ctx, r, use)
	status, refused := errors.AsType[*statusError](err)
	v, _ = o.state() // another request may have brought it meanwhile
	switch {
	case !refused:
		return err
	case v == nil && o.key != "":
		return o.store.absence(err)
	case v != nil && (status.status == http.StatusPreconditionFailed || status.status == http.StatusNotFound):
		// The answer is not wrapped, lest an object that has gone pass for one that was never there.
		return fmt.Errorf("%s: %w", err.Error(), blob.ErrChanged)
	}
	return err
}

// named puts the key before an error, unless the user named the object.
func (o *object) named(err error) error {
	if err == nil || o.key == "" {
		return err
	}
	return &fs.PathError{Op: "get", Path: o.key, Err: err}
}

func endOf(r blob.Range) int64 { return r.Offset + int64(len(r.Data)) }

// A shortError is a read past the end of an object.
type shortError struct{ text string }

func (e shortError) Error() string { return e.text }
func (shortError) Unwrap() error   { return io.ErrUnexpectedEOF }

// beyondEnd takes a negative size for one that is not known.
func beyondEnd(wanted, size int64) error {
	where := "before that"
	if size >= 0 {
		where = "at " + display.Thousands(size)
	}
	return shortError{fmt.Sprintf("needs bytes up to %s but the file ends %s: it is truncated", display.Thousands(wanted), where)}
}
