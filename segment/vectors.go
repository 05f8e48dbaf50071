package segment

import (
	"iter"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/loop"
)

// A Vector is a contiguous piece of a layout: an I/O vector.
type Vector struct {
	Offset int64 // Origin plus the displacement
	Length int64
}

// Vectors fills dst with the pieces that hold the n bytes from first on of b's
// packed stream in b.Rep, in the stream's order and with adjacent ones merged.
// It returns how many it wrote and the bytes they cover: if dst is too short,
// carry on from first+bytes.
//
// Like the other methods that describe a range, it does not look at Data. So
// with a file offset as Origin, the offsets are those of the file.
func (b Buffer) Vectors(dst []Vector, first, n int64) (count int, bytes int64, err error) {
	l, err := b.reachable(first, n)
	if err != nil || n == 0 || len(dst) == 0 {
		return 0, 0, err
	}
	l.Tiled().Pieces(b.Origin+l.Item().Offset, first, first+n, func(offset, length int64) bool {
		dst[count] = Vector{offset, length}
		count, bytes = count+1, bytes+length
		return count < len(dst)
	})
	return count, bytes, nil
}

// AllVectors returns the pieces of [Buffer.Vectors] as an iterator.
func (b Buffer) AllVectors(first, n int64) (iter.Seq[Vector], error) {
	l, err := b.reachable(first, n)
	if err != nil {
		return nil, err
	}
	return func(yield func(Vector) bool) {
		if n > 0 {
			l.Tiled().Pieces(b.Origin+l.Item().Offset, first, first+n, func(offset, length int64) bool {
				return yield(Vector{offset, length})
			})
		}
	}, nil
}

// CountVectors returns the number of pieces that [Buffer.Vectors] gives for a
// range, in O(depth · log blocks).
func (b Buffer) CountVectors(first, n int64) (int64, error) {
	l, err := b.stretch(first, n)
	if err != nil || n == 0 {
		return 0, err
	}
	return l.Tiled().At(first+n-1).Block - l.Tiled().At(first).Block + 1, nil
}

// Span returns the least offset of a range's pieces and the end of the
// greatest, or zeros if n is 0. For an ascending layout it takes
// O(depth · log blocks).
func (b Buffer) Span(first, n int64) (lo, hi int64, err error) {
	l, err := b.stretch(first, n)
	if err != nil || n == 0 {
		return 0, 0, err
	}
	return b.span(l, first, n)
}

func (b *Buffer) span(l *loop.Loop, first, n int64) (lo, hi int64, err error) {
	root := l.Tiled()
	if first+n <= l.Item().Size {
		root = l.Item().Node
	}
	lo, hi = root.Span(first, first+n)
	var m checked.Math
	start := m.Add(b.Origin, l.Item().Offset)
	lo, hi = m.Add(start, lo), m.Add(start, hi)
	if m.Overflow {
		return 0, 0, b.overflow()
	}
	return lo, hi, nil
}

// reachable checks a range, and that its offsets fit in int64.
func (b *Buffer) reachable(first, n int64) (*loop.Loop, error) {
	l, err := b.stretch(first, n)
	if err != nil || n == 0 {
		return l, err
	}
	if _, _, ok := b.reach(l); !ok {
		_, _, err = b.span(l, first, n)
	}
	return l, err
}
