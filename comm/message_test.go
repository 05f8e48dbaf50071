package comm

import (
	"context"
	"errors"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

func bufferOf[T any](values ...T) segment.Buffer {
	b, err := segment.BufferOf(values)
	if err != nil {
		panic(err)
	}
	return b
}

// plain hides all but the three methods of a Comm.
type plain struct{ Comm }

// onBothKinds runs n ranks with their own Comms, and again with plain ones.
func onBothKinds(t *testing.T, n int, rank func(ctx context.Context, c Comm) error) {
	require.NoError(t, Run(t.Context(), n, rank))
	require.NoError(t, Run(t.Context(), n, func(ctx context.Context, c Comm) error { return rank(ctx, plain{c}) }))
}

func TestAColumnArrivesAsARow(t *testing.T) {
	column, err := datatype.Vector(3, 1, 2, datatype.Int32)
	require.NoError(t, err)
	for _, periodic := range []bool{false, true} {
		onBothKinds(t, 3, func(ctx context.Context, c Comm) error {
			block, err := BlockOf(c, 3)
			assert.NoError(t, err)
			before, after := block.Neighbours(0, periodic)
			own, row := int32(10*c.Rank()), []int32{-1, -1, -1}
			src := bufferOf(own, 0, own+1, 0, own+2)
			src.Type, src.Count = column, 1
			err = SendReceive(ctx, c, after, src, before, bufferOf(row...))
			want := []int32{int32(10 * before), int32(10*before + 1), int32(10*before + 2)}
			if c.Rank() == 0 && !periodic {
				want = []int32{-1, -1, -1}
			}
			assert.Equal(t, want, row)
			return err
		})
	}
}

func TestAMessageThatDoesNotMatchChangesNothing(t *testing.T) {
	for name, src := range map[string]segment.Buffer{
		"short": bufferOf[float32](1), "long": bufferOf[float32](1, 2, 3), "empty": {}, "another type": bufferOf[int32](1, 2), "wider": bufferOf(1.0),
	} {
		onBothKinds(t, 2, func(ctx context.Context, c Comm) error {
			dst, other := []float32{7, 8}, 1-c.Rank()
			assert.ErrorIs(t, SendReceive(ctx, c, other, src, other, bufferOf(dst...)), ErrMismatch, name)
			assert.Equal(t, []float32{7, 8}, dst, name)
			return nil
		})
	}
}

func TestMessagesKeepTheirOrderAndOutliveTheirSender(t *testing.T) {
	err := Run(t.Context(), 2, func(ctx context.Context, c Comm) error {
		value := []int{0}
		for i := range 100 {
			if c.Rank() == 0 {
				value[0] = i
				assert.NoError(t, Send(ctx, c, 1, bufferOf(value...)))
			} else {
				assert.NoError(t, Receive(ctx, c, 0, bufferOf(value...)))
				assert.Equal(t, i, value[0])
			}
		}
		if c.Rank() == 0 {
			return fs.ErrExist
		}
		err := Receive(ctx, c, 0, bufferOf(value...))
		assert.ErrorIs(t, err, ErrRankLeft)
		assert.ErrorIs(t, err, fs.ErrExist)
		return nil
	})
	assert.ErrorIs(t, err, fs.ErrExist)
}

func TestBadMessagesAreErrors(t *testing.T) {
	ctx, one := t.Context(), bufferOf(1)
	assert.ErrorContains(t, Send(ctx, Self(), 1, one), "no rank 1 in a group of 1")
	assert.ErrorContains(t, Receive(ctx, Self(), 0, one), "from itself")
	assert.ErrorIs(t, Receive(cancelled(ctx), Self(), 0, one), context.Canceled)
	assert.ErrorIs(t, Send(ctx, plain{Self()}, 0, one), errors.ErrUnsupported)
	assert.ErrorContains(t, Broadcast(ctx, Self(), 3, one), "no rank 3")
	assert.ErrorContains(t, AllReduce(ctx, Self(), []int{1}, nil), "is nil")
	_, blockErr := BlockOf(nil, 1)
	for _, err := range []error{
		blockErr, Send(ctx, nil, 0, one), Receive(ctx, nil, 0, one), SendReceive(ctx, nil, 0, one, 0, one),
		Barrier(ctx, nil), Broadcast(ctx, nil, 0, one), AllReduce(ctx, nil, []int{1}, add),
	} {
		assert.ErrorContains(t, err, "the Comm is nil")
	}
}

func TestADuplicateWorksBesideItsParent(t *testing.T) {
	require.NoError(t, Run(t.Context(), 3, func(ctx context.Context, c Comm) error {
		duplicate, release, err := c.(Duplicator).Duplicate(ctx)
		if err != nil {
			return err
		}
		sum := func(c Comm, each int) error {
			for range 50 {
				total := []int{each}
				if err := AllReduce(ctx, c, total, add); err != nil {
					return err
				}
				assert.Equal(t, 3*each, total[0])
			}
			return nil
		}
		background := make(chan error)
		go func() { background <- sum(duplicate, 100) }()
		return errors.Join(sum(c, 1), <-background, release())
	}))
}
