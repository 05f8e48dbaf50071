package mmapio

import (
	"errors"
	"fmt"
	"io"

	"golang.org/x/sys/unix"
)

func (f *File) preadv(bufs [][]byte, off int64) (n int, err error) {
	err = f.control(func(fd int) error {
		n, err = unix.Preadv(fd, bufs, off)
		return err
	})
	return n, err
}

func (f *File) pwritev(bufs [][]byte, off int64) (n int, err error) {
	err = f.control(func(fd int) error {
		n, err = unix.Pwritev(fd, bufs, off)
		return err
	})
	return n, err
}

func adviseHuge(data []byte) { _ = unix.Madvise(data, unix.MADV_HUGEPAGE) } // advice only

// setLock uses locks of the open file description. Classic POSIX locks belong
// to the process: they would not part two Files in it, and closing either
// would drop the locks of both.
func setLock(fd int, kind lockKind, off, n int64) error {
	types := [...]int16{lockNone: unix.F_UNLCK, lockShared: unix.F_RDLCK, lockExclusive: unix.F_WRLCK}
	lock := unix.Flock_t{Type: types[kind], Whence: io.SeekStart, Start: off, Len: n}
	err := unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &lock)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.EACCES), errors.Is(err, unix.EINTR):
		return errLockBusy
	}
	return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
}

func renameNoReplace(from, to string) error {
	err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return linkAndRemove(from, to) // NFS lacks the flag
	}
	return err
}
