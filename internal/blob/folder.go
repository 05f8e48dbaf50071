package blob

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/mmapio"
)

// A Folder is the [Store] of the files under a directory. It follows a symbolic
// link only if the link is relative and stays inside.
type Folder struct {
	path string
	// Watch holds the first files that were read, which include a store's metadata.
	Watch

	once  sync.Once
	root  *os.Root
	quick quickFolder
	err   error // of opening root
}

// NewFolder returns the store of a directory, which is opened on first use.
func NewFolder(path string) *Folder { return &Folder{path: path} }

func (f *Folder) openRoot() {
	f.root, f.err = os.OpenRoot(f.path)
	if f.err == nil {
		f.quick.open(f.root)
	}
}

// enter readies the folder for a call on key.
func (f *Folder) enter(ctx context.Context, key string) error {
	if err := CheckKey(key); err != nil {
		return err
	}
	f.once.Do(f.openRoot)
	if errors.Is(f.err, fs.ErrNotExist) {
		// The cause is not wrapped, lest a folder that is gone pass for an absent key.
		return errors.New(f.err.Error())
	}
	if f.err != nil {
		return f.err
	}
	return ctx.Err()
}

// Close releases the directory. Objects that are open stay so.
func (f *Folder) Close() error {
	f.once.Do(func() { f.err = fs.ErrClosed })
	if f.root == nil {
		return nil
	}
	return errors.Join(f.quick.close(), f.root.Close())
}

// Get implements [Store].
func (f *Folder) Get(ctx context.Context, key string, buf []byte, limit int64) ([]byte, error) {
	if err := f.enter(ctx, key); err != nil {
		return nil, err
	}
	if f.isFull() {
		if data, done, err := f.quick.get(key, buf, limit); done {
			return data, err
		}
	}
	file, info, err := f.openFile(key)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := Buffer(key, buf, info.Size(), limit)
	if err != nil {
		return nil, err
	}
	if err := ReadFull(file, data, 0); err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	return data, nil
}

// Open implements [Store]. The object has the methods of an [mmapio.File], so views map it.
func (f *Folder) Open(ctx context.Context, key string) (Object, error) {
	if err := f.enter(ctx, key); err != nil {
		return nil, err
	}
	inside, info, err := f.openFile(key)
	if err != nil {
		return nil, err
	}
	defer inside.Close()
	// Package mmapio opens only paths, so what it finds must be the file just checked.
	file, err := mmapio.Open(f.join(key))
	if err != nil {
		return nil, errors.New(err.Error())
	}
	if now, err := file.Stat(); err != nil || !os.SameFile(info, now) {
		file.Close()
		return nil, fmt.Errorf("%s: %w", key, ErrChanged)
	}
	return &fileObject{file, info.Size()}, nil
}

func (f *Folder) join(key string) string {
	return f.path + string(filepath.Separator) + filepath.FromSlash(key)
}

func (f *Folder) openFile(key string) (*os.File, fs.FileInfo, error) {
	// Without O_NONBLOCK, opening a pipe would wait for a writer.
	file, err := f.root.OpenFile(key, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, f.explain(key, err)
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errkind.Errorf(errkind.ErrMalformed, "%s is a folder, pipe or device, where a file should be", key)
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	f.add(key, info, func() (fs.FileInfo, error) { return f.root.Stat(key) })
	return file, info, nil
}

// explain words a failure to open key. A link that leads nowhere is not an
// absent key: its data exists, and is not here.
func (f *Folder) explain(key string, err error) error {
	for name := key; name != "."; name = path.Dir(name) {
		info, lstatErr := f.root.Lstat(name)
		if lstatErr != nil {
			continue
		}
		if _, statErr := f.root.Stat(name); statErr != nil && info.Mode()&fs.ModeSymlink != 0 {
			return errkind.Errorf(errkind.ErrUnsupported, "%s is a symbolic link that is broken, absolute or leads out of the folder", name)
		}
		break
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Absent(key)
	}
	return err
}

// List implements [Store].
func (f *Folder) List(ctx context.Context, prefix string) ([]string, error) {
	dir := "."
	if prefix != "" {
		dir = strings.TrimSuffix(prefix, "/")
	}
	if err := f.enter(ctx, dir); err != nil {
		return nil, err
	}
	file, err := f.root.OpenFile(dir, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, f.explain(dir, err)
	}
	defer file.Close()
	entries, err := file.ReadDir(-1)
	if err != nil {
		return nil, f.explain(dir, err)
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
		if entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && f.isFolder(prefix+entry.Name()) {
			names[i] += "/"
		}
	}
	slices.Sort(names)
	return names, nil
}

func (f *Folder) isFolder(key string) bool {
	info, err := f.root.Stat(key)
	return err == nil && info.IsDir()
}

type fileObject struct {
	*mmapio.File
	size int64
}

func (o *fileObject) Size(context.Context) (int64, error) { return o.size, nil }

func (o *fileObject) ReadTail(_ context.Context, p []byte) error {
	if int64(len(p)) > o.size {
		return ShortTail(o.size, len(p))
	}
	return ReadFull(o.File, p, o.size-int64(len(p)))
}
