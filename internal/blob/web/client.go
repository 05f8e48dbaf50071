// Package web reads objects over HTTP. S3 and Google Cloud Storage share its
// ranged GET and its XML listings, and differ only in address and signature.
//
// No error of this package holds a URL's query or user, nor any text that a
// server chose, other than the name of an error code.
package web

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/cookiejar"
	"sync"
	"sync/atomic"
	"time"
)

// Credentials know a user's accounts with the clouds.
type Credentials interface {
	// S3 makes ready to sign, and returns the region and the endpoint that the
	// user's settings name. Either may be "".
	S3(ctx context.Context) (region, endpoint string, err error)
	// Sign authorises a request to "s3" or "gs", and reports whether it had anything to do so with.
	Sign(req *http.Request, scheme, region string) (bool, error)
}

// Config is what a user may choose. Its functions are called from many goroutines.
type Config struct {
	HTTP        *http.Client // nil for one that suits many ranges at once
	Credentials Credentials  // nil for none
	// SuggestInstance says that Credentials could also ask the machine for its own, and do not.
	SuggestInstance bool
	// ForbiddenIsAbsent takes a 403 for a key of a store to mean that it is absent.
	ForbiddenIsAbsent bool
	Note              func(text string)
	Progress          func(fetched int64) // the bytes so far
}

// A Client holds connections, cookies and cached blocks. It is safe for concurrent use.
type Client struct {
	Config
	transport http.RoundTripper
	jar       http.CookieJar
	netrc     func() netrc
	patience  patience

	slots   slots
	cache   cache
	fetched atomic.Int64
	regions sync.Map // of each bucket that S3 has placed
	login   loginGate
}

// NewClient returns a client. It reads no file and sends no request yet.
func NewClient(config Config) *Client {
	c := &Client{Config: config, netrc: sync.OnceValue(readNetrc), patience: usualPatience}
	if c.HTTP == nil {
		c.HTTP = &http.Client{Transport: newTransport()}
	}
	c.transport = cmp.Or(c.HTTP.Transport, http.DefaultTransport)
	c.jar = c.HTTP.Jar
	if c.jar == nil {
		c.jar, _ = cookiejar.New(nil) // it never fails
	}
	c.slots.taken = make(chan struct{}, maxInFlight)
	c.login.held = make(chan struct{}, 1)
	return c
}

// newTransport speaks only HTTP/1.1, since stores limit the speed of each
// connection and HTTP/2 would put all requests on one.
func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         new(net.Dialer).DialContext,
		TLSClientConfig:     &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(0)},
		DisableCompression:  true,
		MaxIdleConnsPerHost: maxInFlight,
		IdleConnTimeout:     30 * time.Second,
	}
}

// CloseIdleConnections closes the connections that no request is using.
func (c *Client) CloseIdleConnections() { c.HTTP.CloseIdleConnections() }

func (c *Client) count(bytes int) {
	total := c.fetched.Add(int64(bytes))
	if c.Progress != nil && bytes > 0 {
		c.Progress(total)
	}
}

const (
	// maxInFlight requests wait for an answer at once. A server that says it is
	// overloaded gets fewer, down to minInFlight.
	maxInFlight, minInFlight = 128, 4
	// calmRequests must succeed for one more to be allowed in flight again.
	calmRequests = 32
)

// slots limits the requests in flight.
type slots struct {
	taken chan struct{}

	mu            sync.Mutex
	retired, calm int
}

func (s *slots) acquire(ctx context.Context) error {
	select {
	case s.taken <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// release gives a slot back, or retires it if its request found the server overloaded.
func (s *slots) release(overloaded bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if overloaded && s.retired < maxInFlight-minInFlight {
		s.retired, s.calm = s.retired+1, 0
		return
	}
	<-s.taken
	s.calm++
	if s.retired > 0 && s.calm >= calmRequests {
		s.retired, s.calm = s.retired-1, 0
		<-s.taken
	}
}
