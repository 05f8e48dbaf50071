package fileview

import (
	"fmt"
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/segment"
)

// A layout is the geometry of a view. Its stream is its data without the holes,
// as the file stores it; first and n always count bytes of that stream.
type layout struct {
	disp     int64
	filetype *datatype.Type
	rep      datatype.Rep
	tileSize int64 // stream bytes in one filetype
}

func newLayout(disp int64, filetype *datatype.Type, rep datatype.Rep) layout {
	return layout{disp, filetype, rep, filetype.Bounds(rep).Size}
}

// over returns the layout up to stream byte end, laid over data, which holds
// the file's bytes from offset at on.
func (l *layout) over(data []byte, at, end int64) segment.Buffer {
	tiles := int64(1)
	if end > l.tileSize {
		tiles = ceilDiv(end, l.tileSize)
	}
	return segment.Buffer{Data: data, Origin: l.disp - at, Type: l.filetype, Count: tiles, Rep: l.rep}
}

// upTo is over with no data, for questions about file offsets.
func (l *layout) upTo(end int64) segment.Buffer { return l.over(nil, 0, end) }

// span returns the range of the file that holds a range of the stream.
func (l *layout) span(first, n int64) (lo, hi int64, err error) {
	if end, ok := checked.Add(first, n); ok {
		// The layout has no end, so only an overflow can put a range outside it.
		lo, hi, err = l.upTo(end).Span(first, n)
		if err == nil {
			return lo, hi, nil
		}
	}
	return 0, 0, fmt.Errorf("the file offset of %d bytes from byte %d of the view %w", n, first, datatype.ErrOverflow)
}

// below returns how many of the n bytes from first on come before the first
// one at or past file offset limit. The range must have passed span.
func (l *layout) below(first, n, limit int64) int64 {
	tiles := l.upTo(first + n)
	fits := func(k int64) bool {
		_, hi, err := tiles.Span(first, k)
		return err == nil && hi <= limit
	}
	if n == 0 || fits(n) {
		return n
	}
	yes, no := int64(0), n
	for no-yes > 1 {
		if mid := yes + (no-yes)/2; fits(mid) {
			yes = mid
		} else {
			no = mid
		}
	}
	return yes
}

// visible returns the length of the stream in a file of the given size.
func (l *layout) visible(size int64) (int64, error) {
	b := l.filetype.Bounds(l.rep)
	room := size - l.disp
	if l.tileSize == 0 || room <= b.TrueLB {
		return 0, nil
	}
	n, ok := checked.Mul(ceilDiv(room-b.TrueLB, b.Extent), l.tileSize)
	if !ok {
		return 0, fmt.Errorf("the size of the view %w", datatype.ErrOverflow)
	}
	if _, _, err := l.span(0, n); err != nil {
		return 0, err
	}
	return l.below(0, n, size), nil
}

// eachBlock calls visit with each contiguous block of the file that holds part
// of the range, until it returns false.
func (l *layout) eachBlock(first, n int64, visit func(segment.Vector) bool) error {
	tiles := l.upTo(first + n)
	var batch [64]segment.Vector
	for n > 0 {
		count, bytes, err := tiles.Vectors(batch[:], first, n)
		if err != nil {
			return err
		}
		for _, block := range batch[:count] {
			if !visit(block) {
				return nil
			}
		}
		first, n = first+bytes, n-bytes
	}
	return nil
}

// ceilDiv divides a count by a positive number, rounding up.
func ceilDiv(a, b int64) int64 { return a/b + min(a%b, 1) }

// reach is offset+n, or the last offset that there is.
func reach(offset, n int64) int64 { return offset + min(n, math.MaxInt64-offset) }
