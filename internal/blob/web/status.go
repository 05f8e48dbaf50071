package web

import (
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dtio/dtio/internal/errkind"
)

const maxErrorBody = 16 << 10

// A statusError is an answer that refuses a request.
type statusError struct {
	status     int
	code       string // a bucket's name for the error, or ""
	expired    bool   // the bucket says that a signature's time is up
	remark     string
	retryAfter time.Duration
}

func (e *statusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", e.status, http.StatusText(e.status)))
	if e.code != "" {
		text += " (" + e.code + ")"
	}
	return text + e.remark
}

// Is tells an absent object, which only a 404 is, and a forbidden one.
func (e *statusError) Is(target error) bool {
	switch e.status {
	case http.StatusNotFound:
		return target == fs.ErrNotExist && e.code != "NoSuchBucket"
	case http.StatusUnauthorized, http.StatusForbidden:
		return target == fs.ErrPermission
	}
	return false
}

func (e *statusError) isOverload() bool {
	return e.status == http.StatusTooManyRequests || e.status == http.StatusServiceUnavailable
}

func (e *statusError) mayPass() bool {
	return e.isOverload() || e.code == "RequestTimeout" || slices.Contains([]int{
		http.StatusRequestTimeout, http.StatusInternalServerError, http.StatusBadGateway, http.StatusGatewayTimeout,
	}, e.status)
}

// mayHideAbsence reports whether this is how S3 answers for an absent key to one
// who may not list the bucket. Wrong or expired credentials are not.
func (e *statusError) mayHideAbsence() bool {
	return e.status == http.StatusForbidden && (e.code == "" || e.code == "AccessDenied") && !e.expired
}

// refusal returns the error that an answer stands for. Of its body it keeps only
// the code, since the rest may quote the request's signature.
func (c *Client) refusal(r *request, resp *http.Response) error {
	e := &statusError{status: resp.StatusCode, retryAfter: retryAfter(resp.Header.Get("Retry-After"))}
	var document struct{ Code, Message string }
	text, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status matters more
	if xml.Unmarshal(text, &document) == nil && len(document.Code) <= 40 && consistsOf(document.Code, alphanumeric) {
		e.code, e.expired = document.Code, strings.Contains(strings.ToLower(document.Message), "expired")
	}
	last := resp.Request
	isDenied := e.Is(fs.ErrPermission) || e.code == "ExpiredToken" || e.code == "InvalidToken"
	switch {
	case e.mayPass() && e.retryAfter > c.patience.maxPause:
		e.remark = fmt.Sprintf(", and asks for a pause of %v", e.retryAfter.Round(time.Second))
	case !isDenied:
	case r.signed:
		return errkind.WithHint(e, "anonymous", "sends no credentials, as wrong ones are refused even by a public bucket")
	case r.bucket != "" && c.SuggestInstance:
		e.remark = " to a request without credentials"
		return errkind.WithHint(e, "instance-credentials", "uses those of a cloud machine")
	case r.bucket != "":
		e.remark = " to a request without credentials"
	case isPresigned(last.URL):
		e.remark = ": the URL's signature is wrong or has expired"
	case last.Header.Get("Authorization") != "":
		e.remark = ": " + last.URL.Hostname() + " does not accept the login"
	case e.status == http.StatusUnauthorized:
		e.remark = ": " + last.URL.Hostname() + " wants a login, which an entry in .netrc gives over https"
	}
	return e
}

// retryAfter reads a number of seconds or a date (RFC 9110, 10.2.3).
func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

func credentialsError(err error) error {
	return errkind.WithHint(fmt.Errorf("cannot get credentials: %s", err.Error()), "anonymous", "does without them")
}
