package comm

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func barrier(ctx context.Context, c Comm) error {
	return c.Exchange(ctx, make([][]byte, c.Size()), make([][]byte, c.Size()))
}

func TestExchangeCopies(t *testing.T) {
	message := func(round, from, to int) []byte { return bytes.Repeat([]byte{byte(from), byte(to)}, (round+from+to)%4) }
	require.NoError(t, Run(t.Context(), 5, func(ctx context.Context, c Comm) error {
		send, recv := make([][]byte, 5), make([][]byte, 5)
		for round := range 200 {
			for to := range send {
				send[to] = append(send[to][:0], message(round, c.Rank(), to)...)
			}
			if err := c.Exchange(ctx, send, recv); err != nil {
				return err
			}
			for from := range recv {
				assert.Equal(t, string(message(round, from, c.Rank())), string(recv[from]))
			}
		}
		return nil
	}))
	assert.ErrorContains(t, Run(t.Context(), 0, barrier), "at least one rank")
}

func TestNobodyWaitsForARankThatLeft(t *testing.T) {
	failure := errors.New("failure")
	for reason, leave := range map[string]func(context.Context, Comm) error{
		"rank 1 left the group":     func(context.Context, Comm) error { return nil },
		"left the group: failure":   func(context.Context, Comm) error { return failure },
		"its goroutine exited":      func(context.Context, Comm) error { runtime.Goexit(); return nil },
		"got 0 messages to send":    func(ctx context.Context, c Comm) error { return c.Exchange(ctx, nil, nil) },
		"the group: context cancel": func(ctx context.Context, c Comm) error { return barrier(cancelled(ctx), c) },
	} {
		err := Run(t.Context(), 3, func(ctx context.Context, c Comm) error {
			assert.NoError(t, barrier(ctx, c))
			if c.Rank() == 1 {
				return leave(ctx, c)
			}
			assert.ErrorIs(t, barrier(ctx, c), ErrRankLeft)
			err := barrier(ctx, c)
			assert.ErrorContains(t, err, reason)
			return err
		})
		assert.Error(t, err)
	}
}

func cancelled(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	return ctx
}

func TestCancellationEndsAWait(t *testing.T) {
	gaveUp := make(chan struct{})
	require.NoError(t, Run(t.Context(), 2, func(ctx context.Context, c Comm) error {
		if c.Rank() == 0 {
			var cancel func()
			ctx, cancel = context.WithTimeout(ctx, 5*time.Millisecond)
			defer cancel()
			defer close(gaveUp)
		} else {
			<-gaveUp
		}
		assert.ErrorIs(t, barrier(ctx, c), context.DeadlineExceeded)
		return nil
	}))
}
