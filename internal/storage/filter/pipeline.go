package filter

import (
	"errors"
	"slices"

	"github.com/dtio/dtio/internal/errkind"
)

// A Pipeline lists filters in the order that the writer applied them.
type Pipeline []Codec

// Decode undoes the filters from last to first, but for each number i whose bit
// is set in skip. The result must be exactly as long as dst, into which the
// final step writes directly. Bytes of dst outside want may be left wrong.
func (p Pipeline) Decode(dst, src []byte, skip uint32, want Range) error {
	n, err := p.decode(dst, src, skip, want)
	if err == nil && n != len(dst) {
		return errkind.Errorf(errkind.ErrMalformed, "it decodes to %d bytes, but its size must be %d", n, len(dst))
	}
	return err
}

// DecodeUnsized is Decode for a result of unknown length, such as a chunk of
// strings. It reuses the memory of buf if that is enough. A result of over limit
// bytes is [ErrTooLong].
func (p Pipeline) DecodeUnsized(buf, src []byte, limit int) ([]byte, error) {
	size := min(max(cap(buf), compressor{}.MaxEncoded(len(src))), limit)
	for {
		buf = slices.Grow(buf[:0], size)[:size]
		n, err := p.decode(buf, src, 0, All)
		if size == limit || !errors.Is(err, ErrTooLong) {
			return buf[:n], err
		}
		size = min(grown(size, size), limit)
	}
}

// A trailer is a codec that only appends to its input, and so needs no copy.
type trailer interface {
	strip(src []byte) ([]byte, error)
}

func (p Pipeline) decode(dst, src []byte, skip uint32, want Range) (int, error) {
	final := 0
	for final < len(p) && skipped(skip, final) {
		final++
	}
	if final == len(p) {
		return copyAll("unfiltered data", dst, src)
	}
	var held *scratch
	defer func() { held.release() }()
	for i := len(p) - 1; i > final; i-- {
		if skipped(skip, i) {
			continue
		}
		var err error
		if t, ok := p[i].(trailer); ok {
			src, err = t.strip(src)
		} else {
			next := borrow(p[:i].maxEncoded(len(dst), skip))
			var n int
			n, err = p[i].Decode(next.bytes, src, All)
			held.release()
			held, src = next, next.bytes[:n]
		}
		if err != nil {
			return 0, err
		}
	}
	return p[final].Decode(dst, src, want)
}

// maxEncoded bounds the size of n bytes after the filters. Compressors in a row
// do not each double it, or a hostile list of them could ask for any memory.
func (p Pipeline) maxEncoded(n int, skip uint32) int {
	most := n
	for i, codec := range p {
		if !skipped(skip, i) {
			most = grown(most, max(codec.MaxEncoded(n)-n, 0))
		}
	}
	return min(most, compressor{}.MaxEncoded(compressor{}.MaxEncoded(n)))
}

func skipped(skip uint32, i int) bool { return skip>>i&1 != 0 }

func copyAll(codec string, dst, src []byte) (int, error) {
	if len(src) > len(dst) {
		return 0, damaged(codec, ErrTooLong)
	}
	return copy(dst, src), nil
}

// Encoders is an [Encoder] that applies several from first to last.
type Encoders []Encoder

// Encode implements [Encoder].
func (e Encoders) Encode(dst, src []byte) ([]byte, error) {
	switch len(e) {
	case 0:
		return append(dst, src...), nil
	case 1:
		return e[0].Encode(dst, src)
	}
	between := borrow(len(src) + len(src)/64 + 1024)
	defer between.release()
	encoded, err := e[0].Encode(between.bytes[:0], src)
	if err != nil {
		return dst, err
	}
	return e[1:].Encode(dst, encoded)
}
