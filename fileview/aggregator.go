package fileview

import (
	"bytes"
	"context"
	"fmt"
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/mmapio"
)

// An aggregator reads or writes one stripe of the file at a time for all ranks.
type aggregator struct {
	*View
	*workspace
	tally  *Report
	shares []share // by rank, cut to the stripe
	lo, hi int64   // their span
}

// take moves on to the stripe from lo to hi.
func (a *aggregator) take(shares []share, lo, hi int64) {
	a.lo, a.hi = math.MaxInt64, 0
	for rank, s := range shares {
		skip := s.before(lo)
		s.first, s.n = s.first+skip, s.before(hi)-skip
		if a.shares[rank] = s; s.n > 0 {
			lo, hi, _ := s.span(s.first, s.n) // its rank has checked the whole share
			a.lo, a.hi = min(a.lo, lo), max(a.hi, hi)
		}
	}
	a.lo = min(a.lo, a.hi)
	a.data = sized(a.data, a.hi-a.lo)
}

func checkLength(message []byte, n int64, rank int) error {
	if int64(len(message)) != n {
		return fmt.Errorf("rank %d sent %d bytes where its layout has %d", rank, len(message), n)
	}
	return nil
}

// read sets messages to each rank's bytes of the stripe.
func (a *aggregator) read(ctx context.Context, messages [][]byte) error {
	n, err := a.readFull(a.data, a.lo, a.tally)
	if err != nil {
		return err
	}
	if a.lo+n < a.hi {
		return fmt.Errorf("%w: bytes %d to %d are gone", mmapio.ErrTruncated, a.lo+n, a.hi)
	}
	for rank, s := range a.shares {
		if messages[rank] = sized(messages[rank], s.n); s.n == 0 {
			continue
		}
		stripe := s.over(a.data, a.lo, s.first+s.n)
		err := onOneCore(messages[rank], func(piece []byte, at int64) error { return gather(ctx, piece, stripe, s.first+at) })
		if err != nil {
			return err
		}
	}
	return nil
}

// write puts each rank's message in its place in the file.
func (a *aggregator) write(ctx context.Context, messages [][]byte) error {
	if a.lo == a.hi {
		return nil
	}
	for rank, s := range a.shares {
		if err := checkLength(messages[rank], s.n, rank); err != nil {
			return err
		}
		if err := a.place(ctx, a.data, s, messages[rank]); err != nil {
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
			return a.writeShares(ctx, messages)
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
	unlock, err := a.holdOffSieves(ctx)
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
func (a *aggregator) writeShares(ctx context.Context, messages [][]byte) error {
	for rank, s := range a.shares {
		t := transfer{tally: *a.tally}
		view := &View{layout: s.layout, storage: a.storage, etype: datatype.Byte, etypeSize: 1}
		err := t.startAt(view, bytesIn(messages[rank], s.rep), s.first)
		if err == nil {
			err = t.write(ctx)
		}
		if a.tally.Calls, a.tally.Bytes = t.tally.Calls, t.tally.Bytes; err != nil {
			return err
		}
	}
	return nil
}
