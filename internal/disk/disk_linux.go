package disk

import (
	"errors"

	"golang.org/x/sys/unix"
)

func local(fd int) bool {
	var stat unix.Statfs_t
	if unix.Fstatfs(fd, &stat) != nil {
		return false
	}
	switch uint32(stat.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC,
		unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}

// Unlike ftruncate, fallocate cannot undo another writer's work.
func reserve(fd int, off, n int64, extend bool) error {
	mode := uint32(unix.FALLOC_FL_KEEP_SIZE)
	if extend {
		mode = 0
	}
	for {
		if err := unix.Fallocate(fd, mode, off, n); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func cached(fd int, off int64) bool {
	_, err := unix.Preadv2(fd, [][]byte{make([]byte, 1)}, off, unix.RWF_NOWAIT)
	return !errors.Is(err, unix.EAGAIN)
}

func prefetch(fd int, off, n int64) error { return unix.Fadvise(fd, off, n, unix.FADV_WILLNEED) }
