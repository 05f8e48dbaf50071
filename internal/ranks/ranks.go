// Package ranks builds the steps of collective calls on comm.Comm. In each step
// every rank says whether it has failed, and all return the same error if any
// has. A rank that fails must therefore still take the next step, and pass its
// error to it. A context that has ended counts as such a failure, and leaves
// the group fit for further steps, such as cleaning up.
package ranks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dtio/dtio/comm"
)

// patience is how long a cancelled rank waits for the others to reach the same
// step. After that it leaves, which breaks the group for good.
const patience = 2 * time.Second

// The last byte of each message says what the rest is.
const (
	tagData byte = iota
	tagFailure
)

// Agree returns nil on every rank if err is nil on every rank, and otherwise
// the same error on all. It is also a barrier.
func Agree(ctx context.Context, c comm.Comm, err error) error {
	_, err = Gather(ctx, c, nil, err)
	return err
}

// Gather is Agree, and also returns the message of every rank.
func Gather(ctx context.Context, c comm.Comm, message []byte, err error) ([][]byte, error) {
	// The spare byte lets all entries share one copy once Exchange tags them.
	message = append(make([]byte, 0, len(message)+1), message...)
	recv := make([][]byte, c.Size())
	if err := Exchange(ctx, c, slices.Repeat([][]byte{message}, c.Size()), recv, err); err != nil {
		return nil, err
	}
	return recv, nil
}

// Broadcast is Agree, and also returns the message of rank 0.
func Broadcast(ctx context.Context, c comm.Comm, message []byte, err error) ([]byte, error) {
	if c.Rank() != 0 {
		message = nil
	}
	all, err := Gather(ctx, c, message, err)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// Exchange is Agree and c.Exchange in one step. It appends a byte to each entry
// of send, so spare capacity there is overwritten, and saves a copy.
func Exchange(ctx context.Context, c comm.Comm, send, recv [][]byte, err error) error {
	if err == nil {
		err = ctx.Err()
	}
	tagged := make([][]byte, c.Size())
	if err != nil {
		tagged = slices.Repeat([][]byte{append(post(c, err), tagFailure)}, c.Size())
	} else {
		for to := range tagged {
			tagged[to] = append(send[to], tagData)
		}
	}
	patient, stop := outlast(ctx)
	defer stop()
	if err := c.Exchange(patient, tagged, recv); err != nil {
		if cause := ctx.Err(); cause != nil && !errors.Is(err, cause) {
			return fmt.Errorf("%w: %w", err, cause)
		}
		return err
	}
	return untag(c, recv, err)
}

// outlast returns a context that ends a while after ctx does.
func outlast(ctx context.Context) (patient context.Context, stop func()) {
	if ctx.Done() == nil {
		return ctx, func() {}
	}
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	unhook := context.AfterFunc(ctx, func() {
		select {
		case <-patient.Done():
		case <-time.After(patience):
			cancel()
		}
	})
	return patient, func() { unhook(); cancel() }
}

// untag strips the tags from recv, and returns the failure of the lowest rank.
// A cancellation is often the effect of another failure, so it comes last.
func untag(c comm.Comm, recv [][]byte, own error) error {
	var chosen error
	for from, message := range recv {
		last := len(message) - 1
		if last < 0 || message[last] > tagFailure {
			return fmt.Errorf("rank %d is in another collective call: all ranks must make the same calls in the same order", from)
		}
		recv[from] = message[:last]
		if message[last] == tagData {
			continue
		}
		err := own
		if from != c.Rank() {
			err = collect(c, recv[from])
		}
		if c.Size() > 1 {
			err = fmt.Errorf("rank %d: %w", from, err)
		}
		if chosen == nil || errors.Is(chosen, context.Canceled) && !errors.Is(err, context.Canceled) {
			chosen = err
		}
	}
	return chosen
}
