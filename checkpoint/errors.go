package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/checksums"
)

// The kinds of error, for errors.Is.
var (
	// ErrDamaged says that a file is not as it was written. See [DamageError].
	ErrDamaged = checksums.ErrDamaged
	// ErrNotCheckpoint says that a file lacks the marks of a checkpoint.
	ErrNotCheckpoint = checksums.ErrNotCheckpoint
	// ErrVersion says that a file has a format newer than this package reads.
	ErrVersion = checksums.ErrVersion
	// ErrNotFound says that a file has no variable or attribute of some name.
	ErrNotFound = errors.New("the checkpoint lacks an item")
	// ErrMismatch says that an item's type or shape is not the file's.
	ErrMismatch = errors.New("an item does not match the checkpoint")
	// ErrInvalid says that items contradict themselves or those of other
	// ranks, as when parts overlap or leave a gap.
	ErrInvalid = errors.New("the items are invalid")
	// ErrNoCheckpoint says that a [Series] has no checkpoint that verifies.
	ErrNoCheckpoint = errors.New("there is no sound checkpoint")
)

// A DamageError locates damage. It is an [ErrDamaged].
type DamageError struct {
	Path     string
	Variable string // empty if the damage lies outside the variables
	// The damage is in the bytes from Start to before End. In a compressed
	// checkpoint they count the plain bytes, unless the damage has left those
	// intact or cannot be traced to them.
	Start, End int64

	place, cause string
}

func (e *DamageError) Error() string {
	damage := checksums.DamageError{Variable: e.Variable, Place: e.place, Start: e.Start, End: e.End, Cause: e.cause}
	return e.Path + ": " + damage.Error()
}

func damageIn(path string, d *checksums.DamageError) *DamageError {
	return &DamageError{Path: path, Variable: d.Variable, Start: d.Start, End: d.End, place: d.Place, cause: d.Cause}
}

// inFile makes an error in reading a file, which may be nil, name that file.
func inFile(path string, err error) error {
	if d, ok := errors.AsType[*checksums.DamageError](err); ok {
		return damageIn(path, d)
	}
	if e, ok := errors.AsType[*fs.PathError](err); err == nil || ok && e.Path == path {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Unwrap returns [ErrDamaged].
func (e *DamageError) Unwrap() error { return ErrDamaged }

// about puts the file and the item before the message of err, which may be nil.
func about(path string, item *Item, err error) error {
	switch {
	case err == nil:
		return nil
	case item.attr != nil:
		return fmt.Errorf("%s: attribute %q: %w", path, item.name, err)
	}
	return fmt.Errorf("%s: variable %q: %w", path, item.name, err)
}

func nilComm(path string) error {
	return errkind.Errorf(ErrInvalid, "%s: the Comm is nil: a serial program needs no WithComm", path)
}
