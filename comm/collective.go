package comm

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/segment"
)

// fanIn is how many ranks' values one rank combines in each step of a reduction.
const fanIn = 16

// Barrier is collective, and returns once every rank has called it.
func Barrier(ctx context.Context, c Comm) error {
	if c == nil {
		return errNilComm
	}
	return ranks.Agree(ctx, c, nil)
}

// Broadcast is collective. It copies the values in the buffer of the rank root
// into the buffer of every other rank. The buffers must match as for [Receive].
// All ranks return the same error.
func Broadcast(ctx context.Context, c Comm, root int, values segment.Buffer) error {
	if c == nil {
		return errNilComm
	}
	var message []byte
	err := checkPeer(ctx, c, root)
	if c.Rank() == root && err == nil {
		message, err = encode(values)
		message = binary.LittleEndian.AppendUint32(message, uint32(root))
	}
	message, err = ranks.Broadcast(ctx, c, root, message, err)
	if err != nil {
		return err
	}
	end := len(message) - 4
	if end < 0 || binary.LittleEndian.Uint32(message[end:]) != uint32(root) {
		err = fmt.Errorf("it expects a broadcast from rank %d, which made none: %w", root, ranks.ErrOutOfStep)
	} else if c.Rank() != root {
		err = decode(values, message[:end], root)
	}
	return ranks.Agree(ctx, c, err)
}

// AllReduce is collective. It replaces each values[i] by the combination of the
// values[i] of all ranks, such as their sum or the greatest. T is any type that
// [datatype.Of] takes. All ranks return the same error, and values is then unchanged.
//
// The function must be associative, and gets the lower ranks' value first. The
// grouping depends only on the number of ranks, so a sum of floats has the same
// bits on every rank and in every run on that number.
func AllReduce[T any](ctx context.Context, c Comm, values []T, combine func(a, b T) T) error {
	if c == nil {
		return errNilComm
	}
	total := slices.Clone(values)
	buffer, own := segment.BufferOf(total)
	if combine == nil {
		own = errors.New("the function that combines the values is nil")
	}
	var in ranks.Inbox
	for stride := 1; stride < c.Size(); stride *= fanIn {
		// Each rank that is still in the reduction sends to the first of its fanIn.
		var send []ranks.Message
		place := c.Rank() / stride % fanIn
		if own == nil && c.Rank()%stride == 0 && place > 0 {
			send = []ranks.Message{{Rank: c.Rank() - place*stride}}
			send[0].Data, own = encode(buffer)
		}
		if err := ranks.Exchange(ctx, c, send, &in, own); err != nil {
			return err
		}
		own = combineAll(total, in.Messages, combine)
	}
	var message []byte
	if own == nil && c.Rank() == 0 {
		message, own = encode(buffer)
	}
	message, err := ranks.Broadcast(ctx, c, 0, message, own)
	if err == nil {
		err = decode(buffer, message, 0) // every rank's values have matched on the way up
	}
	if err == nil {
		copy(values, total)
	}
	return err
}

func combineAll[T any](total []T, messages []ranks.Message, combine func(a, b T) T) error {
	if len(messages) == 0 {
		return nil
	}
	theirs := make([]T, len(total))
	buffer, err := segment.BufferOf(theirs)
	if err != nil {
		return err
	}
	for _, m := range messages {
		if err := decode(buffer, m.Data, m.Rank); err != nil {
			return err
		}
		for i, value := range theirs {
			total[i] = combine(total[i], value)
		}
	}
	return nil
}
