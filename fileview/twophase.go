package fileview

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/ranks"
)

// A pool runs a two-phase call in rounds. A round covers as many adjacent
// stripes of the file as there are aggregators, one for each. The aggregators know
// the layouts of the ranks that they serve, so later messages hold only data.
//
// Stripe k of the file always goes to aggregator k modulo their number. A parallel
// file system deals out its own stripes in the same way, so an aggregator keeps
// to the same servers and locks.
type pool struct {
	*transfer
	*workspace
	comm       comm.Comm
	schedule   schedule
	mine       share
	base       int64       // where this round's first stripe starts
	aggregator *aggregator // nil on the other ranks
}

// errUnsendable says that a filetype's text is only a remark on its length.
var errUnsendable = errors.New("the filetype is too long to send")

func (t *transfer) twoPhase(ctx context.Context, c comm.Comm, r request, s schedule) error {
	p := &pool{transfer: t, comm: c, schedule: s, workspace: getWorkspace()}
	p.mine = share{layout: t.layout, rank: c.Rank(), first: t.first, n: r.N, lo: r.Lo, hi: r.Hi}
	defer putWorkspace(p.workspace)
	// An error of this rank's alone waits in own for the next exchange.
	own, agreed := p.introduce(ctx)
	if errors.Is(agreed, errUnsendable) {
		return t.sideBySide(ctx, c, r.Writing)
	}
	t.tally.Strategy = TwoPhase
	round := p.readRound
	if r.Writing {
		round = p.writeRound
	}
	for next := s.Lo; next < s.Hi && agreed == nil; {
		p.base = next - next%s.Stripe
		own, agreed = round(ctx, t.named(own))
		next = p.edge(s.Aggregators)
		if s.Sparse && agreed == nil {
			next, agreed = p.nextData(ctx)
		}
	}
	if agreed != nil {
		return agreed
	}
	if own == nil && !r.Writing {
		own = t.decode()
	}
	return ranks.Agree(ctx, c, t.named(own))
}

// owner returns the rank that aggregates the stripe which starts at an offset.
// Neighbouring ranks often share a machine, so the aggregators are spread.
func (p *pool) owner(offset int64) int {
	count := int64(p.schedule.Aggregators)
	return int(offset / p.schedule.Stripe % count * int64(p.comm.Size()) / count)
}

// edge returns where stripe i of this round starts.
func (p *pool) edge(i int) int64 { return reach(p.base, int64(i)*p.schedule.Stripe) }

// introduce sends this rank's layout to the aggregators of the stripes that it spans.
func (p *pool) introduce(ctx context.Context) (own, agreed error) {
	p.send = p.send[:0]
	if p.mine.n > 0 {
		p.mine.text = p.filetype.String()
		if strings.HasPrefix(p.mine.text, "<") {
			own = errUnsendable
		}
		message := p.mine.encode()
		p.base = p.mine.lo - p.mine.lo%p.schedule.Stripe
		for i := 0; i < p.schedule.Aggregators && p.edge(i) < p.mine.hi; i++ {
			p.send = append(p.send, ranks.Message{Rank: p.owner(p.edge(i)), Data: message})
		}
	}
	if err := ranks.Exchange(ctx, p.comm, p.send, &p.inbox, own); err != nil || len(p.inbox.Messages) == 0 {
		return nil, err
	}
	p.aggregator = &aggregator{View: p.View, workspace: p.workspace, tally: &p.tally}
	return p.aggregator.learn(p.inbox.Messages), nil
}

// nextData is collective, and returns the first offset after this round at which
// any rank has data.
func (p *pool) nextData(ctx context.Context) (int64, error) {
	next := int64(math.MaxInt64)
	passed := p.mine.before(p.edge(p.schedule.Aggregators))
	if passed < p.mine.n {
		next, _, _ = p.span(p.first+passed, 1) // the whole share has been checked
	}
	return ranks.Decide(ctx, p.comm, next, nil, func(all []int64) ([]int64, error) { return []int64{slices.Min(all)}, nil })
}

// takeStripe moves this rank's aggregator on to its stripe of the round.
func (p *pool) takeStripe() error {
	i := 0
	for i < p.schedule.Aggregators-1 && p.owner(p.edge(i)) != p.comm.Rank() {
		i++
	}
	return p.aggregator.take(p.edge(i), p.edge(i+1))
}

// eachStripe calls move with the aggregator of each stripe of the round that holds
// some of this rank's data, and the number of its next bytes that lie there.
func (p *pool) eachStripe(move func(owner int, n int64) error) error {
	for i := 0; i < p.schedule.Aggregators && p.done < p.mine.n; i++ {
		n := p.mine.before(p.edge(i+1)) - p.done
		if n == 0 {
			continue
		}
		if err := move(p.owner(p.edge(i)), n); err != nil {
			return err
		}
		p.done += n
	}
	return nil
}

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
	own = earlier
	if own == nil {
		p.startMessages(p.mine.before(p.edge(p.schedule.Aggregators))-p.done, p.schedule.Aggregators)
		own = p.named(p.eachStripe(func(owner int, n int64) error {
			return onOneCore(p.addMessage(owner, n), func(piece []byte, at int64) error { return p.pack(piece, p.done+at) })
		}))
	}
	if err := ranks.Exchange(ctx, p.comm, p.send, &p.inbox, own); err != nil || p.aggregator == nil {
		return nil, err
	}
	if err := p.takeStripe(); err != nil {
		return err, nil
	}
	return p.aggregator.write(ctx), nil
}

func (p *pool) readRound(ctx context.Context, earlier error) (own, agreed error) {
	own, p.send = earlier, p.send[:0]
	if own == nil && p.aggregator != nil {
		own = p.takeStripe()
		if own == nil {
			own = p.named(p.aggregator.read(ctx))
		}
	}
	if err := ranks.Exchange(ctx, p.comm, p.send, &p.inbox, own); err != nil {
		return nil, err
	}
	return p.eachStripe(func(owner int, n int64) error {
		message, err := p.messageFrom(owner, n)
		if err != nil {
			return err
		}
		return onOneCore(message, func(piece []byte, at int64) error { return p.unpack(piece, p.done+at) })
	}), nil
}
