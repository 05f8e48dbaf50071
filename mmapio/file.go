// Package mmapio reaches the bytes of a file in the three fast ways that
// systems offer, and replaces files atomically. It knows nothing of datatypes:
// most programs only call [Open] and hand the result to package fileview.
//
// A [File] has no position, so any number of goroutines may share one:
//
//   - [File.ReadAt] and [File.WriteAt] move one range of bytes.
//   - [File.ReadVectors] and [File.WriteVectors] move one range of the file to
//     or from many pieces of memory (preadv and pwritev).
//   - [File.Map] lends the file's pages as a byte slice. It costs no system
//     call once the file is mapped.
//
// [Replace] builds a new file beside its target, which then appears whole or
// not at all.
package mmapio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"

	"github.com/dtio/dtio/internal/disk"
)

// ErrTruncated reports that a file became shorter while it was mapped.
var ErrTruncated = errors.New("the file was truncated while it was in use")

var errReadOnly = fmt.Errorf("the file is open for reading only, so open it with WithWrite: %w", fs.ErrPermission)

// An Option changes how [Open] or [Replace] treats a file.
type Option func(*config)

type config struct {
	flag        int
	portable    bool
	sync        bool
	noOverwrite bool
}

func newConfig(opts []Option) config {
	c := config{portable: !canMap}
	for _, opt := range opts {
		if opt != nil {
			opt(&c)
		}
	}
	return c
}

// WithWrite makes [Open] open an existing file for reading and writing.
func WithWrite() Option { return func(c *config) { c.flag |= os.O_RDWR } }

// WithCreate is [WithWrite], and creates the file if it is absent. It never
// truncates, so several processes may each open the same new file with it.
func WithCreate() Option { return func(c *config) { c.flag |= os.O_RDWR | os.O_CREATE } }

// WithPortableReads makes [Open] serve a read-only file's ReadAt from
// golang.org/x/exp/mmap, and turns [File.Map] off. That is the default on
// systems other than Unix.
func WithPortableReads() Option { return func(c *config) { c.portable = true } }

// A File is an open file. It is safe for concurrent use, Close included.
type File struct {
	file     *os.File
	name     string
	writable bool
	mappable bool
	local    bool
	closed   atomic.Bool
	size     atomic.Int64 // as last seen; the file may have changed since
	standing *standing
	portable *portableReader
	locks    *locks
}

// Open opens the file at path, by default for reading only.
func Open(path string, opts ...Option) (*File, error) {
	c := newConfig(opts)
	if c.sync || c.noOverwrite {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fmt.Errorf("WithSync and WithoutOverwrite are options of Replace: %w", fs.ErrInvalid)}
	}
	// Opening a pipe would block until somebody wrote to it.
	if info, err := os.Stat(path); err == nil {
		if err := checkSeekable(info); err != nil {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
	file, err := os.OpenFile(path, c.flag, 0o666)
	if err != nil {
		return nil, err
	}
	return newFile(file, path, c)
}

func checkSeekable(info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return errors.New("is a directory")
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0:
		return errors.New("is a pipe or socket, which has no offsets: save its contents to a file first")
	}
	return nil
}

// newFile takes over file, and closes it on failure.
func newFile(file *os.File, name string, c config) (*File, error) {
	f := &File{file: file, name: name, writable: c.flag&os.O_RDWR != 0, standing: new(standing), locks: new(locks)}
	info, err := f.Stat()
	if err != nil {
		file.Close()
		return nil, err
	}
	f.size.Store(info.Size())
	f.mappable = info.Mode().IsRegular() && !c.portable
	f.local = f.mappable && disk.Local(file)
	if c.portable && !f.writable {
		f.portable = openPortable(name, info)
	}
	runtime.AddCleanup(f, (*standing).close, f.standing)
	return f, nil
}

// Name returns the path that the file was opened by.
func (f *File) Name() string { return f.name }

// SyscallConn implements [syscall.Conn].
func (f *File) SyscallConn() (syscall.RawConn, error) { return f.file.SyscallConn() }

// Stat describes the file as it is now.
func (f *File) Stat() (fs.FileInfo, error) {
	info, err := f.file.Stat()
	return info, f.pathError("stat", err)
}

// Size returns the present length of the file in bytes.
func (f *File) Size() (int64, error) {
	// Seeking is cheaper than stat and also measures block devices. Nothing
	// else uses the descriptor's position.
	size, err := f.file.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, f.pathError("measure", err)
	}
	f.size.Store(size)
	return size, nil
}

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(p []byte, off int64) (int, error) {
	if f.portable != nil && f.readPortable(p, off) {
		return len(p), nil
	}
	n, err := f.file.ReadAt(p, off)
	return n, f.pathError("read", err)
}

// WriteAt implements [io.WriterAt].
func (f *File) WriteAt(p []byte, off int64) (int, error) {
	if !f.writable {
		return 0, f.pathError("write", errReadOnly)
	}
	n, err := f.file.WriteAt(p, off)
	return n, f.pathError("write", err)
}

// Truncate sets the length of the file, cutting it or extending it with zeros.
func (f *File) Truncate(size int64) error {
	if !f.writable {
		return f.pathError("truncate", errReadOnly)
	}
	if err := f.file.Truncate(size); err != nil {
		return f.pathError("truncate", err)
	}
	f.size.Store(size)
	return nil
}

// Sync returns once all that was written, through a mapping or not, is on disk.
func (f *File) Sync() error { return f.pathError("sync", f.file.Sync()) }

// Close closes the file. Calls in progress fail with [fs.ErrClosed]; the memory
// of a [Window] stays mapped until the window is closed.
func (f *File) Close() error {
	if f.closed.Swap(true) {
		return f.pathError("close", fs.ErrClosed)
	}
	f.standing.close()
	if f.portable != nil {
		f.portable.close()
	}
	return f.pathError("close", f.file.Close())
}

// pathError names the file as its user knows it, which for a Replacement is
// the target and not the temporary file. It passes nil and io.EOF through.
func (f *File) pathError(op string, err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return &fs.PathError{Op: op, Path: f.name, Err: cause(err)}
}

// cause strips the operation and the paths from an error of package os.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}

// control runs call on the descriptor, which stays open meanwhile.
func (f *File) control(call func(fd int) error) error { return disk.Control(f.file, call) }
