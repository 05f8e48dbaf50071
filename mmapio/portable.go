package mmapio

import (
	"io/fs"
	"os"
	"sync"

	"golang.org/x/exp/mmap"

	"github.com/dtio/dtio/internal/fault"
)

// A portableReader reads through x/exp/mmap, which maps on Windows too but
// lends no bytes, and may not be closed during a read.
type portableReader struct {
	mu     sync.RWMutex
	reader *mmap.ReaderAt
}

// openPortable returns nil if the file that info describes cannot be mapped.
func openPortable(path string, info fs.FileInfo) *portableReader {
	reader, err := mmap.Open(path)
	if err != nil {
		return nil
	}
	// The path was opened twice, and may have been replaced in between.
	if now, err := os.Stat(path); err != nil || !os.SameFile(info, now) {
		reader.Close()
		return nil
	}
	return &portableReader{reader: reader}
}

func (r *portableReader) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reader.Close()
}

// readPortable reports whether it filled p from the mapping. If not, a plain
// read will find out why: the file has grown, shrunk or been closed.
func (f *File) readPortable(p []byte, off int64) bool {
	f.portable.mu.RLock()
	defer f.portable.mu.RUnlock()
	n, _ := fault.Guard(func() (int, error) { return f.portable.reader.ReadAt(p, off) }) // 0 after a fault
	if n == 0 || n < len(p) {
		return false
	}
	size, err := f.Size() // the tail of a truncated page reads as zeros
	return err == nil && size >= off+int64(n)
}
