package comm

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/ranks"
)

// An offer is what one goroutine rank brings to an exchange.
type offer struct {
	each [][]byte // a message for each rank, or else:

	listed []ranks.Message
	usual  []byte // for every rank that is not listed
}

// A round is one exchange among goroutines. The ranks wait until all have
// arrived, read their messages from each other's memory, and wait again.
type round struct {
	open chan struct{}
	err  error // set before open is closed

	arrived int
	usual   []byte // of the first to arrive
	// In a round that is not uneven all ranks have the same usual message, so a
	// rank need look only at those that are listed for it.
	uneven  bool
	listed  bool
	reading sync.WaitGroup

	duplicate *group // made by the first rank to ask for it
}

func newRound() *round { return &round{open: make(chan struct{})} }

func (m *member) Exchange(ctx context.Context, send, recv [][]byte) error {
	if err := checkExchange(ctx, m.Size(), send, recv); err != nil {
		m.giveUp(nil, err)
	}
	_, err := m.exchange(ctx, offer{each: send}, func(from int, message []byte) {
		recv[from] = append(recv[from][:0], message...)
	})
	return err
}

// ExchangeSparse is described in internal/ranks.
func (m *member) ExchangeSparse(ctx context.Context, usual []byte, send []ranks.Message, receive func(int, []byte)) error {
	_, err := m.exchange(ctx, offer{listed: send, usual: usual}, receive)
	return err
}

func (m *member) exchange(ctx context.Context, own offer, receive func(from int, message []byte)) (*round, error) {
	if err := ctx.Err(); err != nil {
		m.giveUp(nil, err)
	}
	r := m.arrive(own)
	select {
	case <-r.open:
	case <-ctx.Done():
		m.giveUp(r, ctx.Err())
	}
	if r.err != nil {
		return nil, r.err
	}
	if r.uneven || r.listed {
		m.read(r, receive)
		// Others may still be reading this rank's offer. All of them have
		// arrived, so this wait is short and nothing can break it.
		r.reading.Done()
		r.reading.Wait()
		m.offer = offer{}
	}
	return r, nil
}

// giveUp leaves the group. All ranks pass a round or none does, so a rank that
// was waiting at one stays if that has just opened.
func (m *member) giveUp(waitingAt *round, cause error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if waitingAt == nil || waitingAt == m.round {
		m.leaveLocked(cause)
	}
}

// arrive counts a rank in, and returns the round that it must wait for.
func (m *member) arrive(own offer) *round {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.round
	if m.broken != nil {
		return r
	}
	if r.arrived == 0 {
		r.usual = own.usual
	}
	r.arrived++
	r.uneven = r.uneven || own.each != nil || !bytes.Equal(own.usual, r.usual)
	r.listed = r.listed || len(own.listed) > 0
	m.offer = own
	for _, message := range own.listed {
		to := m.members[message.Rank]
		to.inbox = append(to.inbox, ranks.Message{Rank: m.rank, Data: message.Data})
	}
	if r.arrived == m.Size() {
		r.reading.Add(r.arrived)
		m.round = newRound()
		close(r.open)
	}
	return r
}

// read hands receive this rank's messages in the order of their senders.
func (m *member) read(r *round, receive func(from int, message []byte)) {
	listed := m.inbox
	defer func() {
		clear(m.inbox)
		m.inbox = m.inbox[:0]
	}()
	slices.SortFunc(listed, func(a, b ranks.Message) int { return cmp.Compare(a.Rank, b.Rank) })
	if !r.uneven {
		for _, message := range listed {
			receive(message.Rank, message.Data)
		}
		return
	}
	for from, sender := range m.members {
		message := sender.offer.usual
		if sender.offer.each != nil {
			message = sender.offer.each[m.rank]
		} else if len(listed) > 0 && listed[0].Rank == from {
			message, listed = listed[0].Data, listed[1:]
		}
		if m.offer.each != nil || !bytes.Equal(message, m.offer.usual) {
			receive(from, message)
		}
	}
}
