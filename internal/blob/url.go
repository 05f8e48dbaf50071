package blob

import (
	"net/url"
	"strings"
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
