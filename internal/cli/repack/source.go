package repack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/mmapio"
)

// A source is an input of bare bytes. Nothing in them is detected or
// decompressed: any bytes may be values.
type source struct {
	name string
	io.Reader
	io.Closer
	// at is nil for a stream, whose size is unknown.
	at   io.ReaderAt
	size int64
}

func (j Job) openSource(ctx context.Context, name string, stdin io.Reader) (*source, error) {
	if name == "-" {
		stream := interruptible(ctx, stdin)
		return &source{name: "standard input", Reader: stream, Closer: stream}, nil
	}
	info, err := os.Stat(name)
	if err != nil && blob.IsURL(name) {
		return j.openURL(ctx, name)
	}
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		pipe, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		return &source{name: name, Reader: interruptible(ctx, pipe), Closer: pipe}, nil
	}
	file, err := mmapio.Open(name)
	if err != nil {
		return nil, err
	}
	size, err := file.Size()
	if err != nil {
		file.Close()
		return nil, err
	}
	return &source{name, io.NewSectionReader(file, 0, size), file, file, size}, nil
}

func (j Job) openURL(ctx context.Context, url string) (*source, error) {
	name := blob.Redact(url)
	place, err := j.Network.Locate(ctx, url, blob.Search{SpoolLimit: j.SpoolLimit})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &source{name, io.NewSectionReader(place.Object, 0, place.Size), place, place.Object, place.Size}, nil
}

// interruptible returns a reader of r that stops waiting when ctx ends, which
// a read from a terminal or a pipe does not.
func interruptible(ctx context.Context, r io.Reader) io.ReadCloser {
	out, in := io.Pipe()
	stop := context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.CopyBuffer(in, struct{ io.Reader }{r}, make([]byte, 256<<10))
		in.CloseWithError(err)
	}()
	return out
}

// settle turns a stream into a temporary file.
func (s *source) settle(ctx context.Context, limit int64) error {
	if s.at != nil {
		return nil
	}
	spooled, err := compressed.Spool(ctx, s.Reader, limit)
	if err != nil {
		return s.blame(err)
	}
	s.Close()
	s.Closer, s.at, s.size = spooled, spooled, spooled.Size()
	// The file has no name left, but Unix can open it by its descriptor, to map it.
	if file, err := mmapio.Open(fmt.Sprintf("/dev/fd/%d", spooled.(*compressed.Spooled).File().Fd())); err == nil {
		spooled.Close()
		s.Closer, s.at = file, file
	}
	s.Reader = io.NewSectionReader(s.at, 0, s.size)
	return nil
}

// fill reads until p is full or the source ends.
func (s *source) fill(p []byte) (int64, error) {
	n, err := io.ReadFull(s.Reader, p)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return int64(n), s.blame(err)
}

func (s *source) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.name, err)
}
