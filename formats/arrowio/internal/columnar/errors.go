package columnar

import (
	"context"
	"errors"
	"fmt"

	"github.com/dtio/dtio/internal/errkind"
)

// The limits of both formats.
const (
	// MaxDecoded bounds the bytes of a page or a buffer, and of the strings or
	// lists of a chunk.
	MaxDecoded = 1 << 30
	// MaxHeader bounds a footer or a header.
	MaxHeader = 256 << 20
	// MaxDepth bounds the nesting of a schema, and MaxFields its fields.
	MaxDepth  = 64
	MaxFields = 1 << 20
)

// The errors for input past those limits.
var (
	ErrTooLarge = errkind.Errorf(errkind.ErrUnsupported,
		"one page, buffer or short run of its rows is over the limit of 1 GiB: write the file with smaller row groups or batches")
	ErrTooDeep = errkind.Errorf(errkind.ErrUnsupported, "its columns are nested past the limit of %d levels", MaxDepth)
	ErrTooWide = errkind.Errorf(errkind.ErrUnsupported, "its schema is over the limit of %d fields", MaxFields)
)

// Truncated returns the error for a file that ends too early.
func Truncated(need, size int64) error {
	return errkind.Errorf(errkind.ErrTruncated, "it needs bytes up to %d but ends at %d: it is truncated", need, size)
}

// A readError comes from the file's reader, and so says nothing of its content.
type readError struct{ error }

func (e readError) Unwrap() error { return e.error }

// Guarded runs a parser, and reports as damage its errors that have no kind. So
// it does its panics, since FlatBuffers' accessors have no other way to fail.
func Guarded(parse func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			panic(cause) // a mapped file has shrunk, which the caller's guard reports
		default:
			err = fmt.Errorf("%v", cause)
		}
		if err != nil && !hasKind(err) {
			err = errkind.Errorf(errkind.ErrMalformed, "it is damaged: %w", err)
		}
	}()
	return parse()
}

func hasKind(err error) bool {
	for _, kind := range []error{
		errkind.ErrMalformed, errkind.ErrTruncated, errkind.ErrUnsupported, errkind.ErrValue,
		context.Canceled, context.DeadlineExceeded,
	} {
		if errors.Is(err, kind) {
			return true
		}
	}
	return errors.As(err, new(readError))
}
