package comm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/dtio/dtio/internal/ranks"
)

// Run calls rank on n goroutines, each with its own Comm of one group, and
// waits for them all. It returns the first error. Each Comm is also a
// [Messenger] and a [Duplicator].
//
// No rank waits for one that has returned: its exchanges fail with
// [ErrRankLeft] instead.
func Run(ctx context.Context, n int, rank func(ctx context.Context, c Comm) error) error {
	if n < 1 {
		return fmt.Errorf("a group needs at least one rank, not %d", n)
	}
	if rank == nil {
		return errors.New("the function that the ranks are to run is nil")
	}
	var (
		wg    sync.WaitGroup
		once  sync.Once
		first error
	)
	for _, m := range newGroup(n).members {
		wg.Go(func() {
			err := errors.New("its goroutine exited") // stays if rank calls runtime.Goexit
			defer func() {
				if err != nil {
					once.Do(func() { first = err })
				}
				m.leaveAll(err)
			}()
			err = rank(ctx, m)
		})
	}
	wg.Wait()
	return first
}

// A group is ranks that share memory.
type group struct {
	members []*member

	mu       sync.Mutex
	round    *round // the exchange that ranks are arriving at
	broken   error
	failures []error
}

func newGroup(n int) *group {
	g := &group{members: make([]*member, n), round: newRound()}
	for rank := range g.members {
		g.members[rank] = &member{group: g, rank: rank, gone: make(chan struct{}), mailbox: newMailbox()}
	}
	return g
}

// A member is one rank's end of a group.
type member struct {
	*group
	rank    int
	mailbox *mailbox

	// These are written under the group's lock while ranks arrive at a round, and
	// read without it once all have.
	offer offer
	inbox []ranks.Message

	gone      chan struct{} // closed when the rank leaves
	departure error         // set before that

	duplicates map[*member]bool // guarded by the group's lock
}

func (m *member) Rank() int { return m.rank }
func (m *member) Size() int { return len(m.members) }

// leaveAll leaves the group, and the duplicates of it that this rank still holds.
func (m *member) leaveAll(cause error) {
	m.mu.Lock()
	m.leaveLocked(cause)
	duplicates := m.duplicates
	m.duplicates = nil
	m.mu.Unlock()
	for duplicate := range duplicates {
		duplicate.leaveAll(cause)
	}
}

// leaveLocked fails the present round and all later ones.
func (m *member) leaveLocked(cause error) {
	if m.departure != nil {
		return
	}
	m.departure = fmt.Errorf("rank %d %w", m.rank, ErrRankLeft)
	if cause != nil {
		m.departure = fmt.Errorf("%w: %w", m.departure, cause)
	}
	close(m.gone)
	if m.broken == nil {
		m.broken, m.round.err = m.departure, m.departure
		close(m.round.open)
	}
}

func (m *member) Send(ctx context.Context, to int, message []byte) error {
	if err := checkPeer(ctx, m, to); err != nil {
		return err
	}
	m.members[to].mailbox.put(m.rank, message)
	return nil
}

func (m *member) Receive(ctx context.Context, from int) ([]byte, error) {
	if err := checkPeer(ctx, m, from); err != nil {
		return nil, err
	}
	sender := m.members[from]
	for left := false; ; {
		message, ok := m.mailbox.take(from)
		switch {
		case ok:
			return message, nil
		case from == m.rank:
			return nil, errOwnMessage
		case left:
			return nil, sender.departure
		}
		select {
		case <-m.mailbox.changed:
		case <-sender.gone:
			left = true // what it sent before it left is still delivered
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (m *member) Duplicate(ctx context.Context) (Comm, func() error, error) {
	var stray error
	r, err := m.exchange(ctx, offer{usual: []byte("duplicate")}, func(from int, _ []byte) {
		stray = fmt.Errorf("rank %d is in another collective call: %w", from, ranks.ErrOutOfStep)
	})
	if err != nil || stray != nil {
		return nil, nil, cmp.Or(err, stray)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if r.duplicate == nil {
		r.duplicate = newGroup(m.Size())
	}
	if m.duplicates == nil {
		m.duplicates = map[*member]bool{}
	}
	duplicate := r.duplicate.members[m.rank]
	m.duplicates[duplicate] = true
	return duplicate, func() error {
		duplicate.leaveAll(nil)
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.duplicates, duplicate)
		return nil
	}, nil
}

// PostError and PostedError let internal/ranks hand an error to the other
// goroutines as a value, where between processes only its text can travel.

func (m *member) PostError(err error) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.failures = append(m.failures, err)
	return len(m.failures) - 1
}

func (m *member) PostedError(ticket int) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.failures[ticket]
}
