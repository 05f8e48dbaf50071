//go:build unix

package mmapio

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const canMap = true

func mapFile(fd int, off int64, n int, access Access) ([]byte, error) {
	prot := unix.PROT_READ
	if access == Write {
		prot |= unix.PROT_WRITE
	}
	data, err := unix.Mmap(fd, off, n, prot, unix.MAP_SHARED)
	if err == nil && access == Sparse {
		_ = unix.Madvise(data, unix.MADV_RANDOM) // advice only
	}
	return data, err
}

// unmap cannot fail on a slice that mapFile returned.
func unmap(data []byte) { _ = unix.Munmap(data) }

// dropPages releases data[lo:hi], widened to whole fault units.
func dropPages(data []byte, lo, hi int64) {
	// The address is used only for its alignment.
	skew := int64(uintptr(unsafe.Pointer(unsafe.SliceData(data))) % faultUnit)
	lo = max((lo+skew)&^(faultUnit-1)-skew, 0)
	hi = min((hi+skew+faultUnit-1)&^(faultUnit-1)-skew, int64(len(data)))
	_ = unix.Madvise(data[lo:hi], unix.MADV_DONTNEED) // advice only
}
