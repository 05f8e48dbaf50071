package model

import (
	"fmt"
	"strings"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
)

// notFound words the error for a name that is not among names.
func notFound(what, name string, names []string) error {
	if len(names) == 0 {
		return errkind.Errorf(errkind.ErrNotFound, "there is no %s %q, nor any other", what, name)
	}
	hint := ""
	if near := display.NearestName(name, names); near != "" {
		hint = fmt.Sprintf(" (did you mean %q?)", near)
	}
	return errkind.Errorf(errkind.ErrNotFound, "there is no %s %q%s; the %ss are %s", what, name, hint, what, display.Names(names))
}

// describeDims words dimensions as "(time=1, lat=90)".
func describeDims(dims []Dim) string {
	parts := make([]string, len(dims))
	for i, d := range dims {
		parts[i] = fmt.Sprintf("%s=%d", display.Name(d.Name), d.Len)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
