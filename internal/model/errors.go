package model

import (
	"fmt"
	"strings"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
)

// The kinds of error, which package formats documents.
var (
	ErrNotFound    = errkind.ErrNotFound
	ErrSelection   = errkind.ErrSelection
	ErrEmpty       = errkind.ErrEmpty
	ErrTruncated   = errkind.ErrTruncated
	ErrMalformed   = errkind.ErrMalformed
	ErrUnsupported = errkind.ErrUnsupported
	ErrValue       = errkind.ErrValue
)

// Errorf is fmt.Errorf for an error that is also of the given kind, whose own
// text it does not repeat.
func Errorf(kind error, format string, args ...any) error {
	return errkind.Errorf(kind, format, args...)
}

// plain and listNames make names safe for a message.
func plain(name string) string        { return display.Name(name) }
func listNames(names []string) string { return display.Names(names) }

// notFound words the error for a name that is not among names.
func notFound(what, name string, names []string) error {
	if len(names) == 0 {
		return Errorf(ErrNotFound, "there is no %s %q, nor any other", what, name)
	}
	hint := ""
	if near := display.NearestName(name, names); near != "" {
		hint = fmt.Sprintf(" (did you mean %q?)", near)
	}
	return Errorf(ErrNotFound, "there is no %s %q%s; the %ss are %s", what, name, hint, what, listNames(names))
}

// describeDims words dimensions as "(time=1, lat=90)".
func describeDims(dims []Dim) string {
	parts := make([]string, len(dims))
	for i, d := range dims {
		parts[i] = fmt.Sprintf("%s=%d", plain(d.Name), d.Len)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
