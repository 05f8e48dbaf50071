// Package input opens the bytes of a file, whatever they are compressed with or
// piped through, tells their format from the first of them, and calls its parser.
package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dtio/dtio/formats/raw"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/mmapio"
)

// Options say how to open an input.
type Options struct {
	Format     string       // a name or an alias; "" to go by the contents
	Layout     []raw.Option // of bare values, or of each Fortran record
	SpoolLimit int64        // bytes that may go to a temporary file; 0 for the default
	Memory     int64        // bytes for the buffers of a scan; 0 for the default
	Stdin      io.Reader    // what "-" reads; nil for os.Stdin
	Network    blob.Network // what reaches URLs; nil for none
}

// isBare says that the file holds bare values, which may happen to begin like
// compressed data.
func (o *Options) isBare() bool { return o.Format == "raw" || o.Format == "bin" }

// A File is the plain bytes of an input, or else a folder.
type File struct {
	Options
	Name string // for messages, and so without a URL's secrets

	// Reader has Size bytes, of which Start is the first 4 KiB. It is nil for a folder.
	Reader io.ReaderAt
	Size   int64
	Start  []byte
	// Store is the folder itself, or the one in which the file lies under Key.
	// It is nil for a pipe and for a caller's reader.
	Store blob.Store
	Key   string

	Compression string // "gzip", "zstd", "bzip2" or ""
	Note        string // a remark for the user, or ""

	closers []io.Closer
	checks  []func() error // for Unchanged
	place   *blob.Place    // nil unless the file is remote
}

const (
	startSize = 4096
	// maxLayers of compression come off: a server may compress a .gz once more.
	maxLayers = 3
)

// Open opens the path or the URL of a file or a folder, or standard input for "-".
func Open(ctx context.Context, name string, o Options) (*File, error) {
	if err := blob.CheckScheme(name); err != nil {
		return nil, err
	}
	f := &File{Options: o, Name: name}
	return f.finish(ctx, f.open(ctx))
}

// FromReader is Open for bytes that stay the caller's.
func FromReader(ctx context.Context, name string, r io.ReaderAt, size int64, o Options) (*File, error) {
	switch {
	case r == nil:
		return nil, fmt.Errorf("%s: the reader is nil: %w", name, fs.ErrInvalid)
	case size < 0:
		return nil, fmt.Errorf("%s: the size %d is negative: %w", name, size, fs.ErrInvalid)
	}
	f := &File{Options: o, Name: name, Reader: r, Size: size}
	return f.finish(ctx, nil)
}

// finish takes any compression off a file that opened without err.
func (f *File) finish(ctx context.Context, err error) (*File, error) {
	if err == nil && f.Reader != nil {
		err = f.decompress(ctx)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) open(ctx context.Context) error {
	if f.Name == "-" {
		f.Name = "standard input"
		if f.Stdin == nil {
			return f.spool(ctx, os.Stdin)
		}
		return f.spool(ctx, f.Stdin)
	}
	info, err := os.Stat(f.Name)
	switch {
	case err != nil && blob.IsURL(f.Name):
		return f.openURL(ctx)
	case err == nil && info.IsDir():
		f.useFolder(f.Name)
		return nil
	case err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0:
		pipe, err := os.Open(f.Name)
		if err != nil {
			return err
		}
		defer pipe.Close()
		return f.spool(ctx, pipe)
	}
	return f.openFile()
}

func (f *File) openFile() error {
	file, err := mmapio.Open(f.Name)
	if err != nil {
		return err
	}
	f.Reader = file
	f.OnClose(file)
	// Unlike Dir, Split keeps a "..", which may follow a link.
	dir, key := filepath.Split(f.Name)
	f.Key = key
	f.useFolder(dir + ".")
	before, err := file.Stat()
	if err != nil {
		return err
	}
	// The open file is asked, since a new one that takes over its name does no harm.
	f.checks = append(f.checks, func() error { return blob.Unchanged(before, file.Stat) })
	f.Size, err = file.Size()
	return err
}

func (f *File) useFolder(path string) {
	folder := blob.NewFolder(path)
	f.Store = folder
	f.OnClose(folder)
	f.checks = append(f.checks, folder.Unchanged)
}

func (f *File) spool(ctx context.Context, r io.Reader) error {
	if f.isBare() {
		whole, err := compressed.Spool(ctx, r, f.SpoolLimit)
		return f.take(whole, compressed.None, err)
	}
	return f.take(compressed.OpenStream(ctx, r, f.SpoolLimit))
}

func (f *File) decompress(ctx context.Context) error {
	for layer := 0; ; layer++ {
		f.Start = make([]byte, min(f.Size, startSize))
		n, err := f.Reader.ReadAt(f.Start, 0)
		if n < len(f.Start) && err != nil && !errors.Is(err, io.EOF) {
			return f.explain(err)
		}
		f.Start = f.Start[:n]
		codec := compressed.Detect(f.Start)
		if codec == compressed.None || layer == maxLayers {
			return nil
		}
		plain, err := compressed.Open(ctx, f.Reader, f.Size, f.SpoolLimit)
		isDamaged := errors.Is(err, compressed.ErrCorrupt) || errors.Is(err, compressed.ErrTruncated)
		if isDamaged && f.isBare() && !isNamedCompressed(f.Name) {
			f.Note = fmt.Sprintf("%s begins like %s but does not decompress, so its bytes are read as they are", f.Name, codec)
			return nil
		}
		if err := f.take(plain, codec, err); err != nil {
			return err
		}
	}
}

func isNamedCompressed(name string) bool {
	codec, _ := compressed.ByExtension(name)
	return codec != compressed.None || strings.EqualFold(filepath.Ext(name), ".bz2")
}

// take makes plain the file's bytes, or words err.
func (f *File) take(plain compressed.Source, codec compressed.Codec, err error) error {
	if err != nil {
		return f.explain(err)
	}
	f.Reader, f.Size = plain, plain.Size()
	f.OnClose(plain)
	if codec != compressed.None {
		f.Compression = codec.String()
	}
	return nil
}

// explain gives an error of reading or decompressing the file's name and a kind.
func (f *File) explain(err error) error {
	_, tooLong := errors.AsType[*compressed.LimitError](err)
	switch {
	case tooLong:
		return errkind.WithHint(errkind.Errorf(errkind.ErrUnsupported, "%s: %w", f.Name, err), "spool-limit", "raises it")
	case errors.Is(err, compressed.ErrTruncated):
		return errkind.Errorf(errkind.ErrTruncated, "%s: %w", f.Name, err)
	case errors.Is(err, compressed.ErrCorrupt):
		return errkind.Errorf(errkind.ErrMalformed, "%s: %w", f.Name, err)
	}
	return fmt.Errorf("%s: %w", f.Name, err)
}

// Unchanged returns a [blob.ErrChanged] if the file has been written to since it
// was opened. That goes for a store too, whether local or remote.
func (f *File) Unchanged() error {
	for _, check := range f.checks {
		if err := check(); err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return nil
}

// OnClose has c closed with the file, before all that it may rest on.
func (f *File) OnClose(c io.Closer) { f.closers = append(f.closers, c) }

// Close closes the file, and removes any temporary copy.
func (f *File) Close() (err error) {
	for _, c := range slices.Backward(f.closers) {
		err = errors.Join(err, c.Close())
	}
	f.closers = nil
	return err
}
