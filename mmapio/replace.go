package mmapio

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/dtio/dtio/internal/disk"
)

// WithSync makes [Replacement.Commit] flush the file and then its directory, so
// that the replacement also survives a loss of power.
func WithSync() Option { return func(c *config) { c.sync = true } }

// WithoutOverwrite makes [Replace] and [Replacement.Commit] fail with
// [fs.ErrExist] if the target exists, even if it appears at the last moment.
func WithoutOverwrite() Option { return func(c *config) { c.noOverwrite = true } }

// A Replacement is a new, empty file that takes the place of its target on
// Commit. Until then the target is untouched. Besides being a [File], whose
// Name is the target's, it is an [io.WriteSeeker] for one goroutine.
type Replacement struct {
	*File
	config   config
	target   string // with symbolic links followed
	position *io.OffsetWriter
	finished atomic.Bool
}

// Replace starts a replacement of the file at path, which need not exist. The
// new file keeps the permissions of the old one. If path is a symbolic link,
// the file that it points to is replaced. Defer Close, and call Commit.
func Replace(path string, opts ...Option) (*Replacement, error) {
	r := &Replacement{config: newConfig(opts)}
	r.config.flag = os.O_RDWR | os.O_CREATE | os.O_EXCL
	file, err := r.createTemp(path)
	if err != nil {
		return nil, &fs.PathError{Op: "create", Path: path, Err: cause(err)}
	}
	r.File, err = newFile(file, path, r.config)
	if err != nil {
		os.Remove(file.Name())
		return nil, err
	}
	r.position = io.NewOffsetWriter(r.File, 0)
	return r, nil
}

func (r *Replacement) createTemp(path string) (*os.File, error) {
	old, err := os.Stat(path)
	perm := fs.FileMode(0o666)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case old.IsDir():
		return nil, errors.New("is a directory")
	case !old.Mode().IsRegular():
		return nil, errors.New("is a device, pipe or socket, which a file must not replace")
	case r.config.noOverwrite:
		return nil, fs.ErrExist
	default:
		perm = old.Mode().Perm()
	}
	r.target, err = followLinks(path)
	if err != nil {
		return nil, err
	}
	dir, base := filepath.Split(r.target)
	// A name may have 255 bytes, and the target's may use them all.
	base = strings.ToValidUTF8(base[:min(len(base), 200)], "")
	file, err := os.OpenFile(dir+"."+base+"."+rand.Text()[:10]+".tmp", r.config.flag, perm|0o600)
	if err == nil && old != nil {
		_ = file.Chmod(perm | 0o600) // undoes the umask; not every file system has modes
	}
	return file, err
}

// followLinks returns the absolute path of the file that opening path would
// create or reach. Unlike filepath.EvalSymlinks it needs no file to be there.
func followLinks(path string) (string, error) {
	for range 255 {
		dir, base := filepath.Split(path)
		if base == "" {
			return "", fs.ErrNotExist
		}
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, base)
		link, err := os.Readlink(path)
		if err != nil {
			return disk.Absolute(path)
		}
		path = link
		if !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// TempPath returns where the new file lies until Commit, so that other
// processes can open it and write their parts.
func (r *Replacement) TempPath() string { return r.file.Name() }

// Write implements [io.Writer]. Its position is independent of WriteAt.
func (r *Replacement) Write(p []byte) (int, error) { return r.position.Write(p) }

// Seek implements [io.Seeker].
func (r *Replacement) Seek(offset int64, whence int) (int64, error) {
	if whence == io.SeekEnd {
		size, err := r.Size()
		if err != nil {
			return 0, err
		}
		offset, whence = size+offset, io.SeekStart
	}
	return r.position.Seek(offset, whence)
}

// Commit closes the new file and moves it to the target in one step. If that
// fails, the new file is removed and the target is as it was.
func (r *Replacement) Commit() error {
	if r.finished.Swap(true) {
		return r.pathError("replace", fs.ErrClosed)
	}
	if err := r.publish(); err != nil {
		os.Remove(r.TempPath())
		return err
	}
	if r.config.sync {
		return r.pathError("sync the directory of", syncDirectory(filepath.Dir(r.target)))
	}
	return nil
}

func (r *Replacement) publish() error {
	var err error
	if old, statErr := os.Stat(r.target); statErr == nil {
		_ = r.file.Chmod(old.Mode().Perm()) // until now its owner had to be able to write
	}
	if r.config.sync {
		err = r.Sync()
	}
	if err := errors.Join(err, r.File.Close()); err != nil {
		return err
	}
	if r.config.noOverwrite {
		return r.pathError("create", renameNoReplace(r.TempPath(), r.target))
	}
	return r.pathError("replace", os.Rename(r.TempPath(), r.target))
}

// Close removes the new file, which only Commit makes appear. After Commit or
// Close it does nothing.
func (r *Replacement) Close() error {
	if r.finished.Swap(true) {
		return nil
	}
	r.File.Close()
	return os.Remove(r.TempPath())
}

// linkAndRemove renames a file without replacing another.
func linkAndRemove(from, to string) error {
	err := os.Link(from, to)
	if err == nil {
		os.Remove(from)
		return nil
	}
	if errors.Is(err, fs.ErrExist) {
		return err
	}
	// Without hard links, as on FAT, claim the name first.
	claim, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	claim.Close()
	err = os.Rename(from, to)
	if err != nil {
		os.Remove(to)
	}
	return err
}

func syncDirectory(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot flush a directory
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil // nor can some file systems
}
