package fileview

import (
	"context"
	"errors"
	"io"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/segment"
)

const (
	defaultAggregators = 16
	defaultStripe      = 1 << 20
	maxStripe          = 1 << 30
)

// ReadAll is the collective form of [View.ReadAt]. Every rank of c calls it, each
// with its own view of the same file. A rank with nothing to read passes the
// zero Buffer.
//
// If any rank fails or is cancelled, all return that error, and a count of 0.
// [io.EOF] is no failure: only the ranks whose reads are cut short get it.
func (v *View) ReadAll(ctx context.Context, c comm.Comm, dst segment.Buffer, offset int64) (n int64, err error) {
	return v.collective(ctx, c, dst, offset, false)
}

// WriteAll is the collective form of [View.WriteAt], with the rules of
// [View.ReadAll]. When it returns, every rank's data has been written. Where the
// views of two ranks overlap, each byte is that of one of them.
func (v *View) WriteAll(ctx context.Context, c comm.Comm, src segment.Buffer, offset int64) (n int64, err error) {
	return v.collective(ctx, c, src, offset, true)
}

func (v *View) collective(ctx context.Context, c comm.Comm, memory segment.Buffer, offset int64, writing bool) (int64, error) {
	var t transfer
	err := t.start(v, memory, offset)
	return t.together(ctx, c, writing, err)
}

var errNilComm = invalid("the Comm is nil: a serial program uses comm.Self()")

// together runs and finishes a transfer that has been started with the given
// result, as this rank's part of a collective call.
func (t *transfer) together(ctx context.Context, c comm.Comm, writing bool, err error) (int64, error) {
	if c == nil {
		return t.finish(errNilComm)
	}
	own := request{Writing: writing}
	if err == nil {
		err = t.describe(&own)
	}
	s, err := ranks.Decide(ctx, c, own, t.named(err), t.schedule)
	if err == nil && s.Pooled {
		err = t.twoPhase(ctx, c, own, s)
	} else if err == nil {
		err = t.sideBySide(ctx, c, writing)
	}
	if err != nil {
		t.done = 0
	} else if t.done < t.n {
		err = io.EOF
	}
	n, _ := t.finish(nil) // the failing rank has named its file already
	return n, err
}

// sideBySide has each rank move its own data.
func (t *transfer) sideBySide(ctx context.Context, c comm.Comm, writing bool) (err error) {
	t.releases = true // the memory of a collective call is bounded
	t.alone = t.alone && c.Size() == 1
	err = t.run(ctx, writing)
	if !writing && err == io.EOF { //nolint:errorlint // an io.EOF inside another error is a failure
		err = nil
	}
	return ranks.Agree(ctx, c, t.named(err))
}

// A request is what a rank tells rank 0 about its part of a call.
type request struct {
	Writing  bool
	Alone    bool // it cannot take part in pooling
	Local    bool // its file is on its own machine, and can be mapped
	Strategy Strategy
	N        int64 // stops at the end of the file
	Lo, Hi   int64
	Blocks   int64
}

func (t *transfer) describe(r *request) (err error) {
	r.Strategy, r.N = t.strategy, t.n
	r.Local = t.local()
	forced := t.strategy != Auto && t.strategy != TwoPhase
	r.Alone = forced || r.Writing && t.writer == nil || t.group.locksAll()
	if t.n == 0 || !r.Writing && t.tileSize == 0 {
		r.N = 0
		return nil
	}
	err = t.prepare(r.Writing)
	if err == nil {
		_, _, err = t.span(t.first, t.n)
	}
	if err == nil && !r.Writing {
		r.N, err = t.held()
		// The messages of a view that overlaps itself would have no bound.
		r.Alone = r.Alone || t.overlaps || errors.Is(err, errNoSize)
	}
	if errors.Is(err, errNoSize) || err == nil && r.N == 0 {
		return nil
	}
	if err != nil {
		return err
	}
	p, err := t.survey(t.first, r.N)
	r.Lo, r.Hi, r.Blocks = p.lo, p.hi, p.blocks
	return err
}
