package fileview

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall"

	"github.com/dtio/dtio/internal/disk"
	"github.com/dtio/dtio/mmapio"
)

// Storage holds the bytes under a view. Any [io.ReaderAt] can be read. The view
// also uses these methods where it finds them; [mmapio.File] has them all:
//
//   - WriteAt, to write;
//   - Size() int64, Size() (int64, error) or Stat, for [View.Size];
//   - Map, Release and SyscallConn, for the strategy [Mapped];
//   - ReadVectors and WriteVectors, to spare [Vectored] calls;
//   - LockRange and LockShared, to make [Sieved] writes safe, and LockRangeShared,
//     so that other writes lock only their own range;
//   - ReadRanges, to ask for many ranges in one call (see [Range]);
//   - Name, for error messages.
type Storage interface {
	io.ReaderAt
}

type mapper interface {
	Map(off, n int64, access mmapio.Access) (mmapio.Window, error)
	Release(off, n int64)
	syscall.Conn
}

type vectorer interface {
	ReadVectors(bufs [][]byte, off int64) (int64, error)
	WriteVectors(bufs [][]byte, off int64) (int64, error)
}

type locker interface {
	LockRange(ctx context.Context, off, n int64) (unlock func(), err error)
	LockShared(ctx context.Context) (unlock func(), err error)
}

type rangeSharer interface {
	LockRangeShared(ctx context.Context, off, n int64) (unlock func(), err error)
}

// storage is a Storage with its optional parts, each nil if it is absent.
type storage struct {
	reader   Storage
	writer   io.WriterAt
	mapper   mapper
	vectorer vectorer
	locker   locker
	disjoint bool
	group    *groupRules // of the File that the view belongs to
}

func newStorage(f Storage) storage {
	s := storage{reader: f}
	s.writer, _ = f.(io.WriterAt)
	s.mapper, _ = f.(mapper)
	s.vectorer, _ = f.(vectorer)
	s.locker, _ = f.(locker)
	_, s.disjoint = f.(disjointStorage)
	return s
}

func (s *storage) local() bool { return s.mapper != nil && disk.Local(s.mapper) }

var errNoSize = fmt.Errorf("the storage does not tell its size: %w", errors.ErrUnsupported)

func (s *storage) size() (int64, error) {
	switch f := s.reader.(type) {
	case interface{ Size() (int64, error) }:
		return f.Size()
	case interface{ Size() int64 }:
		return f.Size(), nil
	case interface{ Stat() (fs.FileInfo, error) }:
		info, err := f.Stat()
		if err != nil {
			return 0, err
		}
		if info.Mode().IsRegular() {
			return info.Size(), nil
		}
	}
	return 0, errNoSize
}

// named puts the storage's name before an error that lacks one.
func (s *storage) named(err error) error {
	if err == nil || err == io.EOF { //nolint:errorlint // only the bare io.EOF must stay bare
		return err
	}
	f, ok := s.reader.(interface{ Name() string })
	if _, has := errors.AsType[*fs.PathError](err); has || !ok {
		return err
	}
	return fmt.Errorf("%s: %w", f.Name(), err)
}

// readFull fills p. A smaller count with no error means that the file ended.
func (s *storage) readFull(p []byte, off int64, r *Report) (int64, error) {
	n, err := moveFull(s.reader.ReadAt, p, off, r, io.ErrNoProgress)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

func (s *storage) writeFull(p []byte, off int64, r *Report) (int64, error) {
	if len(p) >= scratchSize/2 && s.local() {
		_ = disk.Reserve(s.mapper, off, int64(len(p)), false) // only for speed: the write reports a full disk
	}
	return moveFull(s.writer.WriteAt, p, off, r, io.ErrShortWrite)
}

// moveFull goes on after a short count or an interruption, which storage that
// wraps a bare system call may return.
func moveFull(call func([]byte, int64) (int, error), p []byte, off int64, r *Report, stalled error) (done int64, err error) {
	for done < int64(len(p)) {
		n, err := call(p[done:], off+done)
		n = max(n, 0)
		r.count(int64(n))
		done += int64(n)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return done, err
		case n == 0:
			return done, stalled
		}
	}
	return done, nil
}
