package fileview

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/segment"
)

// ReadShared is [View.ReadAt] at the shared pointer, of which the whole group has
// one. The pointer first moves past all that dst asks for, even if the file is
// shorter, so no two calls get the same part. Their order is that of their arrival.
//
// The pointer counts etypes, and is meant for ranks that all have the same view.
// If they are several processes, it lies in a hidden file beside this one, under
// a lock. That needs Linux, and the right to write in the folder.
func (f *File) ReadShared(ctx context.Context, dst segment.Buffer) (int64, error) {
	return f.atShared(ctx, dst, false)
}

// WriteShared is [View.WriteAt] at the shared pointer, with the rules of
// [File.ReadShared]. Ranks can append records to a log with it, in any order.
func (f *File) WriteShared(ctx context.Context, src segment.Buffer) (int64, error) {
	return f.atShared(ctx, src, true)
}

func (f *File) atShared(ctx context.Context, memory segment.Buffer, writing bool) (int64, error) {
	var t transfer
	etypes, err := t.startUnplaced(f.View(), memory, writing)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return t.finish(err)
	}
	offset, err := f.claimShared(ctx, etypes)
	if err == nil {
		err = t.placeAt(offset)
	}
	if err == nil {
		err = t.run(ctx, writing)
	}
	return t.finish(err)
}

// SharedOffset returns where the shared pointer is, in etypes.
func (f *File) SharedOffset(ctx context.Context) (int64, error) { return f.claimShared(ctx, 0) }

// claimShared moves the shared pointer on, and returns where it was.
func (f *File) claimShared(ctx context.Context, etypes int64) (int64, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.checkOpen(); err != nil {
		return 0, err
	}
	offset, err := f.shared.claim(ctx, etypes)
	if err != nil {
		return 0, fmt.Errorf("%s: the shared pointer: %w", f.Name(), err)
	}
	return offset, nil
}

// ReadOrdered is collective, with the rules of [View.ReadAll]. The ranks read
// adjacent parts at the shared pointer, in the order of their ranks, and the
// pointer moves past them all. c is the file's Comm, or that which [File.Start] gives.
func (f *File) ReadOrdered(ctx context.Context, c comm.Comm, dst segment.Buffer) (int64, error) {
	return f.ordered(ctx, c, dst, false)
}

// WriteOrdered is the reverse of [File.ReadOrdered]. Ranks can append records of
// unequal sizes with it, and the file has the same bytes in every run.
func (f *File) WriteOrdered(ctx context.Context, c comm.Comm, src segment.Buffer) (int64, error) {
	return f.ordered(ctx, c, src, true)
}

func (f *File) ordered(ctx context.Context, c comm.Comm, memory segment.Buffer, writing bool) (int64, error) {
	v := f.View()
	if c == nil {
		return 0, v.named(errNilComm)
	}
	var t transfer
	etypes, err := t.startUnplaced(v, memory, writing)
	if c.Rank() != f.comm.Rank() || c.Size() != f.comm.Size() {
		err = invalid("the Comm is not that of the ranks which opened the file")
	}
	move := pointerMove{Call: "ReadOrdered", Etypes: etypes}
	if writing {
		move.Call = "WriteOrdered"
	}
	offset, err := f.moveShared(ctx, c, move, v.named(err), func(at int64) (int64, error) { return at, nil })
	if err != nil {
		return 0, err
	}
	return t.together(ctx, c, writing, t.placeAt(offset))
}

// SeekShared is collective. It moves the shared pointer as [io.Seeker] describes,
// but in etypes, and returns its new place. The end is [View.End].
func (f *File) SeekShared(ctx context.Context, offset int64, whence int) (int64, error) {
	if err := f.settle(); err != nil {
		return 0, err
	}
	v := f.View()
	move := pointerMove{Call: fmt.Sprintf("SeekShared(%d, %d)", offset, whence)}
	return f.moveShared(ctx, f.comm, move, nil, func(at int64) (int64, error) {
		to, err := seek(at, offset, whence, v.End)
		return to, v.named(err)
	})
}

// A pointerMove is one rank's part in a collective move of the shared pointer.
type pointerMove struct {
	Call    string // must be the same on all ranks
	Etypes  int64
	Claimed bool // the rank has moved the pointer alone since the last such move
}

// moveShared is collective. Rank 0 calls from with the pointer's place. Each rank
// gets the place of its own etypes, counted from the result, and the pointer ends
// up past them all.
func (f *File) moveShared(ctx context.Context, c comm.Comm, own pointerMove, err error, from func(at int64) (int64, error)) (int64, error) {
	type place struct{ Offset, Base int64 }
	f.mu.Lock()
	own.Claimed, err = f.shared.claimed, cmp.Or(f.checkOpen(), err)
	f.mu.Unlock()
	p, err := ranks.Decide(ctx, c, own, err, func(all []pointerMove) ([]place, error) {
		claimed := false
		for rank, theirs := range all {
			if theirs.Call != own.Call {
				return nil, f.differentCalls(own.Call, rank, theirs.Call)
			}
			claimed = claimed || theirs.Claimed
		}
		base, advance, err := f.readPointer(ctx, claimed)
		if err != nil {
			return nil, err
		}
		at, err := from(base + advance)
		if err != nil {
			return nil, err
		}
		places := make([]place, len(all))
		for rank, theirs := range all {
			next, ok := checked.Add(at, theirs.Etypes)
			if !ok {
				return nil, fmt.Errorf("%s: the shared pointer %w", f.Name(), datatype.ErrOverflow)
			}
			places[rank].Offset, at = at, next
		}
		for rank := range places {
			places[rank].Base = at - advance
		}
		return places, nil
	})
	if err != nil {
		return 0, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.shared.base, f.shared.claimed = p.Base, false
	return p.Offset, nil
}

// readPointer returns the two parts of the shared pointer. The advance is read
// again only if some rank has claimed a part since rank 0 last read it.
func (f *File) readPointer(ctx context.Context, claimed bool) (base, advance int64, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if claimed {
		if _, err := f.shared.claim(ctx, 0); err != nil {
			return 0, 0, fmt.Errorf("%s: the shared pointer: %w", f.Name(), err)
		}
	}
	return f.shared.base, f.shared.advance, nil
}
