// Package planes moves between elements and their planes, of which the first
// holds the first byte of every element, and so on.
package planes

import "encoding/binary"

//go:generate go run -C ../_generate . -pkg planes -out ../planes/kernels_amd64.s -stubs ../planes/kernels_amd64.go

// Join interleaves planes into the elements of dst, which have a byte from each.
func Join(dst []byte, planes [][]byte) {
	count := elements(dst, planes)
	joinPortable(dst, planes, joinVectors(dst, planes, count), count)
}

// Split deals the bytes of the elements of src to planes.
func Split(planes [][]byte, src []byte) {
	count := elements(src, planes)
	splitPortable(planes, src, splitVectors(planes, src, count), count)
}

// elements returns their count. The kernels rely on its test of the planes.
func elements(data []byte, planes [][]byte) int {
	count := len(data) / len(planes)
	for _, plane := range planes {
		if len(plane) < count {
			panic("planes: a plane is too short")
		}
	}
	return count
}

// joinPortable joins the elements from first up to end, four planes at a time if it can.
func joinPortable(dst []byte, planes [][]byte, first, end int) {
	size, j := len(planes), 0
	for ; j+4 <= size; j += 4 {
		a, b, c, d := planes[j][:end], planes[j+1][:end], planes[j+2][:end], planes[j+3][:end]
		for i := first; i < end; i++ {
			binary.LittleEndian.PutUint32(dst[i*size+j:], uint32(a[i])|uint32(b[i])<<8|uint32(c[i])<<16|uint32(d[i])<<24)
		}
	}
	for ; j < size; j++ {
		plane := planes[j][:end]
		for i := first; i < end; i++ {
			dst[i*size+j] = plane[i]
		}
	}
}

func splitPortable(planes [][]byte, src []byte, first, end int) {
	for j, plane := range planes {
		for i := first; i < end; i++ {
			plane[i] = src[i*len(planes)+j]
		}
	}
}
