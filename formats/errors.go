package formats

import (
	"github.com/dtio/dtio/internal/errkind"
)

// The kinds of error, for errors.Is.
var (
	// ErrNotFound reports a variable, column or coordinate that the file lacks.
	ErrNotFound = errkind.ErrNotFound
	// ErrSelection reports a slice, a choice by coordinate or a description of
	// bare values that is wrongly written or does not suit the array.
	ErrSelection = errkind.ErrSelection
	// ErrTruncated reports that the file ends before bytes that are wanted.
	ErrTruncated = errkind.ErrTruncated
	// ErrMalformed reports a file that breaks the rules of its format.
	ErrMalformed = errkind.ErrMalformed
	// ErrUnsupported reports a format or feature that is recognised but not
	// read, or a file past a stated limit.
	ErrUnsupported = errkind.ErrUnsupported
	// ErrMismatch reports files or tables that cannot be joined or appended, because
	// their columns, types, units or grids differ.
	ErrMismatch = errkind.ErrMismatch
	// ErrValue reports a value, or a null, that the target type cannot hold.
	ErrValue = errkind.ErrValue
)
