package netcdf

import (
	"errors"
	"fmt"
	"io"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/format/checksums"
)

// verifying returns r, or for a checkpoint a reader that verifies what it reads.
func verifying(name string, r io.ReaderAt, size int64, file *cdf.Header) (io.ReaderAt, error) {
	if !checksums.Claimed(file) {
		return r, nil
	}
	verified, err := checksums.Open(r, size, file)
	if err != nil {
		return nil, classifyDamage(fmt.Errorf("%s: %w", name, err))
	}
	return checkpointReader{verified}, nil
}

type checkpointReader struct{ *checksums.Reader }

func (r checkpointReader) ReadAt(p []byte, off int64) (int, error) {
	n, err := r.Reader.ReadAt(p, off)
	if damage, ok := errors.AsType[*checksums.DamageError](err); ok {
		damage.Variable, damage.Place = "", "it" // the array that reads names itself
	}
	return n, classifyDamage(err)
}

func classifyDamage(err error) error {
	switch damage, ok := errors.AsType[*checksums.DamageError](err); {
	case ok && damage.Truncated:
		return errkind.Errorf(errkind.ErrTruncated, "%w", err)
	case ok:
		return errkind.Errorf(errkind.ErrMalformed, "%w", err)
	case errors.Is(err, checksums.ErrVersion):
		return errkind.Errorf(errkind.ErrUnsupported, "%w", err)
	}
	return err
}
