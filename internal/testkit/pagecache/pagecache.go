//go:build linux

// Package pagecache shows tests and benchmarks which pages of a file are in
// memory, and makes a file cold.
package pagecache

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Evict drops the pages of a file from the system's cache, but for mapped ones.
func Evict(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Sync(); err != nil {
		return err
	}
	return unix.Fadvise(int(f.Fd()), 0, 0, unix.FADV_DONTNEED)
}

// Cached returns how many bytes of a file are in the system's cache.
func Cached(path string) (n int64, err error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	data, err := unix.Mmap(int(f.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return 0, err
	}
	defer func() { _ = unix.Munmap(data) }()
	pages := make([]byte, len(data)/os.Getpagesize()+1)
	// x/sys has no wrapper. The kernel fills one byte of pages for each page.
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), uintptr(unsafe.Pointer(&pages[0])))
	if errno != 0 {
		return 0, errno
	}
	for _, page := range pages {
		n += int64(page&1) * int64(os.Getpagesize())
	}
	return n, nil
}

// Mapped returns how many bytes of a file count towards this process's
// resident memory.
func Mapped(path string) (n int64, err error) {
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return 0, err
	}
	maps, err := os.ReadFile("/proc/self/smaps")
	for _, entry := range strings.Split(string(maps), " "+path+"\n")[1:] {
		n += field(entry, "Rss:")
	}
	return n, err
}

// Peak returns the most resident memory that this process has had, in bytes.
func Peak() (int64, error) {
	status, err := os.ReadFile("/proc/self/status")
	return field(string(status), "VmHWM:"), err
}

// field returns the bytes of the first such line, as in "Rss:  12 kB".
func field(text, name string) (kB int64) {
	_, rest, _ := strings.Cut(text, "\n"+name)
	_, _ = fmt.Sscan(rest, &kB)
	return kB << 10
}
