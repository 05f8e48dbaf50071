package fileview

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/mmapio"
)

// A sharedPointer is one rank's hold on the pointer that its group shares.
//
// The pointer is a base plus an advance. Collective calls change only the base, of
// which every rank has a copy. Ranks that move the pointer alone add to the advance,
// which they share. So a group that makes only collective calls needs neither a
// lock nor a second file, and a collective call that fails changes nothing.
type sharedPointer struct {
	base    int64
	advance int64 // as this rank last saw it
	claimed bool  // it has added to the advance since the last collective move

	inMemory *atomic.Int64 // the advance, if all ranks are in one process; or else
	path     string        // the file that holds it, once some rank has added to it
	file     *mmapio.File
}

// claim moves the pointer on by n, and returns where it was.
func (p *sharedPointer) claim(ctx context.Context, n int64) (offset int64, err error) {
	moved := func(advance int64) (int64, error) {
		var m checked.Math
		offset = m.Add(p.base, advance)
		m.Add(offset, n)
		next := m.Add(advance, n)
		if m.Overflow {
			return 0, datatype.ErrOverflow
		}
		p.advance = next
		return next, nil
	}
	p.claimed = p.claimed || n > 0
	if p.inMemory != nil {
		err = p.changeInMemory(moved)
	} else {
		err = p.changeInFile(ctx, n > 0, moved)
	}
	return offset, err
}

func (p *sharedPointer) changeInMemory(change func(advance int64) (int64, error)) error {
	for {
		advance := p.inMemory.Load()
		next, err := change(advance)
		if err != nil || p.inMemory.CompareAndSwap(advance, next) {
			return err
		}
	}
}

// changeInFile relies on the lock for more than exclusion: NFS also drops its
// cache on taking one, and writes it out on releasing one.
func (p *sharedPointer) changeInFile(ctx context.Context, create bool, change func(advance int64) (int64, error)) error {
	if p.file == nil {
		access := mmapio.WithWrite()
		if create {
			access = mmapio.WithCreate()
		}
		file, err := mmapio.Open(p.path, access)
		if errors.Is(err, fs.ErrNotExist) && !create {
			_, err = change(0)
			return err
		}
		if err != nil {
			return err
		}
		p.file = file
	}
	var number [8]byte // stays 0 while the file is empty
	unlock, err := p.file.LockRange(ctx, 0, int64(len(number)))
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := p.file.ReadAt(number[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	advance := int64(binary.BigEndian.Uint64(number[:]))
	next, err := change(advance)
	if err != nil || next == advance {
		return err
	}
	binary.BigEndian.PutUint64(number[:], uint64(next))
	_, err = p.file.WriteAt(number[:], 0)
	return err
}

func (p *sharedPointer) close() error {
	if p.file == nil {
		return nil
	}
	return p.file.Close()
}
