package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/blob"
)

// A version is what tells an object from another at the same address.
type version struct {
	size           int64
	etag, modified string
}

// isStrong reports whether If-Match can match the tag (RFC 9110, 13.1.1).
func (v *version) isStrong() bool { return strings.HasPrefix(v.etag, `"`) }

func (v *version) differs(other *version) bool {
	if v.size != other.size {
		return true
	}
	if v.etag != "" && other.etag != "" {
		return strings.TrimPrefix(v.etag, "W/") != strings.TrimPrefix(other.etag, "W/")
	}
	return v.modified != "" && other.modified != "" && v.modified != other.modified
}

// pin takes the version of the first answer, and holds every later one to it,
// since some servers ignore If-Match.
func (o *object) pin(resp *http.Response, size int64) error {
	v := &version{size, resp.Header.Get("ETag"), resp.Header.Get("Last-Modified")}
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.key != "" && isPage(resp) && resp.StatusCode/100 == 2:
		return errPage
	case o.version == nil:
		o.version = v
	case o.version.differs(v) && isPage(resp) && resp.StatusCode/100 == 2:
		return errPage
	case o.version.differs(v):
		return blob.ErrChanged
	}
	return nil
}

// pinShort takes a 416, which says that the object ends at or before from.
func (o *object) pinShort(resp *http.Response, from, end int64) error {
	if v, _ := o.state(); v != nil {
		if from < v.size {
			return blob.ErrChanged
		}
		return beyondEnd(end, v.size)
	}
	size, err := strconv.ParseInt(strings.TrimPrefix(resp.Header.Get("Content-Range"), "bytes */"), 10, 64)
	switch {
	case err == nil && (size < 0 || size > from):
		return errors.New("the server answered 416 to a range that lies within the object")
	case err == nil:
		return o.pin(resp, size)
	case from == 0:
		return o.pin(resp, 0)
	}
	return beyondEnd(end, -1)
}

// contentRange returns which bytes an answer holds of how many, or of -1 if it
// does not say. Some servers send a part with the status 200.
func contentRange(resp *http.Response) (first, last, size int64, ok bool) {
	value, isBytes := strings.CutPrefix(resp.Header.Get("Content-Range"), "bytes ")
	span, total, _ := strings.Cut(value, "/")
	from, to, _ := strings.Cut(span, "-")
	first, firstErr := strconv.ParseInt(from, 10, 64)
	last, lastErr := strconv.ParseInt(to, 10, 64)
	size, sizeErr := strconv.ParseInt(total, 10, 64)
	if !isBytes || firstErr != nil || lastErr != nil || first < 0 || last < first {
		return 0, 0, 0, false
	}
	if total == "*" {
		return first, last, -1, true
	}
	return first, last, size, sizeErr == nil && last < size
}

// scatter reads an answer that holds the bytes from first to last into parts,
// and returns what is left of them.
func scatter(resp *http.Response, first, last int64, parts []blob.Range) ([]blob.Range, error) {
	errLength := fmt.Errorf("the server's answer has another length than the %d bytes that its Content-Range names", last-first+1)
	if resp.ContentLength >= 0 && resp.ContentLength != last-first+1 {
		return parts, errLength
	}
	at := first
	for len(parts) > 0 && parts[0].Offset <= last {
		part := &parts[0]
		if part.Offset > at {
			if _, err := io.CopyN(io.Discard, resp.Body, part.Offset-at); err != nil {
				return parts, early(err)
			}
		}
		n, err := io.ReadFull(resp.Body, part.Data[:min(int64(len(part.Data)), last+1-part.Offset)])
		part.Offset, part.Data = part.Offset+int64(n), part.Data[n:]
		at = part.Offset
		if err != nil {
			return parts, early(err)
		}
		if len(part.Data) == 0 {
			parts = parts[1:]
		}
	}
	// Reading up to the end also frees the connection for another request.
	if at > last {
		if n, _ := io.ReadFull(resp.Body, make([]byte, 1)); n > 0 {
			return parts, errLength
		}
	}
	return parts, nil
}

// early words an error of reading bytes that an answer has promised.
func early(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return cutShort(err)
	}
	return err
}

var errPage = errors.New("the server sent an HTML page, not data: it is probably a sign-in or error page")

// isPage reports whether an answer says that it is a web page.
func isPage(resp *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(resp.Header.Get("Content-Type")), "text/html")
}
