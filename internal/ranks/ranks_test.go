package ranks_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/ranks"
)

// distant hides that the ranks share memory.
type distant struct{ comm.Comm }

// onEveryKind runs a test with no Comm wrapped, with every other one, and with all.
func onEveryKind(t *testing.T, size int, rank func(ctx context.Context, c comm.Comm)) {
	for wrapped := range 3 {
		require.NoError(t, comm.Run(t.Context(), size, func(ctx context.Context, c comm.Comm) error {
			if c.Rank()%2 < wrapped {
				c = distant{c}
			}
			rank(ctx, c)
			return nil
		}))
	}
}

func TestMessagesReachOnlyTheirRanks(t *testing.T) {
	onEveryKind(t, 5, func(ctx context.Context, c comm.Comm) {
		var in ranks.Inbox
		for round := range 20 {
			var send, want []ranks.Message
			text := func(from, to int) []byte { return bytes.Repeat([]byte{byte(from), byte(to)}, (from+round)%3) }
			for other := range 5 {
				if (c.Rank()+2*other+round)%3 == 0 {
					send = append(send, ranks.Message{Rank: other, Data: text(c.Rank(), other)})
				}
				if (other+2*c.Rank()+round)%3 == 0 {
					want = append(want, ranks.Message{Rank: other, Data: text(other, c.Rank())})
				}
			}
			assert.NoError(t, ranks.Exchange(ctx, c, send, &in, nil))
			assert.Equal(t, fmt.Sprint(want), fmt.Sprint(in.Messages))
		}
		second, err := ranks.Broadcast(ctx, c, 1, []byte("abcde")[c.Rank():], nil)
		assert.NoError(t, err)
		assert.Equal(t, "bcde", string(second))
	})
}

func TestRankZeroDecides(t *testing.T) {
	onEveryKind(t, 4, func(ctx context.Context, c comm.Comm) {
		got, err := ranks.Decide(ctx, c, 10*c.Rank(), nil, func(all []int) ([]int, error) {
			slices.Reverse(all)
			return all, nil
		})
		assert.NoError(t, err)
		assert.Equal(t, 30-10*c.Rank(), got)
		_, err = ranks.Decide(ctx, c, 0, nil, func([]int) ([]int, error) { return nil, fs.ErrExist })
		assert.EqualError(t, err, fs.ErrExist.Error())
		assert.ErrorIs(t, err, fs.ErrExist)
	})
}

func TestEveryRankLearnsThatOneIsOutOfStep(t *testing.T) {
	onEveryKind(t, 4, func(ctx context.Context, c comm.Comm) {
		var err error
		if c.Rank() == 2 {
			err = ranks.Agree(ctx, c, nil)
		} else {
			_, err = ranks.Gather(ctx, c, nil, nil)
		}
		assert.ErrorIs(t, err, ranks.ErrOutOfStep)
		assert.NoError(t, ranks.Agree(ctx, c, nil))
	})
}

func TestAllGetTheSameError(t *testing.T) {
	sentinel := errors.New("sentinel")
	_, absent := os.Open(filepath.Join(t.TempDir(), "absent"))
	own := []error{nil, context.Canceled, fmt.Errorf("%w, %w", sentinel, absent), errors.New("later")}
	for _, near := range []bool{true, false} {
		require.NoError(t, comm.Run(t.Context(), len(own), func(ctx context.Context, c comm.Comm) error {
			if !near {
				c = distant{c}
			}
			err := ranks.Agree(ctx, c, own[c.Rank()])
			assert.EqualError(t, err, "rank 2: "+own[2].Error())
			assert.ErrorIs(t, err, sentinel)
			assert.ErrorIs(t, err, fs.ErrNotExist)
			assert.NotErrorIs(t, err, fs.ErrExist)
			_, typed := errors.AsType[*fs.PathError](err)
			assert.Equal(t, near || c.Rank() == 2, typed)
			return ranks.Agree(ctx, c, nil)
		}))
	}
	assert.Equal(t, sentinel, ranks.Agree(t.Context(), comm.Self(), sentinel))
}

func TestACancelledRankWaitsOnlyAWhile(t *testing.T) {
	for delay, broken := range map[time.Duration]bool{ranks.Patience / 2: false, time.Hour: true} {
		synctest.Test(t, func(t *testing.T) {
			require.NoError(t, comm.Run(t.Context(), 2, func(ctx context.Context, c comm.Comm) error {
				own, cancel := context.WithCancel(ctx)
				defer cancel()
				if c.Rank() == 0 {
					cancel()
				} else {
					time.Sleep(delay)
				}
				began := time.Now()
				assert.ErrorIs(t, ranks.Agree(own, c, nil), context.Canceled)
				assert.LessOrEqual(t, time.Since(began), ranks.Patience)
				assert.Equal(t, broken, errors.Is(ranks.Agree(ctx, c, nil), comm.ErrRankLeft))
				return nil
			}))
		})
	}
}

func TestOnlySomeRanksWrapTheirComm(t *testing.T) {
	failure := errors.New("disk on fire")
	for wrapped := range 2 {
		require.NoError(t, comm.Run(t.Context(), 2, func(ctx context.Context, c comm.Comm) error {
			if c.Rank() == wrapped {
				c = distant{c}
			}
			err := ranks.Agree(ctx, c, []error{nil, failure}[c.Rank()])
			assert.ErrorIs(t, err, failure)
			assert.EqualError(t, err, "rank 1: disk on fire")
			return nil
		}))
	}
}
