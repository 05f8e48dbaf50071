package compressed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// DefaultLimit is the number of bytes that are spooled where the limit is zero.
const DefaultLimit = 32 << 30

const bufferSize = 256 << 10

// A LimitError says that a stream is too long to be spooled.
type LimitError struct{ Limit int64 }

func (e *LimitError) Error() string {
	return fmt.Sprintf("it needs more than the limit of %d bytes in a temporary file", e.Limit)
}

// Spooled is a Source in a temporary file.
type Spooled struct {
	file  *os.File
	size  int64
	named bool // the file has yet to be removed
}

// Spool copies up to limit bytes of r, as they are, to a temporary file.
func Spool(ctx context.Context, r io.Reader, limit int64) (Source, error) {
	s, err := SpoolFrom(ctx, limit, func(w io.Writer) error { return copyAll(w, r) })
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("the stream ends early: %w", ErrTruncated)
	}
	return s, err
}

func copyAll(w io.Writer, r io.Reader) error {
	_, err := io.CopyBuffer(w, r, make([]byte, bufferSize))
	return err
}

// SpoolFrom is Spool for what fill writes.
//
// It runs fill on a goroutine of its own, since a read from a pipe cannot
// be interrupted. Once the context has ended, fill's next write fails.
func SpoolFrom(ctx context.Context, limit int64, fill func(io.Writer) error) (Source, error) {
	s, err := NewSpooled()
	if err != nil {
		return nil, err
	}
	w := &spoolWriter{file: s.file, limit: cmp.Or(limit, DefaultLimit)}
	done := make(chan error, 1)
	go func() { done <- fill(w) }()
	select {
	case err = <-done:
	case <-ctx.Done():
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		s.Close()
		return nil, err
	}
	s.size = w.size
	return s, nil
}

// NewSpooled returns an empty temporary file, for a caller that writes to its File.
func NewSpooled() (*Spooled, error) {
	file, err := os.CreateTemp("", "dtio-spool-")
	if err != nil {
		return nil, spoolError(err)
	}
	// Unix keeps an open file without a name, so that not even a kill leaves
	// it behind. Windows refuses, and leaves the removal to Close.
	return &Spooled{file: file, named: os.Remove(file.Name()) != nil}, nil
}

func spoolError(err error) error {
	return fmt.Errorf("cannot keep it in a temporary file (TMPDIR sets the folder): %w", err)
}

type spoolWriter struct {
	file        *os.File
	size, limit int64
}

func (w *spoolWriter) Write(p []byte) (int, error) {
	if int64(len(p)) > w.limit-w.size {
		return 0, &LimitError{w.limit}
	}
	n, err := w.file.Write(p)
	w.size += int64(n)
	if err != nil {
		return n, spoolError(err)
	}
	return n, nil
}

// File returns the temporary file, which belongs to s.
func (s *Spooled) File() *os.File { return s.file }

// Size returns the number of bytes spooled.
func (s *Spooled) Size() int64 { return s.size }

// ReadAt implements io.ReaderAt.
func (s *Spooled) ReadAt(p []byte, off int64) (int, error) { return s.file.ReadAt(p, off) }

// Close removes the temporary file.
func (s *Spooled) Close() error {
	err := s.file.Close()
	if s.named && !errors.Is(err, os.ErrClosed) {
		err = cmp.Or(os.Remove(s.file.Name()), err)
	}
	return err
}
