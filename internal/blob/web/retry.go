package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// patience says how long a server may fail before that is an error.
type patience struct {
	tries      uint
	firstPause time.Duration // it doubles with each try
	maxPause   time.Duration // that a server may ask for
	stall      time.Duration // without a byte
}

var usualPatience = patience{tries: 7, firstPause: 100 * time.Millisecond, maxPause: time.Minute, stall: 30 * time.Second}

// maxStalls of one request end it, since each takes so long.
const maxStalls = 2

// A request is a GET, as often as it has to be sent.
type request struct {
	address
	header http.Header
	// shortcut, if not nil, keeps where the redirects led, for later requests.
	shortcut *atomic.Pointer[url.URL]
	signed   bool // the last try had a cloud's credentials
}

// A passingError is a failure that another try may not meet.
type passingError struct{ error }

func (e passingError) Unwrap() error { return e.error }

var errStalled = errors.New("the server has sent nothing")

// do sends r and has use read an answer of status 2xx or 416. It does both
// again after a failure that may pass, such as a cut body.
func (c *Client) do(ctx context.Context, r *request, use func(*http.Response) error) error {
	if err := c.slots.acquire(ctx); err != nil {
		return err
	}
	overloaded := false
	defer func() { c.slots.release(overloaded) }()

	var tries, stalls int
	var last error
	pauses := &backoff.ExponentialBackOff{
		InitialInterval: c.patience.firstPause, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: c.patience.maxPause,
	}
	_, err := backoff.Retry(ctx, func() (none struct{}, _ error) {
		tries++
		last = c.try(ctx, r, use)
		if errors.Is(last, errStalled) {
			stalls++
		}
		status, answered := errors.AsType[*statusError](last)
		_, passing := errors.AsType[passingError](last)
		switch {
		case last == nil:
			return none, nil
		case answered && status.mayPass() && status.retryAfter <= c.patience.maxPause:
			overloaded = overloaded || status.isOverload()
			if status.retryAfter > 0 {
				return none, &backoff.RetryAfterError{Duration: status.retryAfter}
			}
			return none, last
		case passing && stalls < maxStalls:
			return none, last
		}
		return none, backoff.Permanent(last)
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(c.patience.tries), backoff.WithMaxElapsedTime(0))
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case tries > 1:
		return fmt.Errorf("%w (tried %d times)", unlessLocalAbsence(last), tries)
	}
	return unlessLocalAbsence(last)
}

// unlessLocalAbsence keeps a file that this machine lacks, such as the folder for
// temporary files, from passing for a key that the server lacks.
func unlessLocalAbsence(err error) error {
	if _, answered := errors.AsType[*statusError](err); !answered && errors.Is(err, fs.ErrNotExist) {
		return errors.New(err.Error())
	}
	return err
}

// try sends r once.
func (c *Client) try(ctx context.Context, r *request, use func(*http.Response) error) error {
	if c.HTTP.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.HTTP.Timeout)
		defer cancel()
	}
	// Credentials may take longer to come than a server may be silent.
	home, err := c.resolve(ctx, &r.address)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := c.patience.stall
	watchdog := time.AfterFunc(stall, func() { cancel(fmt.Errorf("%w for %v", errStalled, stall)) })
	defer watchdog.Stop()

	resp, err := c.send(ctx, r, home)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	watchdog.Reset(stall)
	resp.Body = &body{resp.Body, ctx, func(n int) {
		watchdog.Reset(stall)
		c.count(n)
	}}
	if resp.StatusCode/100 != 2 && resp.StatusCode != http.StatusRequestedRangeNotSatisfiable {
		return c.refusal(r, resp)
	}
	return use(resp)
}

// A body reports its progress, and words its failures.
type body struct {
	io.ReadCloser
	ctx      context.Context
	progress func(n int)
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.progress(n)
	switch {
	case err == nil, err == io.EOF: //nolint:errorlint // only the bare io.EOF is a clean end
		return n, err
	case b.ctx.Err() != nil:
		return n, passingError{context.Cause(b.ctx)}
	}
	return n, cutShort(err)
}

// cutShort does not wrap its cause, lest a cut answer pass for the end of the file.
func cutShort(cause error) error {
	return passingError{fmt.Errorf("the server's answer was cut short: %s", cause.Error())}
}

// unreachable words a failure to get any answer from a host.
func (c *Client) unreachable(ctx context.Context, host string, err error) error {
	if ctx.Err() != nil {
		return passingError{context.Cause(ctx)}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // which has no URL in it
	}
	op, isNetwork := errors.AsType[*net.OpError](err)
	dns, isDNS := errors.AsType[*net.DNSError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), strings.Contains(err.Error(), "server closed"):
		return passingError{fmt.Errorf("%s closed the connection without an answer", host)}
	case strings.Contains(err.Error(), "malformed"):
		// The message quotes the line, which may be a redirect with its signature.
		return fmt.Errorf("%s does not answer in valid HTTP", host)
	}
	err = fmt.Errorf("cannot reach %s: %w", host, err)
	// A host that has never answered is more likely misspelt than restarting.
	neverThere := isNetwork && (op.Op == "dial" || op.Op == "proxyconnect") && !op.Timeout() && c.fetched.Load() == 0
	if isDNS && dns.IsTemporary && c.fetched.Load() > 0 || isNetwork && !isDNS && !neverThere && op.Op != "remote error" {
		return passingError{err}
	}
	return err
}
