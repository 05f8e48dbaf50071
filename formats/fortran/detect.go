package fortran

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
)

// probeRecords is the number of good records with data that Detect takes as proof.
const probeRecords = 64

// Detect reports whether a file of the given size is a series of Fortran
// records, of which the last may be cut short. The format has no magic number,
// so it checks that the markers of the first records match.
func Detect(r io.ReaderAt, size int64) bool {
	if checked.Input("", r, size) != nil {
		return false
	}
	// A grid that starts with many zeros, or many fours, would pass for records.
	start := make([]byte, min(size, windowSize))
	if n, _ := r.ReadAt(start, 0); n < max(len(start), 8) || n >= 32 && bytes.Equal(start[8:], start[:n-8]) {
		return false
	}
	x, _, err := bestIndex(context.Background(), r, size, probeRecords)
	if err != nil || x.filled == 0 {
		return false
	}
	// Among small integers a pair of markers can match by chance, but what
	// follows them then neither matches nor points past the end.
	return x.damage == nil || errors.Is(x.damage, errkind.ErrTruncated) || x.filled >= 3 || x.end > windowSize
}

// bestIndex scans the file with each form of marker. One that explains all that
// it saw is best, and else the one that got furthest. eitherOrder says that the
// markers read the same in both byte orders, as 65,792 (0x00010100) does.
func bestIndex(ctx context.Context, r io.ReaderAt, size, wanted int64) (best *index, eitherOrder bool, err error) {
	for _, f := range framings {
		x, err := scan(ctx, &markers{framing: f, file: r, size: size}, wanted)
		switch {
		case err != nil:
			return nil, false, err
		case best == nil, best.damage != nil && (x.damage == nil || x.end > best.end):
			best, eitherOrder = x, false
		case x.width == best.width && x.end == best.end:
			eitherOrder = true
		}
	}
	return best, eitherOrder, nil
}
