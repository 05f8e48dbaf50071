// Package comm connects the ranks of a parallel program, for collective I/O and
// for the messages of a solver.
//
// A rank is one of several copies of a function that work on one job, each on
// its own part of the data. [Run] starts ranks as goroutines. Package comm/mpi
// makes ranks of the processes of an MPI job, on any number of machines. Code
// that takes a [Comm] runs unchanged on both, and on [Self] in a serial program.
//
// A collective call is one that every rank makes, in the same order: [Barrier],
// [Broadcast] and [AllReduce] are such calls. [Send], [Receive] and [SendReceive]
// concern only the ranks that they name. [BlockOf] splits a grid among the ranks,
// and tells each its neighbours.
package comm

import (
	"context"
	"errors"
	"fmt"
)

// ErrRankLeft reports an exchange that cannot finish, because a rank has
// returned or given up. The error also wraps that rank's own, if it had one.
var ErrRankLeft = errors.New("left the group")

var errNilComm = errors.New("the Comm is nil: a serial program uses comm.Self()")

// A Comm is one rank's end of a group. One goroutine uses it at a time.
type Comm interface {
	// Rank returns this rank's number, from 0 to Size()-1.
	Rank() int

	// Size returns the number of ranks.
	Size() int

	// Exchange is collective. It gives send[i] to rank i, and sets recv[i] to
	// a copy of what rank i gave to this one, reusing the capacity of recv[i].
	// Both have Size() entries, which may be empty. No entry of recv may share
	// memory with another, or with send. Exchange keeps neither.
	//
	// An error is final and reaches every rank: all later exchanges fail too.
	// A rank whose ctx has ended leaves the group in that way.
	Exchange(ctx context.Context, send, recv [][]byte) error
}

// A Messenger is a Comm in which two ranks can talk without the others, at a cost
// that does not depend on the size of the group. Programs use it through [Send]
// and [Receive]. In a group, either every rank's Comm is a Messenger or none is.
type Messenger interface {
	Comm

	// Send starts a message on its way, and does not wait for its receiver. The
	// message then belongs to the Messenger, and the caller must not change it.
	Send(ctx context.Context, to int, message []byte) error

	// Receive waits for the oldest message from a rank that it has not yet
	// returned. If there is none and that rank has left, the error is [ErrRankLeft].
	Receive(ctx context.Context, from int) ([]byte, error)
}

// A Duplicator is a Comm that can make a second group of the same ranks. Work in
// the background uses that one, while the program goes on using the first.
type Duplicator interface {
	Comm

	// Duplicate is collective. Another goroutine may use the duplicate at the
	// same time as this Comm is used. Every rank calls release when it is done
	// with the duplicate, which may wait for the others to do so too. A rank that
	// returns from [Run] releases its duplicates.
	//
	// If duplicates cannot be used in that way, every rank gets
	// [errors.ErrUnsupported], and the group can go on.
	Duplicate(ctx context.Context) (duplicate Comm, release func() error, err error)
}

// Self returns a group of one rank. It is a [Messenger] and a [Duplicator].
func Self() Comm { return self{newMailbox()} }

type self struct{ mailbox *mailbox }

func (self) Rank() int { return 0 }
func (self) Size() int { return 1 }

func (s self) Send(ctx context.Context, to int, message []byte) error {
	if err := checkPeer(ctx, s, to); err != nil {
		return err
	}
	s.mailbox.put(0, message)
	return nil
}

func (s self) Receive(ctx context.Context, from int) ([]byte, error) {
	if err := checkPeer(ctx, s, from); err != nil {
		return nil, err
	}
	message, ok := s.mailbox.take(0)
	if !ok {
		return nil, errOwnMessage
	}
	return message, nil
}

func (self) Duplicate(context.Context) (Comm, func() error, error) {
	return Self(), func() error { return nil }, nil
}

func (self) Exchange(ctx context.Context, send, recv [][]byte) error {
	if err := checkExchange(ctx, 1, send, recv); err != nil {
		return err
	}
	recv[0] = append(recv[0][:0], send[0]...)
	return nil
}

func checkExchange(ctx context.Context, size int, send, recv [][]byte) error {
	if len(send) != size || len(recv) != size {
		return fmt.Errorf("an exchange among %d ranks got %d messages to send and %d to receive", size, len(send), len(recv))
	}
	return ctx.Err()
}

func checkPeer(ctx context.Context, c Comm, rank int) error {
	if rank < 0 || rank >= c.Size() {
		return fmt.Errorf("there is no rank %d in a group of %d", rank, c.Size())
	}
	return ctx.Err()
}
