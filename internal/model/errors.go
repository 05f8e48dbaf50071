package model

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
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
	if near := nearestName(name, names); near != "" {
		hint = fmt.Sprintf(" (did you mean %q?)", near)
	}
	return Errorf(ErrNotFound, "there is no %s %q%s; the %ss are %s", what, name, hint, what, listNames(names))
}

// nearestName returns the one of names that name is most likely a slip for, or "".
func nearestName(name string, names []string) (best string) {
	least := min(len(name)/3+2, len(name), 4)
	for _, candidate := range names {
		if max(len(candidate)-len(name), len(name)-len(candidate)) >= least {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	return best
}

// describeDims words dimensions as "(time=1, lat=90)".
func describeDims(dims []Dim) string {
	parts := make([]string, len(dims))
	for i, d := range dims {
		parts[i] = fmt.Sprintf("%s=%d", plain(d.Name), d.Len)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
