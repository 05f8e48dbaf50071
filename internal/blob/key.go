package blob

import (
	"io/fs"
	"math"
	"strings"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
)

// CheckKey refuses a key that could lead out of a store.
func CheckKey(key string) error {
	for part := range strings.SplitSeq(key, "/") {
		if part == "" || part == ".." || part == "." && key != "." || strings.ContainsRune(part, 0) {
			return errkind.Errorf(errkind.ErrUnsupported, "%q is not a plain path inside the folder", key)
		}
	}
	return nil
}

// Absent returns the error for a key that a store does not have.
func Absent(key string) error { return &fs.PathError{Op: "open", Path: key, Err: fs.ErrNotExist} }

// ShortTail returns the error for an object that is shorter than the tail asked of it.
func ShortTail(size int64, wanted int) error {
	return errkind.Errorf(errkind.ErrTruncated, "needs the last %s bytes but the file has only %s: it is truncated",
		display.Thousands(int64(wanted)), display.Thousands(size))
}

// Buffer returns room for the size bytes under key, as [Store.Get] promises it.
func Buffer(key string, buf []byte, size, limit int64) ([]byte, error) {
	if size > min(limit, math.MaxInt) {
		return nil, errkind.Errorf(errkind.ErrMalformed, "%s has %s bytes, where at most %s can be right",
			key, display.Thousands(size), display.Thousands(limit))
	}
	if int64(cap(buf)) < size {
		return make([]byte, size), nil
	}
	return buf[:size], nil
}
