package repack

import (
	"cmp"
	"errors"
	"io"

	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

// A laidOut file lends its windows to the engine: mapped, or in a buffer.
type laidOut struct {
	Job
	count int64
	// reader serves read, and file serves write and all mapping. Without a
	// file, writes go nowhere.
	reader  io.ReaderAt
	file    *mmapio.File
	scratch []byte
}

// A copier moves one piece to or from items, whose Data holds it.
type copier func(items segment.Buffer, p piece) error

func (f *laidOut) read(w window, gather copier) error {
	few := f.hasFewBlocks(w)
	if !few && f.file != nil {
		if err := f.throughMapping(w, mmapio.Dense, gather); !errors.Is(err, errors.ErrUnsupported) {
			f.file.Release(w.low, w.high-w.low)
			return err
		}
	}
	f.scratch = resize(f.scratch, w.high-w.low)
	var err error
	if few {
		err = f.eachBlock(w, f.reader.ReadAt)
	} else {
		_, err = f.reader.ReadAt(f.scratch, w.low)
	}
	if err != nil {
		return err
	}
	return f.copyPieces(w, f.scratch, gather)
}

// write never stores into a gap, not even the bytes that were there.
func (f *laidOut) write(w window, scatter copier) error {
	if f.file != nil && !f.hasFewBlocks(w) {
		if err := f.throughMapping(w, mmapio.Write, scatter); !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	f.scratch = resize(f.scratch, w.high-w.low)
	if err := f.copyPieces(w, f.scratch, scatter); err != nil || f.file == nil {
		return err
	}
	return f.eachBlock(w, f.file.WriteAt)
}

// hasFewBlocks reports whether a system call for each block is cheaper than a
// fault for each page.
func (f *laidOut) hasFewBlocks(w window) bool {
	const pageSize = 4096
	var blocks int64
	for _, p := range w.pieces {
		n, err := f.laidOutSide(p, nil, 0, f.count).CountVectors(p.first, p.size)
		if blocks += n; err != nil || blocks > (w.high-w.low)/pageSize+1 {
			return false
		}
	}
	return true
}

func (f *laidOut) throughMapping(w window, access mmapio.Access, move copier) error {
	mapped, err := f.file.Map(w.low, w.high-w.low, access)
	if err != nil {
		return err
	}
	err = f.copyPieces(w, mapped.Data, move)
	return cmp.Or(mapped.Close(), err)
}

func (f *laidOut) copyPieces(w window, data []byte, move copier) error {
	for _, p := range w.pieces {
		if err := move(f.laidOutSide(p, data, w.low, f.count), p); err != nil {
			return err
		}
	}
	return nil
}

// eachBlock moves the type's own blocks between the file and the scratch buffer.
func (f *laidOut) eachBlock(w window, move func([]byte, int64) (int, error)) error {
	for _, p := range w.pieces {
		blocks, err := f.laidOutSide(p, nil, 0, f.count).AllVectors(p.first, p.size)
		if err != nil {
			return err
		}
		for b := range blocks {
			if _, err := move(f.scratch[b.Offset-w.low:][:b.Length], b.Offset); err != nil {
				return err
			}
		}
	}
	return nil
}
