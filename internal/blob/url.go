package blob

import (
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
)

// Scheme returns "http", "https", "s3" or "gs" for such a URL, and else "".
func Scheme(name string) string {
	scheme, _, found := strings.Cut(name, "://")
	scheme = strings.ToLower(scheme)
	if found && (scheme == "http" || scheme == "https" || scheme == "s3" || scheme == "gs") {
		return scheme
	}
	return ""
}

// IsURL reports whether an input's name is a URL, and not a path.
func IsURL(name string) bool { return Scheme(name) != "" }

// IsBucket reports whether a name is an s3 or gs URL.
func IsBucket(name string) bool { return Scheme(name) == "s3" || Scheme(name) == "gs" }

// Redact returns an input's name as messages and metadata may show it: a URL
// loses its user, password and query, which hold its secrets.
func Redact(name string) string {
	if !IsURL(name) {
		return name
	}
	scheme, rest, _ := strings.Cut(name, "://")
	authority, _, _ := strings.Cut(rest, "/")
	if IsBucket(name) && !strings.ContainsAny(authority, ":@") {
		return name // a key is literal, so a "?" in it starts no query
	}
	if _, err := url.Parse(name); err != nil && strings.Contains(rest, "@") {
		return scheme + "://…" // there is no telling where its password ends
	}
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	authority, _, _ = strings.Cut(rest, "/")
	return scheme + "://" + rest[strings.LastIndex(authority, "@")+1:]
}

// urlStart matches the start of a URL of any scheme, even a mistyped one, but no drive's letter.
var urlStart = regexp.MustCompile(`^\s*[A-Za-z][A-Za-z0-9+]+:/+`)

// CheckScheme refuses a name that is no path and looks like a URL, but not one that
// can be read. It repeats only the start, since the rest may hold a password or a token.
func CheckScheme(name string) error {
	start := urlStart.FindString(name)
	if start == "" || IsURL(name) {
		return nil
	}
	if _, err := os.Lstat(name); err == nil {
		return nil
	}
	return errkind.Errorf(fs.ErrNotExist, "the input that starts with %q is no http, https, s3 or gs URL, and no file", start)
}
