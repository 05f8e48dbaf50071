// Package disk asks the file system about the space and the cached pages of an
// open file. It works on Linux; elsewhere it does nothing, or says so. It also
// says where a relative path leads, on any system.
package disk

import (
	"io/fs"
	"iter"
	"syscall"
)

// Control runs call on a file's descriptor, which stays open meanwhile.
func Control(f syscall.Conn, call func(fd int) error) error {
	conn, err := f.SyscallConn()
	if err != nil {
		return err
	}
	if conn.Control(func(fd uintptr) { err = call(int(fd)) }) != nil {
		return fs.ErrClosed
	}
	return err
}

// Local reports whether a file lies on a file system that Linux keeps on this
// machine: ext4, XFS, Btrfs, F2FS, tmpfs or an overlay.
func Local(f syscall.Conn) (is bool) {
	_ = Control(f, func(fd int) error { is = local(fd); return nil }) // a closed file is not
	return is
}

// Reserve allocates space for n bytes from off on, and changes no byte. With
// extend it lengthens the file to hold them; it never shortens it.
func Reserve(f syscall.Conn, off, n int64, extend bool) error {
	return Control(f, func(fd int) error { return reserve(fd, off, n, extend) })
}

// prefetchUnit is the default read-ahead limit, past which Linux ignores the
// rest of a request.
const prefetchUnit = 128 << 10

// Prefetch asks the system to start reading the ranges (offset, length) from
// disk, all at once. If the byte at sample is already cached it takes the rest
// to be too, and does nothing. It is advice, so it reports no error.
func Prefetch(f syscall.Conn, sample int64, ranges iter.Seq2[int64, int64]) {
	_ = Control(f, func(fd int) error {
		if cached(fd, sample) {
			return nil
		}
		for off, n := range ranges {
			for ; n > 0; off, n = off+prefetchUnit, n-prefetchUnit {
				if err := prefetch(fd, off, min(n, prefetchUnit)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
