//go:build amd64 && !purego

package kernel

import "unsafe"

// Scale16 sets floats of a size to factor times the 16-bit integers of src, plus
// offset. It returns how many it has done, from the first on, which may be none.
func Scale16(dst []byte, size int, src []byte, signed bool, factor, offset float64) int {
	eights := min(len(dst)/size, len(src)/2) / 8
	if !hasAVX2 || eights == 0 {
		return 0
	}
	to, from := unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0])
	switch {
	case signed && size == 4:
		scaleInt16To32(to, from, eights, factor, offset)
	case signed:
		scaleInt16To64(to, from, eights, factor, offset)
	case size == 4:
		scaleUint16To32(to, from, eights, factor, offset)
	default:
		scaleUint16To64(to, from, eights, factor, offset)
	}
	return 8 * eights
}
