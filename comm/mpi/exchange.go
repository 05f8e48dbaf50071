//go:build mpi

package mpi

// #include "binding.h"
import "C"

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/ranks"
)

// Exchange implements [comm.Comm], for messages of any length. MPI cannot take
// back a collective call, so ctx is looked at only on entry.
func (c *Comm) Exchange(ctx context.Context, send, recv [][]byte) error {
	end, err := c.begin()
	if err != nil {
		return err
	}
	defer end()
	switch {
	case c.broken != nil:
	case len(send) != c.size || len(recv) != c.size:
		c.broken = c.leave(fmt.Errorf("%d messages to send and %d to receive, among %d ranks", len(send), len(recv), c.size))
	case ctx.Err() != nil:
		c.broken = c.leave(ctx.Err())
	default:
		c.broken = c.exchange(send, recv, false)
	}
	return c.broken
}

// leave takes part in one last exchange, which tells the others why.
func (c *Comm) leave(cause error) error {
	reason := reasonFor(cause)
	c.sayFarewell(reason)
	return c.exchange(slices.Repeat([][]byte{reason}, c.size), make([][]byte, c.size), true)
}

// exchange sends the lengths and then the messages. A rank that is leaving sends
// the complements of its lengths, so all learn of it in the same call.
func (c *Comm) exchange(send, recv [][]byte, leaving bool) error {
	out, in := lengths(send), make([]C.int64_t, c.size)
	if leaving {
		for i := range out {
			out[i] = ^out[i]
		}
	}
	if err := check("exchanging lengths over", C.dtio_lengths(c.handle, &out[0], &in[0])); err != nil {
		return err
	}
	for i, n := range in {
		n = max(n, ^n)
		recv[i] = slices.Grow(recv[i][:0], int(n))[:n]
	}
	c.transfer(send, recv)
	left := slices.IndexFunc(in, func(n C.int64_t) bool { return n < 0 })
	if left < 0 {
		return nil
	}
	return departure(left, recv[left])
}

func reasonFor(cause error) []byte {
	if cause == nil {
		return nil
	}
	return ranks.EncodeError(cause)
}

// departure returns the error for a rank that has left.
func departure(rank int, reason []byte) error {
	if len(reason) == 0 {
		return fmt.Errorf("rank %d %w", rank, comm.ErrRankLeft)
	}
	return fmt.Errorf("rank %d %w: %w", rank, comm.ErrRankLeft, ranks.DecodeError(reason))
}

func (c *Comm) transfer(send, recv [][]byte) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	code := C.dtio_messages(c.handle, C.int(c.size),
		&pin(&pinner, send)[0], &lengths(send)[0], &pin(&pinner, recv)[0], &lengths(recv)[0])
	c.must("exchanging messages over", code)
}

func lengths(messages [][]byte) []C.int64_t {
	n := make([]C.int64_t, len(messages))
	for i, message := range messages {
		n[i] = C.int64_t(len(message))
	}
	return n
}

// pin returns the addresses of the messages, which C may use until Unpin.
func pin(pinner *runtime.Pinner, messages [][]byte) []unsafe.Pointer {
	addresses := make([]unsafe.Pointer, len(messages))
	for i, message := range messages {
		if len(message) > 0 {
			pinner.Pin(&message[0])
			addresses[i] = unsafe.Pointer(&message[0])
		}
	}
	return addresses
}
