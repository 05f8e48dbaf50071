package convert

import (
	"io"

	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/cli/output"
)

// A rewriter is a writer whose earlier bytes can be changed.
type rewriter struct {
	io.Writer
	io.WriterAt
	io.Seeker
}

// withRewrites takes a writer that leads to out. If out is a file that gets the
// bytes as they are, the result lets a format go back to a header, as FITS does
// for its checksums, and so spares it a temporary file.
func (f Format) withRewrites(w, out io.Writer) io.Writer {
	file, ok := out.(*output.File)
	if !ok || file.Replacement == nil || f.Codec != compressed.None {
		return w
	}
	return rewriter{w, file.Replacement, file.Replacement}
}
