//go:build mpi

package mpi

// #include "binding.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// A message between two ranks travels as packets, each of which ends in a mark.
const (
	markLast     = iota // the packet ends a message
	markMore            // more packets of the message follow
	markFarewell        // its sender has left, for the reason in the packet, and sends no more

	// longestPacket keeps a packet's length within MPI's int.
	longestPacket = 1 << 30
)

// Send implements [comm.Messenger], for messages of any length. MPI may move a
// long message only while its sender is in a later call on some Comm.
func (c *Comm) Send(ctx context.Context, to int, message []byte) error {
	end, err := c.beginWith(ctx, to)
	if err != nil {
		return err
	}
	defer end()
	c.reap(false)
	for len(message) > longestPacket {
		c.post(to, message[:longestPacket], markMore)
		message = message[longestPacket:]
	}
	c.post(to, message, markLast)
	if to == c.rank {
		c.ownMessages++
	}
	return nil
}

// Receive implements [comm.Messenger].
func (c *Comm) Receive(ctx context.Context, from int) ([]byte, error) {
	end, err := c.beginWith(ctx, from)
	if err != nil {
		return nil, err
	}
	defer end()
	if from == c.rank {
		if c.ownMessages == 0 {
			return nil, errors.New("a rank cannot wait for a message from itself: it must send it first")
		}
		c.ownMessages--
		ctx = context.WithoutCancel(ctx) // the message is there
	}
	return c.receive(ctx, from)
}

// beginWith is begin for a call that concerns one other rank.
func (c *Comm) beginWith(ctx context.Context, peer int) (end func(), err error) {
	if peer < 0 || peer >= c.size {
		return nil, fmt.Errorf("there is no rank %d in a group of %d", peer, c.size)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	end, err = c.begin()
	if err == nil && c.left {
		defer end()
		return nil, c.broken
	}
	return end, err
}

func (c *Comm) receive(ctx context.Context, from int) (message []byte, err error) {
	for c.departures[from] == nil {
		var length C.int
		c.must("waiting for a message over", C.dtio_probe(c.handle, C.int(from), &length))
		if length < 0 {
			// The rest of a message that has begun is on its way, and must not be lost.
			if err := ctx.Err(); err != nil && message == nil {
				return nil, err
			}
			continue
		}
		start := len(message)
		message = slices.Grow(message, int(length))[:start+int(length)]
		c.must("receiving a message over", C.dtio_take(c.handle, C.int(from), unsafe.Pointer(&message[start]), length))
		mark := message[len(message)-1]
		message = message[:len(message)-1]
		switch mark {
		case markLast:
			return message, nil
		case markFarewell:
			c.departures[from] = departure(from, message)
		}
	}
	return nil, c.departures[from]
}

func (c *Comm) post(to int, data []byte, mark C.char) {
	var packet *C.dtio_packet
	c.must("sending a message over", C.dtio_post(c.handle, C.int(to), unsafe.Pointer(unsafe.SliceData(data)), C.int(len(data)), mark, &packet))
	c.posted = append(c.posted, packet)
}

// reap frees the oldest packets as far as they have left, or with wait all.
func (c *Comm) reap(wait bool) {
	var waits C.int
	if wait {
		waits = 1
	}
	for len(c.posted) > 0 {
		var done C.int
		c.must("sending a message over", C.dtio_reap(c.posted[0], waits, &done))
		if done == 0 {
			return
		}
		c.posted = c.posted[1:]
	}
}

// sayFarewell tells every rank that may be waiting for a message that none will come.
func (c *Comm) sayFarewell(reason []byte) {
	if c.left {
		return
	}
	c.left = true
	for to := range c.size {
		c.post(to, reason, markFarewell)
	}
}

// drain drops the messages that nobody has received, since MPI cannot end while
// one is on its way. It returns once every rank has said farewell.
func (c *Comm) drain() {
	for from := range c.size {
		for c.departures[from] == nil {
			_, _ = c.receive(context.Background(), from) // its only error is the departure
		}
	}
	c.reap(true)
}
