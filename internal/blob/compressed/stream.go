package compressed

import (
	"bufio"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// maxWindow is the most history that a zstd frame may ask for. It is also the
// default limit of the zstd command.
const maxWindow = 128 << 20

// OpenStream spools up to limit plain bytes of r, and says which compression
// it has taken off.
func OpenStream(ctx context.Context, r io.Reader, limit int64) (Source, Codec, error) {
	var codec Codec
	s, err := SpoolFrom(ctx, limit, func(w io.Writer) error {
		in := &watchedReader{ctx: ctx, r: r}
		buffered := bufio.NewReaderSize(in, bufferSize)
		head, err := buffered.Peek(magicSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		codec = Detect(head)
		out := &watchedWriter{w: w}
		if err := decoders[codec](out, buffered); err != nil {
			return blame(err, codec, in, out)
		}
		return nil
	})
	if err != nil {
		return nil, None, err
	}
	return s, codec, nil
}

var decoders = [...]func(io.Writer, *bufio.Reader) error{
	None:  func(w io.Writer, r *bufio.Reader) error { return copyAll(w, r) },
	Gzip:  gunzip,
	Zstd:  unzstd,
	Bzip2: func(w io.Writer, r *bufio.Reader) error { return copyAll(w, bzip2.NewReader(r)) },
}

const gzipMagic = "\x1f\x8b\x08"

// gunzip joins all members. Like the gzip command, it passes over the zeros
// with which tapes and some downloads fill their last block.
func gunzip(w io.Writer, r *bufio.Reader) error {
	var member gzip.Reader
	for more := true; more; {
		if err := member.Reset(r); err != nil {
			return err
		}
		member.Multistream(false)
		if _, err := member.WriteTo(w); err != nil {
			return err
		}
		var err error
		if more, err = skipZeros(r); err != nil {
			return err
		}
		if next, _ := r.Peek(1); more && next[0] != gzipMagic[0] {
			return errors.New("bytes that are not gzip follow the end of the stream")
		}
	}
	return nil
}

func skipZeros(r *bufio.Reader) (more bool, err error) {
	for {
		b, err := r.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			return false, nil
		case err != nil:
			return false, err
		case b != 0:
			return true, r.UnreadByte()
		}
	}
}

func unzstd(w io.Writer, r *bufio.Reader) error {
	d, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer d.Close()
	_, err = d.WriteTo(w)
	return err
}

// blame tells the faults of the data from those of reading and writing it,
// which a decoder reports in the same way.
func blame(err error, codec Codec, in *watchedReader, out *watchedWriter) error {
	switch {
	case out.err != nil:
		return out.err
	case in.err != nil:
		return in.err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return fmt.Errorf("the %v stream ends early, after %d bytes: %w", codec, in.n, ErrTruncated)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("%w, or needs a zstd window above %d MiB: try zstd -d --long=31", ErrCorrupt, maxWindow>>20)
	}
	return fmt.Errorf("%w: %w", ErrCorrupt, err)
}

// A watchedReader stops with its context, and remembers its failure.
type watchedReader struct {
	ctx context.Context
	r   io.Reader
	n   int64
	err error
}

func (r *watchedReader) Read(p []byte) (int, error) {
	if r.err = r.ctx.Err(); r.err != nil {
		return 0, r.err
	}
	n, err := r.r.Read(p)
	r.n += int64(n)
	if !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

type watchedWriter struct {
	w   io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (n int, err error) {
	n, w.err = w.w.Write(p)
	return n, w.err
}
