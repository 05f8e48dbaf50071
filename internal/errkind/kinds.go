package errkind

import "errors"

// The kinds of error in reading and writing files, which package formats documents.
var (
	ErrNotFound    = errors.New("no such name")
	ErrSelection   = errors.New("invalid selection")
	ErrTruncated   = errors.New("truncated file")
	ErrMalformed   = errors.New("malformed file")
	ErrUnsupported = errors.New("unsupported content")
	ErrMismatch    = errors.New("the tables differ")
	ErrValue       = errors.New("value does not fit")
)

// ErrEmpty is the kind of [ErrSelection] that is well written, but finds nothing.
var ErrEmpty = Errorf(ErrSelection, "empty selection")
