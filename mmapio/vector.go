package mmapio

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"syscall"
)

// maxVectors is IOV_MAX, the most vectors that one system call takes.
const maxVectors = 1024

// ReadVectors fills bufs, in order, with the bytes of the file from off on. It
// takes any number of buffers of any length, and reads them all or returns an
// error: [io.EOF] if the file ends first.
func (f *File) ReadVectors(bufs [][]byte, off int64) (int64, error) {
	n, err := transferAll(f.preadv, bufs, off, io.EOF)
	return n, f.pathError("read", err)
}

// WriteVectors writes bufs, in order, to the file from off on. It takes any
// number of buffers of any length, and writes them all or returns an error.
func (f *File) WriteVectors(bufs [][]byte, off int64) (int64, error) {
	if !f.writable {
		return 0, f.pathError("write", errReadOnly)
	}
	n, err := transferAll(f.pwritev, bufs, off, io.ErrShortWrite)
	return n, f.pathError("write", err)
}

// transferAll repeats call, which may move any part of what it is given, until
// bufs are done. If call moves nothing, the error is stalled.
func transferAll(call func([][]byte, int64) (int, error), bufs [][]byte, off int64, stalled error) (int64, error) {
	if off < 0 {
		return 0, fs.ErrInvalid
	}
	var total int64
	for done := 0; ; { // done counts the bytes of bufs that have been moved
		for len(bufs) > 0 && done >= len(bufs[0]) {
			done -= len(bufs[0])
			bufs = bufs[1:]
		}
		if len(bufs) == 0 {
			return total, nil
		}
		batch := bufs[:min(len(bufs), maxVectors)]
		if done > 0 {
			batch = slices.Clone(batch) // the list is the caller's
			batch[0] = batch[0][done:]
		}
		n, err := call(batch, off+total)
		n = max(n, 0)
		total += int64(n)
		done += n
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return total, err
		case n == 0:
			return total, stalled
		}
	}
}
