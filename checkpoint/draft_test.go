package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
)

// A faultyComm calls fault after so many exchanges, and fails for good if that does.
type faultyComm struct {
	comm.Comm
	left  int
	fault func() error
	err   error
}

func (c *faultyComm) Exchange(ctx context.Context, send, recv [][]byte) error {
	if c.left--; c.left == -1 {
		c.err = c.fault()
	}
	if c.err != nil {
		return c.err
	}
	return c.Comm.Exchange(ctx, send, recv)
}

// A state has values that follow from its step, in columns dealt out to ranks.
type state struct {
	step int64
	u    []float64
}

const stateSize = 6000

func newState(step int64, c comm.Comm) *state {
	s := &state{step: step}
	for i := c.Rank(); i < stateSize; i += c.Size() {
		s.u = append(s.u, float64(step)+1/float64(i+1))
	}
	return s
}

func (s *state) items(c comm.Comm) []Item {
	cyclic := WithDarray([]datatype.Distribution{datatype.DistCyclic}, []int64{1}, []int64{int64(c.Size())})
	return []Item{Attr("step", &s.step), Slice("u", &s.u, WithShape(stateSize), cyclic)}
}

func saveState(ctx context.Context, c comm.Comm, dir string, step int64, background bool, opts ...Option) error {
	s, err := NewSeries(dir, "run", append(opts, WithComm(c), WithKeep(1))...)
	if err != nil {
		return err
	}
	if !background {
		return s.Save(ctx, step, newState(step, c).items(c))
	}
	return errors.Join(s.Start(ctx, step, newState(step, c).items(c)), s.Wait())
}

// requireWhole returns the step of the newest checkpoint, which must be sound.
func requireWhole(t *testing.T, dir string) int64 {
	got := &state{}
	found, err := mustSeries(t, dir).Load(t.Context(), got.items(comm.Self()))
	require.NoError(t, err)
	require.Empty(t, found.PassedOver)
	require.True(t, assert.ObjectsAreEqual(newState(found.Step, comm.Self()), got))
	return found.Step
}

func TestARankThatFailsAtAnyMomentLeavesThePreviousCheckpoint(t *testing.T) {
	for mode := range 8 {
		failing, background, cancels := mode&1*2, mode&2 != 0, mode&4 != 0
		t.Run(fmt.Sprintf("rank=%d,background=%t,cancels=%t", failing, background, cancels), func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, saveState(t.Context(), comm.Self(), dir, 1, false))
			previous := readFile(t, mustSeries(t, dir).Path(1))
			for exchanges := 0; ; exchanges++ {
				errs := onRanks(3, func(ctx context.Context, c comm.Comm) error {
					ctx, cancel := context.WithCancel(ctx)
					defer cancel()
					faulty := &faultyComm{Comm: c, left: -1, fault: func() error { return os.ErrDeadlineExceeded }}
					if c.Rank() == failing {
						faulty.left = exchanges
					}
					if cancels {
						faulty.fault = func() error { cancel(); return nil }
					}
					return saveState(ctx, faulty, dir, 2, background)
				})
				require.Len(t, listDir(t, dir), 1, "after %d exchanges", exchanges)
				if requireWhole(t, dir) == 2 {
					require.Greater(t, exchanges, 8)
					break
				}
				require.NotContains(t, errs, nil)
				require.Equal(t, previous, readFile(t, mustSeries(t, dir).Path(1)))
			}
		})
	}
}

func TestGzipIsRefused(t *testing.T) {
	assert.ErrorContains(t, Save(t.Context(), tempPath(t)+".gz", nil), "end the name in .zst")
}
