package comm

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// Run calls rank on n goroutines, each with its own Comm of one group, and
// waits for them all. It returns the first error.
//
// No rank waits for one that has returned: its exchanges fail with
// [ErrRankLeft] instead.
func Run(ctx context.Context, n int, rank func(ctx context.Context, c Comm) error) error {
	if n < 1 {
		return fmt.Errorf("a group needs at least one rank, not %d", n)
	}
	g := &group{sends: make([][][]byte, n), gate: newGate()}
	var (
		wg    sync.WaitGroup
		once  sync.Once
		first error
	)
	for i := range n {
		wg.Go(func() {
			err := errors.New("its goroutine exited") // stays if rank calls runtime.Goexit
			defer func() {
				if err != nil {
					once.Do(func() { first = err })
				}
				g.leave(i, err)
			}()
			err = rank(ctx, &member{g, i})
		})
	}
	wg.Wait()
	return first
}

type group struct {
	sends [][][]byte // by sender; written before a barrier and read after it

	mu       sync.Mutex
	waiting  int
	gate     *gate
	broken   error
	failures []error
}

// A gate holds the ranks at one barrier.
type gate struct {
	open chan struct{}
	err  error // set before open is closed
}

func newGate() *gate { return &gate{open: make(chan struct{})} }

// leave fails the present barrier and all later ones.
func (g *group) leave(rank int, cause error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.leaveLocked(rank, cause)
}

func (g *group) leaveLocked(rank int, cause error) {
	if g.broken != nil {
		return
	}
	g.broken = fmt.Errorf("rank %d %w", rank, ErrRankLeft)
	if cause != nil {
		g.broken = fmt.Errorf("%w: %w", g.broken, cause)
	}
	g.gate.err = g.broken
	close(g.gate.open)
}

// arrive counts a rank in, and returns the gate that it must wait at.
func (g *group) arrive() *gate {
	g.mu.Lock()
	defer g.mu.Unlock()
	at := g.gate
	if g.waiting++; g.broken == nil && g.waiting == len(g.sends) {
		g.waiting, g.gate = 0, newGate()
		close(at.open)
	}
	return at
}

type member struct {
	*group
	rank int
}

func (m *member) Rank() int { return m.rank }
func (m *member) Size() int { return len(m.sends) }

func (m *member) Exchange(ctx context.Context, send, recv [][]byte) error {
	if err := checkExchange(ctx, m.Size(), send, recv); err != nil {
		m.leave(m.rank, err)
	}
	m.sends[m.rank] = send
	if err := m.await(ctx, m.arrive()); err != nil {
		return err
	}
	for from, messages := range m.sends {
		recv[from] = append(recv[from][:0], messages[m.rank]...)
	}
	// Others may still be copying from send. All of them are past the first
	// barrier, so this wait is short and nothing can break it.
	<-m.arrive().open
	m.sends[m.rank] = nil
	return nil
}

// await waits at a gate. All ranks pass it or none does, so a rank whose ctx
// ends just as the gate opens goes on.
func (m *member) await(ctx context.Context, at *gate) error {
	select {
	case <-at.open:
	case <-ctx.Done():
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.gate == at {
			m.leaveLocked(m.rank, ctx.Err())
		}
	}
	return at.err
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
