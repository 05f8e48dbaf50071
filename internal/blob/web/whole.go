package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/errkind"
)

// download keeps a copy of an answer that holds all of the object.
func (o *object) download(ctx context.Context, resp *http.Response) error {
	o.downloading.Lock()
	defer o.downloading.Unlock()
	if _, whole := o.state(); whole != nil {
		return nil
	}
	plain, size, err := wholeBody(resp)
	if err != nil {
		return err
	}
	if v, _ := o.state(); v != nil && size >= 0 { // a change is refused before it is copied
		if err := o.pin(resp, size); err != nil {
			return err
		}
	}
	whole, err := o.copyOf(ctx, resp, plain, size)
	if err != nil {
		return err
	}
	if err := o.pin(resp, whole.Size()); err != nil {
		whole.Close()
		return err
	}
	o.mu.Lock()
	o.whole = whole
	o.mu.Unlock()
	if ctx.Err() != nil {
		o.dropCopy() // the store may have closed meanwhile
	}
	return nil
}

func (o *object) copyOf(ctx context.Context, resp *http.Response, plain io.Reader, size int64) (compressed.Source, error) {
	if 0 <= size && size <= firstBlocks*blockSize {
		data := make([]byte, size)
		_, err := io.ReadFull(plain, data)
		return inMemory{bytes.NewReader(data)}, early(err)
	}
	limit := o.store.spoolLimit
	if size > limit {
		return nil, tooLong(&compressed.LimitError{Limit: limit})
	}
	if note := o.store.client.Note; note != nil && !isPage(resp) {
		o.store.noted.Do(func() {
			note(o.store.name + ": the server sends only whole files, so what is read is first copied to a temporary file")
		})
	}
	whole, err := compressed.SpoolFrom(ctx, limit, func(w io.Writer) error {
		_, err := io.CopyBuffer(w, plain, make([]byte, 256<<10))
		return err
	})
	if _, ok := errors.AsType[*compressed.LimitError](err); ok {
		return nil, tooLong(err)
	}
	return whole, err
}

func tooLong(err error) error {
	return errkind.WithHint(errkind.Errorf(errkind.ErrUnsupported, "the server sends only the whole file, and %w", err), "spool-limit", "raises it")
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

func fillFromCopy(whole compressed.Source, parts []blob.Range) error {
	for _, part := range parts {
		n, err := whole.ReadAt(part.Data, part.Offset)
		switch {
		case n == len(part.Data):
		case errors.Is(err, io.EOF):
			return beyondEnd(endOf(parts[len(parts)-1]), whole.Size())
		default:
			return err
		}
	}
	return nil
}

// encoding returns the compression of an answer, or "". Buckets hand back any
// word that an uploader set, such as "utf-8", which says nothing of the bytes.
func encoding(resp *http.Response) string {
	for word := range strings.SplitSeq(strings.ToLower(resp.Header.Get("Content-Encoding")), ",") {
		word = strings.TrimPrefix(strings.TrimSpace(word), "x-")
		if slices.Contains([]string{"gzip", "deflate", "br", "zstd", "compress"}, word) {
			return word
		}
	}
	return ""
}

func isEncoded(resp *http.Response) bool { return encoding(resp) != "" }

// wholeBody returns the plain bytes of an answer that should hold all of an
// object, and their number or -1.
func wholeBody(resp *http.Response) (io.Reader, int64, error) {
	first, last, size, isPart := contentRange(resp)
	isAll := resp.StatusCode == http.StatusOK && !isPart || isPart && first == 0 && last == size-1 && resp.ContentLength == size
	if !isAll {
		return nil, 0, fmt.Errorf("the server answered %d %s without the whole object", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	switch encoding(resp) {
	case "":
		return resp.Body, resp.ContentLength, nil
	case "gzip":
		inflated, err := gzip.NewReader(resp.Body)
		return inflater{inflated}, -1, inflateError(early(err))
	}
	return nil, 0, errkind.Errorf(errkind.ErrUnsupported, "the server sends it in the encoding %s, and only gzip is undone", encoding(resp))
}

type inflater struct{ r *gzip.Reader }

func (i inflater) Read(p []byte) (int, error) {
	n, err := i.r.Read(p)
	if err == io.EOF { //nolint:errorlint // only the bare io.EOF is a clean end
		return n, err
	}
	return n, inflateError(early(err))
}

func inflateError(err error) error {
	if _, isCut := errors.AsType[passingError](err); isCut || err == nil {
		return err
	}
	return errkind.Errorf(errkind.ErrMalformed, "the server's answer does not decompress: %w", err)
}
