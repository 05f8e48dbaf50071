// Package input opens the bytes of a file, whatever they are compressed with or
// piped through, and tells their format from the first of them.
package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/mmapio"
)

// Options say how to open an input.
type Options struct {
	SpoolLimit int64     // bytes that may go to a temporary file; 0 for the default
	Stdin      io.Reader // what "-" reads; nil for os.Stdin
	// Bare says that the file holds bare values, which may happen to begin like
	// gzip or zstd. If they do not decompress, and the name does not say that
	// they should, they are taken as they are.
	Bare bool
}

// A File is the plain bytes of an input.
type File struct {
	Name        string // for messages
	Reader      io.ReaderAt
	Size        int64
	Compression string // "gzip", "zstd" or ""
	Note        string // a remark for the user, or ""

	closers []io.Closer
}

// maxLayers of compression come off: a server may compress a .gz once more.
const maxLayers = 3

// Open opens a path, or standard input for "-".
func Open(ctx context.Context, name string, o Options) (*File, error) {
	f := &File{Name: name}
	if err := f.open(ctx, o); err != nil {
		return nil, err
	}
	return f, f.decompress(ctx, o)
}

// FromReader is Open for bytes that stay the caller's.
func FromReader(ctx context.Context, name string, r io.ReaderAt, size int64, o Options) (*File, error) {
	f := &File{Name: name, Reader: r, Size: size}
	return f, f.decompress(ctx, o)
}

func (f *File) open(ctx context.Context, o Options) error {
	if f.Name == "-" {
		if f.Name = "standard input"; o.Stdin == nil {
			o.Stdin = os.Stdin
		}
		return f.spool(ctx, o.Stdin, o)
	}
	if info, err := os.Stat(f.Name); err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0 {
		pipe, err := os.Open(f.Name)
		if err != nil {
			return err
		}
		defer pipe.Close()
		return f.spool(ctx, pipe, o)
	}
	file, err := mmapio.Open(f.Name)
	if err != nil {
		return err
	}
	f.Reader, f.closers = file, []io.Closer{file}
	if f.Size, err = file.Size(); err != nil {
		f.Close()
	}
	return err
}

func (f *File) spool(ctx context.Context, r io.Reader, o Options) error {
	if o.Bare {
		whole, err := compressed.Spool(ctx, r, o.SpoolLimit)
		return f.take(whole, compressed.None, err)
	}
	plain, codec, err := compressed.OpenStream(ctx, r, o.SpoolLimit)
	return f.take(plain, codec, err)
}

func (f *File) decompress(ctx context.Context, o Options) error {
	named, _ := compressed.ByExtension(f.Name)
	for range maxLayers {
		codec := compressed.Detect(head(f.Reader, f.Size, 4))
		if codec == compressed.None {
			break
		}
		plain, err := compressed.Open(ctx, f.Reader, f.Size, o.SpoolLimit)
		if o.Bare && named == compressed.None && (errors.Is(err, compressed.ErrCorrupt) || errors.Is(err, compressed.ErrTruncated)) {
			f.Note = fmt.Sprintf("%s begins like %s but does not decompress, so its bytes are read as they are", f.Name, codec)
			break
		}
		if err := f.take(plain, codec, err); err != nil {
			return err
		}
	}
	return nil
}

// take makes plain the file's bytes, or closes the file and words err.
func (f *File) take(plain compressed.Source, codec compressed.Codec, err error) error {
	if err == nil {
		f.Reader, f.Size, f.closers = plain, plain.Size(), append(f.closers, plain)
		if codec != compressed.None {
			f.Compression = codec.String()
		}
		return nil
	}
	f.Close()
	_, tooLong := errors.AsType[*compressed.LimitError](err)
	switch {
	case tooLong:
		return model.Errorf(model.ErrUnsupported, "%s: %w; --spool-limit raises it", f.Name, err)
	case errors.Is(err, compressed.ErrTruncated):
		return model.Errorf(model.ErrTruncated, "%s: %w", f.Name, err)
	case errors.Is(err, compressed.ErrCorrupt):
		return model.Errorf(model.ErrMalformed, "%s: %w", f.Name, err)
	}
	return fmt.Errorf("%s: %w", f.Name, err)
}

// Close closes the file, and removes any temporary copy.
func (f *File) Close() (err error) {
	for _, c := range slices.Backward(f.closers) {
		err = errors.Join(err, c.Close())
	}
	f.closers = nil
	return err
}

// head returns up to n of the first bytes. A failure to read shows again later.
func head(r io.ReaderAt, size, n int64) []byte {
	b := make([]byte, max(min(size, n), 0))
	read, _ := r.ReadAt(b, 0)
	return b[:read]
}
