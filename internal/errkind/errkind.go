// Package errkind makes errors that errors.Is can tell apart by a kind whose own
// text their message does not repeat.
package errkind

import "fmt"

// Errorf is fmt.Errorf for an error that is also of the given kind.
func Errorf(kind error, format string, args ...any) error {
	return &kindError{kind, fmt.Errorf(format, args...)}
}

type kindError struct{ kind, err error }

func (e *kindError) Error() string   { return e.err.Error() }
func (e *kindError) Unwrap() []error { return []error{e.kind, e.err} }
