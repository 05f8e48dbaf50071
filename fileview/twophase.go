package fileview

import (
	"context"
	"math"
	"slices"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/ranks"
)

// A share is what is left of one rank's part in a two-phase call.
type share struct {
	layout
	first, n int64
}

// before returns how many bytes of the share lie below a file offset.
func (s *share) before(offset int64) int64 {
	if s.n == 0 {
		return 0
	}
	return s.below(s.first, s.n, offset)
}

// A pool runs a two-phase call in rounds. A round covers as many adjacent
// stripes of the file as there are aggregators, one for each. Every rank knows
// every layout, so all work out the same rounds, and messages hold only data.
type pool struct {
	*transfer
	*workspace
	comm       comm.Comm
	shares     []share
	owners     []int // the ranks that aggregate, in the order of their stripes
	stripeSize int64
	base       int64       // where this round's first stripe starts
	aggregator *aggregator // nil on the other ranks
}

func (t *transfer) twoPhase(ctx context.Context, c comm.Comm, requests []request) error {
	var text []byte
	if requests[c.Rank()].N > 0 {
		text = []byte(t.filetype.String())
	}
	texts, err := ranks.Gather(ctx, c, text, nil)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(texts, isRemark) {
		return t.sideBySide(ctx, c, requests[0].Writing)
	}
	t.tally.Strategy = TwoPhase
	p := newPool(t, c, requests)
	defer putWorkspace(p.workspace, c.Rank())
	if err := ranks.Agree(ctx, c, p.learnShares(requests, texts)); err != nil {
		return err
	}
	round := p.readRound
	if requests[0].Writing {
		round = p.writeRound
	}
	// An error of this rank's alone waits in own for the next exchange.
	var own error
	for p.advance() {
		if own, err = round(ctx, t.named(own)); err != nil {
			return err
		}
	}
	return ranks.Agree(ctx, c, t.named(own))
}

// isRemark reports whether a type's text only says that it is too long to write.
func isRemark(text []byte) bool { return len(text) > 0 && text[0] == '<' }

func newPool(t *transfer, c comm.Comm, requests []request) *pool {
	size := c.Size()
	p := &pool{
		transfer: t, comm: c, stripeSize: stripeFor(requests), base: -1,
		shares: make([]share, size), workspace: getWorkspace(size),
	}
	// Neighbouring ranks often share a machine, so the aggregators are spread.
	count := min(requests[0].Aggregators, int64(size))
	for i := range count {
		p.owners = append(p.owners, int(i*int64(size)/count))
	}
	if slices.Contains(p.owners, c.Rank()) {
		p.aggregator = &aggregator{View: t.View, workspace: p.workspace, tally: &t.tally, shares: make([]share, size)}
	}
	return p
}

// stripeFor shortens the stripe where several ranks ask for the same bytes, so
// that an aggregator's messages together stay near the length that was set.
func stripeFor(requests []request) int64 {
	var depth float64
	for _, at := range requests {
		var here float64
		for _, r := range requests {
			if r.Lo <= at.Lo && at.Lo < r.Hi {
				here += float64(r.N) / float64(r.Hi-r.Lo)
			}
		}
		depth = max(depth, here)
	}
	return max(requests[0].Stripe/max(int64(depth), 1), 1)
}

func (p *pool) learnShares(requests []request, texts [][]byte) error {
	for rank, r := range requests {
		if r.N == 0 {
			continue
		}
		filetype := p.filetype
		if rank != p.comm.Rank() {
			var err error
			if filetype, err = datatype.Parse(string(texts[rank])); err != nil {
				return err
			}
		}
		p.shares[rank] = share{newLayout(r.Disp, filetype, datatype.Rep(r.Rep)), r.First, r.N}
	}
	return nil
}

// edge returns where stripe i of this round starts.
func (p *pool) edge(i int) int64 { return reach(p.base, int64(i)*p.stripeSize) }

// advance drops the last round from the shares and starts the next, at the first
// stripe that holds any data. It reports whether there is one.
func (p *pool) advance() bool {
	next := int64(math.MaxInt64)
	for i := range p.shares {
		s := &p.shares[i]
		if p.base >= 0 {
			k := s.before(p.edge(len(p.owners)))
			s.first, s.n = s.first+k, s.n-k
		}
		if s.n > 0 {
			lo, _, _ := s.span(s.first, 1) // its rank has checked the whole share
			next = min(next, lo)
		}
	}
	if next == math.MaxInt64 {
		return false
	}
	p.base = next - next%p.stripeSize
	if p.aggregator != nil {
		i := slices.Index(p.owners, p.comm.Rank())
		p.aggregator.take(p.shares, p.edge(i), p.edge(i+1))
	}
	return true
}

// eachStripe calls move with each aggregator and the number of this rank's next
// bytes that lie in its stripe.
func (p *pool) eachStripe(move func(owner int, n int64) error) error {
	mine, start := &p.shares[p.comm.Rank()], p.done
	for i, owner := range p.owners {
		n := start + mine.before(p.edge(i+1)) - p.done
		if err := move(owner, n); err != nil {
			return err
		}
		p.done += n
	}
	return nil
}

// exchange delivers p.send to p.recv. The message to itself needs no copy.
func (p *pool) exchange(ctx context.Context, own error) error {
	rank := p.comm.Rank()
	kept := p.send[rank]
	p.send[rank], p.recv[rank] = nil, nil
	err := ranks.Exchange(ctx, p.comm, p.send, p.recv, own)
	p.send[rank], p.recv[rank] = kept, kept
	return err
}

// sized returns a message of n bytes, with the spare one that ranks.Exchange
// wants, in buf if that is large enough.
func sized(buf []byte, n int64) []byte { return slices.Grow(buf[:0], int(n)+1)[:n] }

// onOneCore calls move for pieces of a message that are too short for the engine
// to share out. The other cores belong to other ranks.
func onOneCore(message []byte, move func(piece []byte, at int64) error) error {
	const pieceSize = 128 << 10
	for at := 0; at < len(message); at += pieceSize {
		if err := move(message[at:min(at+pieceSize, len(message))], int64(at)); err != nil {
			return err
		}
	}
	return nil
}

// writeRound and readRound take and return this rank's own error, and also
// return the error that all ranks have agreed on.
func (p *pool) writeRound(ctx context.Context, earlier error) (own, agreed error) {
	if own = earlier; own == nil {
		own = p.named(p.eachStripe(func(owner int, n int64) error {
			p.send[owner] = sized(p.send[owner], n)
			return onOneCore(p.send[owner], func(piece []byte, at int64) error { return p.pack(piece, p.done+at) })
		}))
	}
	if agreed = p.exchange(ctx, own); agreed != nil || p.aggregator == nil {
		return nil, agreed
	}
	return p.aggregator.write(ctx, p.recv), nil
}

func (p *pool) readRound(ctx context.Context, earlier error) (own, agreed error) {
	if own = earlier; own == nil && p.aggregator != nil {
		own = p.named(p.aggregator.read(ctx, p.send))
	}
	if agreed = p.exchange(ctx, own); agreed != nil {
		return nil, agreed
	}
	return p.eachStripe(func(owner int, n int64) error {
		if err := checkLength(p.recv[owner], n, owner); err != nil {
			return err
		}
		return onOneCore(p.recv[owner], func(piece []byte, at int64) error { return p.unpack(piece, p.done+at) })
	}), nil
}
