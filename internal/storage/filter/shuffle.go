package filter

import (
	"slices"

	"github.com/dtio/dtio/internal/storage/filter/planes"
)

// Shuffle stores the first byte of every element, then the second, and so on.
// Bytes after the last whole element stay as they are.
type Shuffle struct {
	// Size is the bytes of an element. Below 2 nothing moves.
	Size int
}

// maxPlanes is the greatest size of an element whose planes are listed to move
// them all at once. It is also the most streams into which Blosc splits a block.
const maxPlanes = 16

// MaxEncoded implements [Codec].
func (Shuffle) MaxEncoded(n int) int { return n }

// Decode implements [Codec].
func (s Shuffle) Decode(dst, src []byte, want Range) (int, error) {
	if len(src) > len(dst) {
		return 0, damaged("shuffle", ErrTooLong)
	}
	lo, hi := want.within(0, len(src))
	unshuffle(dst, src, s.Size, lo, hi)
	return len(src), nil
}

// unshuffle restores at least the bytes from lo up to hi.
func unshuffle(dst, src []byte, size, lo, hi int) {
	if size < 2 || size > len(src) {
		copy(dst[lo:hi], src[lo:hi])
		return
	}
	count := len(src) / size
	copy(dst[count*size:], src[count*size:])
	first, end := lo/size, min((hi+size-1)/size, count)
	if size > maxPlanes {
		for i := first; i < end; i++ {
			for j := range size {
				dst[i*size+j] = src[j*count+i]
			}
		}
		return
	}
	var list [maxPlanes][]byte
	for j := range size {
		list[j] = src[j*count+first : j*count+end]
	}
	planes.Join(dst[first*size:end*size], list[:size])
}

// Encode implements [Encoder].
func (s Shuffle) Encode(dst, src []byte) ([]byte, error) {
	start := len(dst)
	dst = slices.Grow(dst, len(src))[:start+len(src)]
	shuffle(dst[start:], src, max(s.Size, 1))
	return dst, nil
}

func shuffle(dst, src []byte, size int) {
	count := len(src) / size
	copy(dst[count*size:], src[count*size:])
	if size > maxPlanes {
		for i := range count {
			for j := range size {
				dst[j*count+i] = src[i*size+j]
			}
		}
		return
	}
	var list [maxPlanes][]byte
	for j := range size {
		list[j] = dst[j*count : (j+1)*count]
	}
	planes.Split(list[:size], src[:count*size])
}
