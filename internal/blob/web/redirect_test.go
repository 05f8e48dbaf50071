package web

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/testkit/webtest"
)

func redirecting(to func() string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to(), http.StatusFound) }
}

func hostOf(s *webtest.Server) string { return s.Listener.Addr().String() }

func writeNetrc(t *testing.T, text string) {
	path := filepath.Join(t.TempDir(), "netrc")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	t.Setenv("NETRC", path)
}

func TestTheEndOfARedirectIsKeptUntilItExpires(t *testing.T) {
	var valid atomic.Int64
	signature := func() string { return strconv.FormatInt(valid.Load(), 10) }
	store := webtest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("X-Amz-Signature") != signature() {
			webtest.Refuse(w, http.StatusForbidden, "AccessDenied")
			return
		}
		webtest.Bytes(content)(w, r)
	})
	front := webtest.Serve(t, redirecting(func() string { return store.URL + "/a?X-Amz-Signature=" + signature() }))
	o := open(t, front.URL)
	require.NoError(t, read(t, o, far, 10))
	assert.Len(t, front.Requests(), 1)
	valid.Add(1)
	require.NoError(t, read(t, o, 2*far, 10))
	require.NoError(t, read(t, o, 3*far, 10))
	assert.Len(t, front.Requests(), 2)
}

func TestNoSecretFollowsARedirectToAnotherServer(t *testing.T) {
	other := webtest.Serve(t, webtest.Bytes(content))
	home := webtest.Serve(t, redirecting(func() string { return other.URL + "/b" }))
	require.NoError(t, read(t, open(t, "http://ada:hush@"+hostOf(home)+"/a?token=hush"), far, 10))
	_, password, _ := home.Requests()[0].BasicAuth()
	assert.Equal(t, "hush", password)
	for _, r := range other.Requests() {
		assert.Empty(t, r.Header.Get("Authorization"))
		assert.NotContains(t, fmt.Sprint(r.URL, r.Header), "hush")
	}
}

// The data host sends a stranger to the login host, which sends them back with a
// code. That earns a cookie, and the cookie a signed URL at a third host.
func TestALoginAtAnotherHostIsMadeOnce(t *testing.T) {
	var data *webtest.Server
	store := webtest.ServeTLS(t, webtest.Bytes(content[:100]))
	login := webtest.ServeTLS(t, func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "two words" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, data.URL+r.URL.Path+"?code=1", http.StatusFound)
	})
	data = webtest.ServeTLS(t, func(w http.ResponseWriter, r *http.Request) {
		_, noCookie := r.Cookie("session")
		to := login.URL + r.URL.Path
		if r.URL.Query().Has("code") {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "1", Path: "/"})
			to = r.URL.Path
		} else if noCookie == nil {
			to = store.URL + r.URL.Path + "?Signature=hush"
		}
		http.Redirect(w, r, to, http.StatusFound)
	})
	getAll := func(netrc string) error {
		writeNetrc(t, netrc)
		s := storeAt(t, hastyClient(t, Config{HTTP: data.Client()}), data.URL)
		var group errgroup.Group
		for i := range 4 {
			group.Go(func() error {
				_, err := s.Get(t.Context(), strconv.Itoa(i), nil, 100)
				return err
			})
		}
		return group.Wait()
	}
	require.NoError(t, getAll(fmt.Sprintf("machine %s login ada password \"two words\"\nmachine %s login a password b", hostOf(login), hostOf(store))))
	assert.Len(t, login.Requests(), 1)
	for _, r := range append(data.Requests(), store.Requests()...) {
		assert.Empty(t, r.Header.Get("Authorization"), r.URL)
	}

	err := getAll("machine " + hostOf(login) + " login ada password wrong")
	assert.ErrorIs(t, err, fs.ErrPermission)
	assert.ErrorContains(t, err, "does not accept the login")
	assert.ErrorContains(t, getAll("default login ada password \"two words\""), "wants a login, which an entry in .netrc gives")
}

func TestANetrcEntryIsNotSentOverPlainHTTP(t *testing.T) {
	writeNetrc(t, "machine 127.0.0.1 login ada password hush")
	server := webtest.Serve(t, webtest.Bytes(content))
	open(t, server.URL)
	assert.Empty(t, server.Requests()[0].Header.Get("Authorization"))
}

func TestNetrcAsPeopleWriteIt(t *testing.T) {
	text := "\uFEFF# mine\r\nmachine A.example\r\n\tlogin ada\r\n\tpassword p#1\r\nmacdef init\r\nmachine x login y\r\n\r\n" +
		"machine b.example password \"a \\\"b\" account z login bob\nmachine a.example login late password late\ndefault login all password all"
	assert.Equal(t, netrc{"a.example": {"ada", "p#1"}, "b.example": {"bob", `a "b`}}, parseNetrc(text))
}

func TestBadRedirectsAreErrors(t *testing.T) {
	for want, to := range map[string]string{"more than 12 times": "/again?token=hush", "no HTTP URL": "file:///hush"} {
		err := openError(t, webtest.Serve(t, redirecting(func() string { return to })).URL)
		assert.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hush")
	}
}

func TestTheCallersClientMayRefuseARedirect(t *testing.T) {
	server := webtest.Serve(t, redirecting(func() string { return "/b" }))
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	_, err := hastyClient(t, Config{HTTP: client}).Locate(t.Context(), server.URL, blob.Search{})
	assert.ErrorContains(t, err, "does not follow the redirect")
	assert.Len(t, server.Requests(), 1)
}

// Only names are compared here: nothing is sent.
func TestMetadataHostsAreKnownByName(t *testing.T) {
	for _, host := range []string{"169.254.0.1", "fd00:ec2::1", "::ffff:169.254.0.1", "Metadata.Google.Internal."} {
		assert.True(t, IsMetadataHost(host), host)
	}
	for _, host := range []string{"127.0.0.1", "10.0.0.1", "metadata.example"} {
		assert.False(t, IsMetadataHost(host), host)
	}
}

func TestWhatCountsAsTheSameServer(t *testing.T) {
	for pair, want := range map[string]bool{
		"https://a.example https://A.example:443/x": true,
		"http://a.example https://a.example":        true,
		"https://a.example http://a.example":        false,
		"https://a.example https://b.a.example":     false,
		"https://a.example https://a.example:444":   false,
	} {
		from, to, _ := strings.Cut(pair, " ")
		home, _ := url.Parse(from)
		u, _ := url.Parse(to)
		assert.Equal(t, want, sameOrigin(u, home), pair)
	}
}
