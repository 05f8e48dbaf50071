// Package filter undoes the compressors, shuffles and checksums that HDF5, Zarr
// and FITS apply to chunks, and applies those that the Zarr writer needs.
//
// A [Codec] turns one whole buffer into another, and knows no file. A [Pipeline]
// chains codecs. All of them serve many goroutines at once, and keep their
// working memory in pools. Their errors name the codec and the cause, and are
// of the kind errkind.ErrMalformed or errkind.ErrUnsupported.
package filter

import (
	"errors"
	"math"

	"github.com/dtio/dtio/internal/errkind"
)

// A Codec undoes one filter.
type Codec interface {
	// Decode writes what src encodes at the start of dst, and returns its length.
	// If that is over len(dst), the error is [ErrTooLong]. It may change any byte
	// of dst but none beyond, and may leave wrong those outside want.
	// The two buffers must not overlap.
	Decode(dst, src []byte, want Range) (int, error)
	// MaxEncoded returns the most bytes that n bytes take once they are encoded.
	MaxEncoded(n int) int
}

// An Encoder applies one filter.
type Encoder interface {
	// Encode appends the encoded form of src to dst, which must not overlap it.
	Encode(dst, src []byte) ([]byte, error)
}

// A Range is the decoded bytes from Lo up to Hi. It may reach past their end.
type Range struct{ Lo, Hi int64 }

// All is the range of every byte.
var All = Range{0, math.MaxInt64}

// within returns the part of r in the n bytes at start, counted from there.
func (r Range) within(start, n int) (lo, hi int) {
	clip := func(at int64) int { return int(min(max(at-int64(start), 0), int64(n))) }
	return clip(r.Lo), max(clip(r.Lo), clip(r.Hi))
}

// ErrTooLong is the cause of an error when the decoded bytes do not fit.
var ErrTooLong = errors.New("it decodes to more bytes than expected")

var (
	errCut      = errors.New("the data ends too soon")
	errChecksum = errors.New("the checksum does not match")
	errDistance = errors.New("a match starts before the data does")
)

// damaged makes the error for a cause that a codec found in its input.
func damaged(codec string, cause error) error {
	return errkind.Errorf(errkind.ErrMalformed, "%s: %w", codec, cause)
}

func damagedf(codec, format string, args ...any) error {
	return errkind.Errorf(errkind.ErrMalformed, codec+": "+format, args...)
}

// compressor gives a codec the bound that suits all compressors: none is known
// to double its input, headers aside.
type compressor struct{}

func (compressor) MaxEncoded(n int) int { return grown(grown(n, n), 4096) }

// grown returns n+more, or the greatest int if that is less.
func grown(n, more int) int { return n + min(more, math.MaxInt-n) }
