package checksums

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/format/cdf"
)

// The kinds of error, which package checkpoint documents.
var (
	ErrDamaged       = errors.New("the checkpoint is damaged")
	ErrNotCheckpoint = errors.New("it is not a checkpoint")
	ErrVersion       = errors.New("the checkpoint's format is newer")
)

// A DamageError locates damage in the bytes from Start to before End.
type DamageError struct {
	Variable   string
	Place      string // where there is no Variable
	Start, End int64
	Cause      string
	Truncated  bool
}

func (e *DamageError) Error() string {
	place := e.Place
	if e.Variable != "" {
		place = fmt.Sprintf("variable %q", e.Variable)
	}
	return fmt.Sprintf("%s is damaged in bytes %d to %d: %s", place, e.Start, max(e.End-1, e.Start), e.Cause)
}

func (e *DamageError) Unwrap() error { return ErrDamaged }

// Damaged returns the error for a place outside the variables.
func Damaged(place string, start, end int64, cause string) *DamageError {
	return &DamageError{Place: place, Start: start, End: end, Cause: cause}
}

// IsDamage tells errors in the bytes from failures to get them.
func IsDamage(err error) bool {
	kinds := []error{io.EOF, io.ErrUnexpectedEOF, compressed.ErrCorrupt, cdf.ErrFormat, cdf.ErrLimit}
	return slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
}

// because gives e the cause of a read that ended short.
func (e *DamageError) because(err error) *DamageError {
	if e.Cause = err.Error(); !errors.Is(err, compressed.ErrCorrupt) {
		e.Cause, e.Truncated = "the file is truncated", true
	}
	return e
}
