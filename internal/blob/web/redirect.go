package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dtio/dtio/internal/blob"
)

const maxRedirects = 12

// send returns the last answer to r. It follows redirects itself, since an
// [http.Client] hands Authorization on to subdomains and other ports.
func (c *Client) send(ctx context.Context, r *request, home endpoint) (*http.Response, error) {
	if r.shortcut != nil {
		if known := r.shortcut.Load(); known != nil {
			resp, err := c.follow(ctx, r, home, known)
			if err != nil || !hasExpired(resp.StatusCode) {
				return resp, err
			}
			discard(resp)
			r.shortcut.CompareAndSwap(known, nil)
		}
	}
	return c.follow(ctx, r, home, home.url)
}

// hasExpired reports whether a status is one that a signed URL gives when its time is up.
func hasExpired(status int) bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusGone}, status)
}

// A loginGate lets one request at a time log in. The others then have its cookie.
type loginGate struct {
	held   chan struct{}
	logins atomic.Int64
}

// enter waits for the gate, and returns the function to leave it by.
func (g *loginGate) enter(ctx context.Context) (leave func(), err error) {
	select {
	case g.held <- struct{}{}:
		return func() { <-g.held }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// follow sends r to a URL, and on to wherever that leads.
func (c *Client) follow(ctx context.Context, r *request, home endpoint, to *url.URL) (*http.Response, error) {
	var via []*http.Request
	loginsBefore, atGate := c.login.logins.Load(), false
	for len(via) <= maxRedirects {
		req, err := c.prepare(ctx, r, home, to)
		if err != nil {
			return nil, err
		}
		isLogin := !sameOrigin(to, home.url) && req.Header.Get("Authorization") != ""
		if isLogin && !atGate {
			leave, err := c.login.enter(ctx)
			if err != nil {
				return nil, passingError{err}
			}
			atGate = true
			if c.login.logins.Load() != loginsBefore {
				leave()
				to = home.url
				continue
			}
			defer leave()
			defer c.login.logins.Add(1)
		}
		if len(via) > 0 && c.HTTP.CheckRedirect != nil {
			if err := c.HTTP.CheckRedirect(req, via); err != nil {
				return nil, fmt.Errorf("the client does not follow the redirect to %s: %w", to.Host, err)
			}
		}
		via = append(via, req)
		resp, err := c.transport.RoundTrip(req)
		if err != nil {
			return nil, c.unreachable(ctx, to.Host, err)
		}
		resp.Request = req
		c.jar.SetCookies(to, resp.Cookies())
		switch {
		case c.learnRegion(r, home, resp):
			home, err = c.resolve(ctx, &r.address)
			to = home.url
		case resp.StatusCode/100 == 3 && resp.Header.Get("Location") != "":
			to, err = redirection(to, resp.Header.Get("Location"))
		default:
			if r.shortcut != nil && resp.StatusCode/100 == 2 && to != home.url {
				r.shortcut.Store(to)
			}
			return resp, nil
		}
		discard(resp)
		if err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the server redirects more than %d times, as it may after a failed login", maxRedirects)
}

// prepare returns one hop of r, with only those credentials that belong to its host.
func (c *Client) prepare(ctx context.Context, r *request, home endpoint, to *url.URL) (*http.Request, error) {
	target := *to
	target.User = nil
	req := (&http.Request{Method: http.MethodGet, URL: &target, Host: target.Host, Header: http.Header{}}).WithContext(ctx)
	switch atHome := sameOrigin(to, home.url); {
	case isPresigned(to): // a second proof of identity makes it fail
	case r.bucket != "":
		if atHome && c.Credentials != nil {
			var err error
			r.signed, err = c.Credentials.Sign(req, r.scheme, home.region)
			if err != nil {
				return nil, credentialsError(err)
			}
		}
	case atHome && home.url.User != nil:
		password, _ := home.url.User.Password()
		req.SetBasicAuth(home.url.User.Username(), password)
	case to.Scheme == "https":
		if entry, ok := c.netrc().find(to); ok {
			req.SetBasicAuth(entry.login, entry.password)
		}
	}
	// These come after the signature, since proxies change them.
	maps.Copy(req.Header, r.header)
	req.Header.Set("Accept-Encoding", "identity")
	req.Header.Set("User-Agent", "dtio")
	for _, cookie := range c.jar.Cookies(to) {
		req.AddCookie(cookie)
	}
	return req, nil
}

// sameOrigin reports whether what is meant for home may go to u: it is the same
// server, or the same host's HTTPS in place of its HTTP.
func sameOrigin(u, home *url.URL) bool {
	if !strings.EqualFold(u.Hostname(), home.Hostname()) {
		return false
	}
	return u.Scheme == home.Scheme && portOf(u) == portOf(home) || u.Scheme == "https" && portOf(u) == "443" && portOf(home) == "80"
}

func portOf(u *url.URL) string {
	switch {
	case u.Port() != "":
		return u.Port()
	case u.Scheme == "https":
		return "443"
	}
	return "80"
}

// isPresigned knows the signatures of S3, CloudFront, Google and Azure.
func isPresigned(u *url.URL) bool {
	for name := range u.Query() {
		if slices.Contains([]string{"x-amz-signature", "x-goog-signature", "signature", "sig"}, strings.ToLower(name)) {
			return true
		}
	}
	return false
}

func redirection(from *url.URL, location string) (*url.URL, error) {
	to, err := from.Parse(location)
	switch {
	case err != nil || to.Host == "" || to.Scheme != "http" && to.Scheme != "https":
		return nil, errors.New("the server redirects to something that is no HTTP URL")
	case IsMetadataHost(to.Hostname()):
		return nil, fmt.Errorf("the server redirects to %s, the address of a cloud machine's own secrets", blob.Redact(to.String()))
	}
	return to, nil
}

var ec2Metadata = netip.MustParsePrefix("fd00:ec2::/32")

// IsMetadataHost reports whether a host is one at which a cloud tells a machine its credentials.
func IsMetadataHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().IsLinkLocalUnicast() || ec2Metadata.Contains(ip)
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	return host == "metadata.google.internal" || host == "metadata"
}

// discard ends an answer so that its connection can be used again.
func discard(resp *http.Response) {
	_, _ = io.CopyN(io.Discard, resp.Body, maxErrorBody) // at worst the connection is lost
	resp.Body.Close()
}
