package blob

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dtio/dtio/internal/disk"
)

// A Draft is a new folder of objects that takes its target's place on Commit.
// Until then it lies hidden beside the target, which is untouched. Its objects
// may be written from many goroutines at once.
type Draft struct {
	name       string // as the caller gave it
	target     string
	hidden     string
	mayReplace func(path string) error
}

// NewDraft starts a folder at path. If something is there, now or at Commit,
// mayReplace is given its path and returns why it must stay, or nil. If path is
// a symbolic link, the folder that it points to is replaced. Defer Close.
func NewDraft(path string, mayReplace func(path string) error) (*Draft, error) {
	d := &Draft{name: path, mayReplace: mayReplace}
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		// The parent is resolved first, since ".." after a link leaves the link's target.
		parent, base := filepath.Split(WithoutTrailingSeparators(path))
		target, err = filepath.EvalSymlinks(parent + ".")
		target = filepath.Join(target, base)
	}
	if err == nil {
		d.target, err = disk.Absolute(target)
	}
	if err != nil {
		return nil, d.fail(err)
	}
	if _, err := d.checkTarget(); err != nil {
		return nil, err
	}
	d.hidden = d.sibling("tmp")
	if err := os.Mkdir(d.hidden, 0o777); err != nil {
		return nil, d.fail(err)
	}
	return d, nil
}

// fail words an error without the hidden folder's name.
func (d *Draft) fail(err error) error {
	var pathError *fs.PathError
	var linkError *os.LinkError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &pathError):
		err = pathError.Err
	case errors.As(err, &linkError):
		err = linkError.Err
	}
	return &fs.PathError{Op: "write", Path: d.name, Err: err}
}

// sibling returns a new hidden name beside the target.
func (d *Draft) sibling(extension string) string {
	parent, base := filepath.Split(d.target)
	// A name may have 255 bytes, and the target's may use them all.
	return parent + "." + strings.ToValidUTF8(base[:min(len(base), 200)], "") + "." + rand.Text()[:10] + "." + extension
}

// checkTarget returns what is at the target, if anything is and it may be replaced.
func (d *Draft) checkTarget() (fs.FileInfo, error) {
	old, err := os.Lstat(d.target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, d.fail(err)
	}
	return old, d.mayReplace(d.target)
}

// Put writes a new object. It fails if the key is taken, as it may be by one that
// differs in case, where the file system ignores that.
func (d *Draft) Put(key string, data []byte) error { return d.write(key, os.O_EXCL, data, 0) }

// PutAt writes a part of an object, which it makes if that is the first.
func (d *Draft) PutAt(key string, data []byte, offset int64) error {
	return d.write(key, 0, data, offset)
}

func (d *Draft) write(key string, flag int, data []byte, offset int64) error {
	inside, err := filepath.Localize(key)
	if err != nil {
		return fmt.Errorf("%s: %q cannot be the name of a file in it", d.name, key)
	}
	path := filepath.Join(d.hidden, inside)
	flag |= os.O_WRONLY | os.O_CREATE
	file, err := os.OpenFile(path, flag, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		if err := d.makeFolder(filepath.Dir(inside)); err != nil {
			return d.fail(err)
		}
		file, err = os.OpenFile(path, flag, 0o666)
	}
	if err != nil {
		return d.fail(err)
	}
	if _, err := file.WriteAt(data, offset); err != nil {
		file.Close()
		return d.fail(err)
	}
	return d.fail(file.Close())
}

// makeFolder never makes the hidden folder itself again. If someone removed that,
// the objects that it held must not be missed in silence.
func (d *Draft) makeFolder(inside string) error {
	if inside == "." {
		return nil
	}
	path := filepath.Join(d.hidden, inside)
	err := os.Mkdir(path, 0o777)
	if errors.Is(err, fs.ErrNotExist) {
		if err := d.makeFolder(filepath.Dir(inside)); err != nil {
			return err
		}
		err = os.Mkdir(path, 0o777)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// Commit moves the folder to the target, and only then removes what was there.
func (d *Draft) Commit() error {
	old, err := d.checkTarget()
	if err != nil {
		return err
	}
	if old == nil {
		// A rename does not replace a folder that has appeared since, unless it is empty.
		return d.fail(os.Rename(d.hidden, d.target))
	}
	_ = os.Chmod(d.hidden, old.Mode()&(fs.ModePerm|fs.ModeSetgid)) // not every file system has modes
	discarded := d.hidden
	if exchange(d.hidden, d.target) != nil {
		discarded = d.sibling("old")
		if err := os.Rename(d.target, discarded); err != nil {
			return d.fail(err)
		}
		if err := os.Rename(d.hidden, d.target); err != nil {
			return errors.Join(d.fail(err), os.Rename(discarded, d.target))
		}
	}
	if err := os.RemoveAll(discarded); err != nil {
		return fmt.Errorf("%s is written, but the old folder could not be removed: %w", d.name, err)
	}
	return nil
}

// Close removes the folder, unless Commit has made it appear.
func (d *Draft) Close() error { return os.RemoveAll(d.hidden) }

// WithoutTrailingSeparators returns the path of a folder as that of a file is written.
func WithoutTrailingSeparators(path string) string {
	return strings.TrimRightFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator })
}
