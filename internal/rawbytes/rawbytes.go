// Package rawbytes views slices of plain values as bytes, and back.
//
// T must hold no pointers: only then is every bit pattern safe to store in it.
package rawbytes

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// BigEndian reports whether the host stores the most significant byte first.
const BigEndian = cpu.IsBigEndian

// Of returns the memory of s.
func Of[T any](s []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(zero)))
}

// As returns the whole values of type T in b, which must be aligned for T.
func As[T any](b []byte) []T {
	var zero T
	n := len(b) / int(unsafe.Sizeof(zero))
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), n)
}
