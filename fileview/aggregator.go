package fileview

import (
	"bytes"
	"context"
	"fmt"
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/mmapio"
)

// An aggregator reads or writes one stripe of the file at a time for all ranks.
type aggregator struct {
	*View
	*workspace
	tally  *Report
	served []share // of the ranks that may have data in its stripes
	shares []share // of those that have in this one, cut to it
	lo, hi int64   // their span
}

// learn takes in the layouts that the ranks have sent.
func (a *aggregator) learn(messages []ranks.Message) error {
	a.served = make([]share, len(messages))
	for i, m := range messages {
		s, err := decodeShare(m)
		if err != nil {
			return err
		}
		a.served[i] = s
	}
	return nil
}

// take moves on to the stripe from lo to hi.
func (a *aggregator) take(lo, hi int64) error {
	a.lo, a.hi, a.shares = math.MaxInt64, 0, a.shares[:0]
	for i := range a.served {
		s, err := a.served[i].within(lo, hi)
		if err != nil {
			return err
		}
		if s.n > 0 {
			a.lo, a.hi, a.shares = min(a.lo, s.lo), max(a.hi, s.hi), append(a.shares, s)
		}
	}
	a.lo = min(a.lo, a.hi)
	a.data = sized(a.data, a.hi-a.lo)
	return nil
}

// total returns the bytes of all ranks in the stripe.
func (a *aggregator) total() (n int64) {
	for i := range a.shares {
		n += a.shares[i].n
	}
	return n
}

// read makes a message of each rank's bytes of the stripe.
func (a *aggregator) read(ctx context.Context) error {
	n, err := a.readFull(a.data, a.lo, a.tally)
	if err != nil {
		return err
	}
	if a.lo+n < a.hi {
		return fmt.Errorf("%w: bytes %d to %d are gone", mmapio.ErrTruncated, a.lo+n, a.hi)
	}
	a.startMessages(a.total(), len(a.shares))
	for _, s := range a.shares {
		stripe := s.over(a.data, a.lo, s.first+s.n)
		err := onOneCore(a.addMessage(s.rank, s.n), func(piece []byte, at int64) error { return gather(ctx, piece, stripe, s.first+at) })
		if err != nil {
			return err
		}
	}
	return nil
}

// write puts each rank's message in its place in the file.
func (a *aggregator) write(ctx context.Context) error {
	if a.lo == a.hi {
		return nil
	}
	for _, s := range a.shares {
		message, err := a.messageFrom(s.rank, s.n)
		if err != nil {
			return err
		}
		if err := a.place(ctx, a.data, s, message); err != nil {
			return err
		}
	}
	if a.knownFull() {
		return a.writeRuns(ctx, nil)
	}
	if err := a.drawMask(ctx); err != nil {
		return err
	}
	if a.local() && bytes.IndexByte(a.mask, 0) >= 0 {
		if holes := int64(bytes.Count(a.mask, []byte{0, 1})); holes > fewBlocks && holes*pooledBlock > a.hi-a.lo {
			return a.writeShares(ctx)
		}
	}
	return a.writeRuns(ctx, a.mask)
}

// place puts a share's bytes into an image of the stripe.
func (a *aggregator) place(ctx context.Context, image []byte, s share, message []byte) error {
	stripe := s.over(image, a.lo, s.first+s.n)
	return onOneCore(message, func(piece []byte, at int64) error { return scatter(ctx, stripe, s.first+at, piece) })
}

// writeRuns writes each run of bytes that the mask marks, or without one all.
func (a *aggregator) writeRuns(ctx context.Context, mask []byte) error {
	unlock, err := a.holdOffSieves(ctx, a.lo, a.hi-a.lo)
	if err != nil {
		return err
	}
	defer unlock()
	if mask == nil {
		_, err = a.writeFull(a.data, a.lo, a.tally)
		return err
	}
	for start := 0; ; {
		n := bytes.IndexByte(mask[start:], 0)
		if n < 0 {
			n = len(mask) - start
		}
		if _, err := a.writeFull(a.data[start:start+n], a.lo+int64(start), a.tally); err != nil {
			return err
		}
		hole := bytes.IndexByte(mask[start+n:], 1)
		if err := ctx.Err(); err != nil || hole < 0 {
			return err
		}
		start += n + hole
	}
}

// writeShares leaves a stripe that is still full of holes to the planner.
func (a *aggregator) writeShares(ctx context.Context) error {
	for _, s := range a.shares {
		message, _ := a.messageFrom(s.rank, s.n) // write has checked its length
		t := transfer{tally: *a.tally}
		view := &View{layout: s.layout, storage: a.storage, config: config{buffer: a.buffer}, etype: datatype.Byte, etypeSize: 1}
		err := t.startAt(view, bytesIn(message, s.rep), s.first)
		if err == nil {
			err = t.write(ctx)
		}
		a.tally.Calls, a.tally.Bytes = t.tally.Calls, t.tally.Bytes
		if err != nil {
			return err
		}
	}
	return nil
}
