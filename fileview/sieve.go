package fileview

import (
	"context"
	"errors"
	"fmt"
)

// eachSieve hands move the pieces of the transfer, each with a buffer as long as
// its span, or nil if that is too long. It ends a piece at a long hole.
func (t *transfer) eachSieve(ctx context.Context, move func(piece, []byte) error) error {
	lo, hi, err := t.span(t.first+t.done, t.n-t.done)
	if err != nil {
		return err
	}
	scratch, pooled := t.takeBuffer(hi - lo)
	defer putScratch(pooled)
	return t.eachPiece(ctx, t.buffer, func(p piece) error {
		p, err := t.trim(p)
		if err != nil {
			return err
		}
		if p.span() > t.buffer { // one element, parted by a long hole
			return move(p, nil)
		}
		return move(p, scratch[:p.span()])
	})
}

// trim halves a piece until its holes cost less to read than to skip.
func (t *transfer) trim(p piece) (piece, error) {
	for limit := t.buffer / 2; limit >= callCost; limit /= 2 {
		at := t.first + t.done
		blocks, err := t.upTo(at+p.n).CountVectors(at, p.n)
		if err != nil || (p.span()-p.n)/blocks <= callCost {
			return p, err
		}
		p, err = t.next(limit)
		if err != nil {
			return p, err
		}
	}
	return p, nil
}

func (t *transfer) readSieved(ctx context.Context) error {
	return t.eachSieve(ctx, func(p piece, buf []byte) error {
		if buf == nil {
			return t.readStaged(ctx, t.done+p.n)
		}
		n, err := t.readFull(buf, p.lo, &t.tally)
		if err != nil {
			return err
		}
		return t.deliver(ctx, p, buf[:n])
	})
}

func (t *transfer) writeSieved(ctx context.Context) error {
	return t.eachSieve(ctx, func(p piece, buf []byte) error {
		unlock, err := t.lockSieve(ctx, p)
		if err != nil {
			return err
		}
		defer unlock()
		if buf == nil {
			return t.writeStaged(ctx, t.done+p.n)
		}
		return t.rewrite(ctx, p, buf)
	})
}

// rewrite reads a piece's span, changes the view's bytes and writes all back.
func (t *transfer) rewrite(ctx context.Context, p piece, buf []byte) error {
	if p.n < p.span() {
		n, err := t.readFull(buf, p.lo, &t.tally)
		if err != nil {
			return err
		}
		clear(buf[n:]) // past the end of the file
	}
	if err := t.place(ctx, p, buf); err != nil {
		return err
	}
	n, err := t.writeFull(buf, p.lo, &t.tally)
	t.done += t.whole(t.below(t.first+t.done, p.n, p.lo+n))
	return err
}

func (t *transfer) lockSieve(ctx context.Context, p piece) (unlock func(), err error) {
	if t.alone {
		return func() {}, nil
	}
	err = errors.ErrUnsupported
	if t.locker != nil {
		unlock, err = t.locker.LockRange(ctx, p.lo, p.span())
	}
	if errors.Is(err, errors.ErrUnsupported) {
		err = fmt.Errorf("a sieved write needs byte-range locks, or else WithSoleWriter: %w", err)
	}
	return unlock, err
}
