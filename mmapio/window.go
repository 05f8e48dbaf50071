package mmapio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"github.com/dtio/dtio/internal/disk"
	"github.com/dtio/dtio/internal/fault"
)

// Access says how the bytes of a [Window] will be used.
type Access int

const (
	// Dense reads touch most pages of their range, so the system reads ahead.
	Dense Access = iota
	// Sparse reads touch few, so the system fetches only those.
	Sparse
	// Write stores into the file. It is offered only on Linux's local file
	// systems (ext4, XFS, Btrfs, F2FS, tmpfs, overlays): one on a network writes
	// whole pages back, over the bytes of other machines.
	Write
)

// A Window is a range of a file, mapped into memory.
//
// Touching Data faults if the file has been truncated or the disk fails.
// Views, segment.Copy and segment.CopyRange turn that into an error; other code
// needs [runtime/debug.SetPanicOnFault].
type Window struct {
	// Data is valid until Close, and read-only unless mapped for [Write].
	Data []byte

	file    *File
	mapping *mapping
	end     int64
}

// Map lends n bytes of the file from off on. The caller must close the window,
// once, and may trust what it read only if Close returns nil.
//
// For reading, the window stops where the file does. For [Write], the file is
// extended if need be and disk space is reserved, so that a full disk is an
// error here and not a signal later. Where the file cannot be mapped the error
// is [errors.ErrUnsupported].
func (f *File) Map(off, n int64, access Access) (Window, error) {
	w, err := f.window(off, n, access)
	if err != nil {
		return Window{}, f.pathError("map", err)
	}
	return w, nil
}

func (f *File) window(off, n int64, access Access) (Window, error) {
	switch {
	case f.closed.Load():
		return Window{}, fs.ErrClosed
	case off < 0 || n < 0 || n > math.MaxInt64-off || access < Dense || access > Write:
		return Window{}, fmt.Errorf("%d bytes at offset %d with access %d: %w", n, off, access, fs.ErrInvalid)
	case access == Write && !f.writable:
		return Window{}, errReadOnly
	case !f.mappable:
		return Window{}, errors.ErrUnsupported
	case n == 0:
		return Window{}, nil
	case access == Write:
		return f.writeWindow(off, off+n)
	}
	return f.readWindow(off, off+n, access)
}

func (f *File) readWindow(off, end int64, access Access) (w Window, err error) {
	size := f.size.Load()
	if end > size {
		size, err = f.Size()
		if err != nil {
			return Window{}, err
		}
		end = min(end, size)
		if end <= off {
			return Window{}, nil
		}
	}
	m, err := f.readMapping(off, end, size, access)
	if err != nil {
		return Window{}, err
	}
	return f.lend(m, off, end), nil
}

func (f *File) writeWindow(off, end int64) (Window, error) {
	if !f.local {
		return Window{}, fmt.Errorf("the file system is not a local one: %w", errors.ErrUnsupported)
	}
	if err := disk.Reserve(f.file, off, end-off, true); err != nil {
		return Window{}, err
	}
	m, err := f.newMapping(off, end, Write)
	if err != nil {
		return Window{}, err
	}
	if end-off >= faultUnit {
		adviseHuge(m.data) // one write fault for 512 pages
	}
	return f.lend(m, off, end), nil
}

func (f *File) lend(m *mapping, off, end int64) Window {
	return Window{Data: m.data[off-m.start : end-m.start : end-m.start], file: f, mapping: m, end: end}
}

// Close gives the window back. It fails with [ErrTruncated] if the file no
// longer holds all of it, since the tail of a truncated page reads as zeros
// without any fault, and with [fs.ErrClosed] if the file has been closed.
func (w Window) Close() error {
	if w.mapping == nil {
		return nil
	}
	defer w.mapping.release()
	f := w.file
	if f.closed.Load() {
		return f.pathError("map", fs.ErrClosed)
	}
	if w.nextPageLives() {
		return nil
	}
	size, err := f.Size()
	if err == nil && size < w.end {
		err = f.pathError("map", fmt.Errorf("%w: it ends at byte %d, and %d were needed", ErrTruncated, size, w.end))
	}
	return err
}

// nextPageLives shows without a system call that the file still reaches past
// the window. Truncation unmaps the pages past the new end before it clears
// the tail of the last one. Those that it leaves, as parts of a huge page, it
// clears, so only bytes other than zero are proof.
func (w Window) nextPageLives() bool {
	m := w.mapping
	next := (w.end + pageSize - 1) &^ (pageSize - 1)
	if next+8 > min(w.file.size.Load(), m.start+int64(len(m.data))) {
		return false
	}
	word, err := fault.Guard(func() (uint64, error) { return binary.NativeEndian.Uint64(m.data[next-m.start:]), nil })
	return err == nil && word != 0
}
