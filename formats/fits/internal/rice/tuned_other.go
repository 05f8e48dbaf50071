//go:build !amd64 || purego

package rice

var accelerated = false

func decodeEights8(*byte, int, *byte, int, uint64, uint64, uint64) (left int, next, final uint64) {
	panic("rice: no kernels")
}

func decodeEights16(*byte, int, *byte, int, uint64, uint64, uint64) (left int, next, final uint64) {
	panic("rice: no kernels")
}

func decodeEights32(*byte, int, *byte, int, uint64, uint64, uint64) (left int, next, final uint64) {
	panic("rice: no kernels")
}
