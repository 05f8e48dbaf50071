//go:build !purego

package checksums

import "golang.org/x/sys/cpu"

const foldedBlock = 256

var canFold = cpu.X86.HasAVX512F && cpu.X86.HasAVX512VPCLMULQDQ && cpu.X86.HasSSE42

// foldBlocks returns the CRC's register after one or more whole blocks.
//
//go:noescape
func foldBlocks(register uint32, blocks []byte) uint32

// updateStart adds as much of b to a checksum as this processor can add faster than
// hash/crc32 does, and returns the rest.
func updateStart(sum uint32, b []byte) (uint32, []byte) {
	n := len(b) - len(b)%foldedBlock
	if !canFold || n == 0 {
		return sum, b
	}
	return ^foldBlocks(^sum, b[:n]), b[n:]
}
