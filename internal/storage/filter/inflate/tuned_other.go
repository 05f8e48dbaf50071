//go:build !amd64 || purego

package inflate

const accelerated = false

func adlerSums(*byte, int) (plain, weighted uint32) { panic("inflate: no kernels") }

func decodeTokens(*byte, int, *byte, uintptr, uintptr, *byte, uint64, uintptr) (uintptr, uint64) {
	panic("inflate: no kernels")
}
