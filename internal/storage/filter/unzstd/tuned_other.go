//go:build !amd64 || purego

package unzstd

const accelerated = false

func decodeLiterals(*uint16, int, *byte, int, *byte, *[4]int, int) { panic("unzstd: no kernels") }

func decodeSequences(*uint32, *byte, int, *byte, *byte) { panic("unzstd: no kernels") }
