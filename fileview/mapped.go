package fileview

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

const (
	// streamWindow is how much of the file a streaming read or a write has
	// mapped at a time.
	streamWindow = 4 << 20

	// maxWindow leaves a 32-bit host most of its address space.
	maxWindow = math.MaxInt / 32
)

func (t *transfer) readMapped(ctx context.Context, p *plan) error {
	access, limit := mmapio.Dense, int64(maxWindow)
	if p.sparse && p.n < maxPrefetch {
		access = mmapio.Sparse
	}
	if t.releases {
		limit = streamWindow
	}
	if p.span() <= limit {
		return t.readWindow(ctx, p.piece, access)
	}
	return t.eachPiece(ctx, limit, func(next piece) error { return t.readWindow(ctx, next, access) })
}

func (t *transfer) readWindow(ctx context.Context, p piece, access mmapio.Access) error {
	w, err := t.mapper.Map(p.lo, p.span(), access)
	if err != nil {
		return err
	}
	t.tally.count(int64(len(w.Data)))
	before := t.done
	err = t.deliver(ctx, p, w.Data)
	if lost := w.Close(); lost != nil {
		t.done, err = before, lost
	} else if err != nil && errors.Is(err, segment.ErrFault) {
		err = fmt.Errorf("bytes %d to %d could not be read, because the file changed or the disk failed: %w", p.lo, p.hi, err)
	}
	if t.releases {
		t.mapper.Release(p.lo, p.span())
	}
	return err
}

// writeMapped writes the transfer, which ends at file offset end.
func (t *transfer) writeMapped(ctx context.Context, end int64) error {
	return t.eachPiece(ctx, streamWindow, func(p piece) error {
		// A window must hold a huge page whole to map it with one fault.
		lo, hi := p.lo, p.hi
		if p.span() > streamWindow/2 {
			lo, hi = lo&^(streamWindow-1), min(reach(hi, -hi&(streamWindow-1)), end)
		}
		w, err := t.mapper.Map(lo, hi-lo, mmapio.Write)
		if err != nil {
			return err
		}
		t.tally.count(hi - lo)
		err = t.place(ctx, p, w.Data[p.lo-lo:])
		if lost := w.Close(); lost != nil {
			return lost
		}
		if errors.Is(err, segment.ErrFault) {
			// A copy-on-write file system can run out of the space that it had
			// reserved. A fault carries no cause, but a system call's error does.
			return t.writeStaged(ctx, t.done+p.n)
		}
		if err == nil {
			t.done += p.n
		}
		return err
	})
}
