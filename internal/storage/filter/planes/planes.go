// Package planes moves between elements and their planes, of which the first
// holds the first byte of every element, and so on.
package planes

// Join interleaves planes into the elements of dst, which have a byte from each.
func Join(dst []byte, planes [][]byte) {
	size := len(planes)
	count := len(dst) / size
	for j, plane := range planes {
		for i, b := range plane[:count] {
			dst[i*size+j] = b
		}
	}
}

// Split deals the bytes of the elements of src to planes.
func Split(planes [][]byte, src []byte) {
	size := len(planes)
	count := len(src) / size
	for j, plane := range planes {
		for i := range plane[:count] {
			plane[i] = src[i*size+j]
		}
	}
}
