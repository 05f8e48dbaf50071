package blob

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"syscall"

	"github.com/dtio/dtio/internal/errkind"
)

// FS is the [Store] of the files in a file system.
type FS struct{ Files fs.FS }

func (s FS) open(ctx context.Context, key string) (fs.File, int64, error) {
	if err := errors.Join(CheckKey(key), ctx.Err()); err != nil {
		return nil, 0, err
	}
	file, err := s.Files.Open(key)
	if errors.Is(err, syscall.ENOTDIR) || !fs.ValidPath(key) {
		err = Absent(key)
	}
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = errkind.Errorf(errkind.ErrMalformed, "%s is a folder, where a file should be", key)
	}
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// Get implements [Store].
func (s FS) Get(ctx context.Context, key string, buf []byte, limit int64) ([]byte, error) {
	file, size, err := s.open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := Buffer(key, buf, size, limit)
	if err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	return data, nil
}

// Open implements [Store]. A file that is no [io.ReaderAt] is read whole.
func (s FS) Open(ctx context.Context, key string) (Object, error) {
	file, size, err := s.open(ctx, key)
	if err != nil {
		return nil, err
	}
	if r, ok := file.(io.ReaderAt); ok {
		return fsObject{r, file, size}, nil
	}
	file.Close()
	data, err := s.Get(ctx, key, nil, math.MaxInt32)
	return fsObject{bytes.NewReader(data), io.NopCloser(nil), int64(len(data))}, err
}

// List implements [Store].
func (s FS) List(ctx context.Context, prefix string) ([]string, error) {
	entries, err := fs.ReadDir(s.Files, path.Clean(prefix))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
		if entry.IsDir() {
			names[i] += "/"
		}
	}
	return names, errors.Join(err, ctx.Err())
}

type fsObject struct {
	io.ReaderAt
	io.Closer
	size int64
}

func (o fsObject) Size(context.Context) (int64, error) { return o.size, nil }

func (o fsObject) ReadTail(_ context.Context, p []byte) error {
	if int64(len(p)) > o.size {
		return ShortTail(o.size, len(p))
	}
	return ReadFull(o.ReaderAt, p, o.size-int64(len(p)))
}
