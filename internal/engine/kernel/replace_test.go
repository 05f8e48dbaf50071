package kernel

import (
	"bytes"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

func TestReplacerKernelsMatchMoveAndApply(t *testing.T) {
	r := newRig(t)
	for _, width := range []int{4, 8} {
		old, mask := bytes.Repeat([]byte{0x7c}, width), uint64(1)<<(8*width)-1
		replacer := NewReplacer(width, 0x7c7c7c7c7c7c7c7c&mask, 0x1111111111111111&mask)
		for size := width; size < MinUncached+300; size += width {
			src := r.src[len(r.src)-size:]
			copy(src[size/width*5/7*width:], old)
			for _, word := range []int{1, width} {
				want := make([]byte, size)
				reverse(want, src, word)
				applied := bytes.Clone(want)
				for at := 0; at < size; at += width {
					if bytes.Equal(want[at:at+width], old) {
						copy(want[at:], bytes.Repeat([]byte{0x11}, width))
					}
				}
				replacer.Apply(applied)
				require.Equal(t, want, applied)
				for _, at := range []int{0, size % 61, len(r.dst) - size} {
					dst := r.dst[at : at+size]
					if replacer.Grid(unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), size, 1, 0, 0, 1, 0, 0, word > 1, size >= MinUncached) {
						require.Equal(t, want, dst, "size %d, word %d, at %d", size, word, at)
					}
				}
			}
		}
	}
}
