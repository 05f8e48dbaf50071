package dtio

import (
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/input"
)

// A FormatError reports a file that [Open] recognises and does not read. It is
// also a [formats.ErrUnsupported].
type FormatError struct {
	Name string // of the file
	// Format is "hdf4", "grib", "parquet", "arrow",
	// "arrows", "xz" or "tar"; or, for what a failed download leaves,
	// "html", "xml", "lfs" or "empty".
	Format string
}

func (e *FormatError) Error() string {
	if format := input.Formats.Named(e.Format); format != nil && format.Refusal != "" {
		return e.Name + ": " + format.Refusal
	}
	return e.Name + ": the format " + e.Format + " is not read"
}

// Unwrap returns [formats.ErrUnsupported].
func (e *FormatError) Unwrap() error { return formats.ErrUnsupported }
