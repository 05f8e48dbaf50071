package kernel

import "encoding/binary"

// Contains reports whether one of the words in b, in the host's byte order,
// equals pattern. The width is 2, 4 or 8.
func Contains(b []byte, width int, pattern uint64) bool {
	scanned, found := tunedScan(b, width, pattern)
	return found || containsPortable(b[scanned:], width, pattern)
}

func containsPortable(b []byte, width int, pattern uint64) bool {
	for ; width == 2 && len(b) >= 2; b = b[2:] {
		if binary.NativeEndian.Uint16(b) == uint16(pattern) {
			return true
		}
	}
	for ; width == 4 && len(b) >= 4; b = b[4:] {
		if binary.NativeEndian.Uint32(b) == uint32(pattern) {
			return true
		}
	}
	for ; width == 8 && len(b) >= 8; b = b[8:] {
		if binary.NativeEndian.Uint64(b) == pattern {
			return true
		}
	}
	return false
}
