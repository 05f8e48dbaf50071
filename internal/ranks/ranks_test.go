package ranks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
)

// distant hides that the ranks share memory.
type distant struct{ comm.Comm }

func TestGatherAndBroadcast(t *testing.T) {
	require.NoError(t, comm.Run(t.Context(), 3, func(ctx context.Context, c comm.Comm) error {
		all, gatherErr := Gather(ctx, c, []byte("abc")[c.Rank():], nil)
		assert.Equal(t, `["abc" "bc" "c"]`, fmt.Sprintf("%q", all))
		first, err := Broadcast(ctx, c, []byte("abc")[c.Rank():], nil)
		assert.Equal(t, "abc", string(first))
		return errors.Join(gatherErr, err)
	}))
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
			err := Agree(ctx, c, own[c.Rank()])
			assert.EqualError(t, err, "rank 2: "+own[2].Error())
			assert.ErrorIs(t, err, sentinel)
			assert.ErrorIs(t, err, fs.ErrNotExist)
			assert.NotErrorIs(t, err, fs.ErrExist)
			_, typed := errors.AsType[*fs.PathError](err)
			assert.Equal(t, near || c.Rank() == 2, typed)
			return Agree(ctx, c, nil)
		}))
	}
	assert.Equal(t, sentinel, Agree(t.Context(), comm.Self(), sentinel))
}

func TestACancelledRankWaitsOnlyAWhile(t *testing.T) {
	for delay, broken := range map[time.Duration]bool{patience / 2: false, time.Hour: true} {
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
				assert.ErrorIs(t, Agree(own, c, nil), context.Canceled)
				assert.LessOrEqual(t, time.Since(began), patience)
				assert.Equal(t, broken, errors.Is(Agree(ctx, c, nil), comm.ErrRankLeft))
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
			err := Agree(ctx, c, []error{nil, failure}[c.Rank()])
			assert.ErrorIs(t, err, failure)
			assert.EqualError(t, err, "rank 1: disk on fire")
			return nil
		}))
	}
}
