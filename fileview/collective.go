package fileview

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/segment"
)

const (
	defaultAggregators = 16
	defaultStripe      = 1 << 20
	maxStripe          = 1 << 30

	// pooledBlock is the mean block length below which ranks gain by pooling.
	pooledBlock = 32 << 10

	// fewSharers can each map the same pages of a local file in less time than
	// it takes them to exchange their data.
	fewSharers = 16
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
	own := request{Writing: writing}
	err := t.start(v, memory, offset)
	if err == nil {
		err = t.describe(&own)
	}
	requests, err := gatherRequests(ctx, c, own, v.named(err))
	if err == nil {
		if worthPooling(requests) {
			err = t.twoPhase(ctx, c, requests)
		} else {
			err = t.sideBySide(ctx, c, writing)
		}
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
	if writing {
		err = t.write(ctx)
	} else if err = t.read(ctx); errors.Is(err, io.EOF) {
		err = nil
	}
	return ranks.Agree(ctx, c, t.named(err))
}

// A request is what a rank tells the others about its part of a call.
type request struct {
	Writing     bool
	Alone       bool // it cannot take part in pooling
	Local       bool // its file is on its own machine, and can be mapped
	Strategy    int64
	Aggregators int64
	Stripe      int64
	Disp, Rep   int64
	First, N    int64 // N stops at the end of the file
	Lo, Hi      int64
	Blocks      int64
}

func (t *transfer) describe(r *request) (err error) {
	r.Strategy, r.Aggregators, r.Stripe = int64(t.strategy), int64(t.aggregators), t.stripe
	r.Disp, r.Rep, r.First, r.N = t.disp, int64(t.rep), t.first, t.n
	r.Local = t.local()
	r.Alone = t.strategy != Auto && t.strategy != TwoPhase || r.Writing && t.writer == nil
	switch {
	case t.n == 0:
		return nil
	case r.Writing:
		err = t.checkWritable()
	case t.tileSize == 0:
		r.N = 0
		return nil
	}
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
	p, err := t.survey(r.First, r.N)
	r.Lo, r.Hi, r.Blocks = p.lo, p.hi, p.blocks
	return err
}

func gatherRequests(ctx context.Context, c comm.Comm, own request, err error) ([]request, error) {
	message, encodeErr := binary.Append(nil, binary.LittleEndian, own)
	messages, err := ranks.Gather(ctx, c, message, errors.Join(err, encodeErr))
	if err != nil {
		return nil, err
	}
	requests := make([]request, len(messages))
	for rank, message := range messages {
		n, err := binary.Decode(message, binary.LittleEndian, &requests[rank])
		if err != nil || n != len(message) || requests[rank].Writing != own.Writing {
			return nil, fmt.Errorf("ranks %d and %d are in different collective calls", min(rank, c.Rank()), max(rank, c.Rank()))
		}
	}
	return requests, nil
}

// worthPooling gives the same answer on every rank. Pooling pays where short
// blocks of different ranks interleave, and together fill much of their span.
func worthPooling(requests []request) bool {
	if slices.ContainsFunc(requests, func(r request) bool { return r.Alone }) {
		return false
	}
	if slices.ContainsFunc(requests, func(r request) bool { return r.Strategy == int64(TwoPhase) }) {
		return true
	}
	busy := slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return r.N == 0 })
	slices.SortFunc(busy, func(a, b request) int { return cmp.Compare(a.Lo, b.Lo) })
	var data, blocks, spans, covered float64
	var hi int64
	interleaved := false
	for _, r := range busy {
		interleaved = interleaved || r.Lo < hi && r.Blocks > 1
		data, blocks, spans = data+float64(r.N), blocks+float64(r.Blocks), spans+float64(r.Hi-r.Lo)
		covered += float64(max(r.Hi-max(r.Lo, hi), 0))
		hi = max(hi, r.Hi)
	}
	if !slices.ContainsFunc(busy, func(r request) bool { return !r.Local }) && spans <= fewSharers*covered {
		return false
	}
	return interleaved && data < pooledBlock*blocks && 2*data >= covered
}
