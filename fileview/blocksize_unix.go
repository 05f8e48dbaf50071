//go:build unix

package fileview

import (
	"io/fs"
	"syscall"
)

// blockSizeOf returns st_blksize, in which Lustre and GPFS report a file's stripe.
func blockSizeOf(info fs.FileInfo) int64 {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0
	}
	return int64(stat.Blksize) //nolint:unconvert // its type differs between systems
}
