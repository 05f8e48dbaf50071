//go:build !amd64 || purego

package checksums

func updateStart(sum uint32, b []byte) (uint32, []byte) { return sum, b }
