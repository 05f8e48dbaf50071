// Package comm connects the ranks of a parallel program, for collective I/O.
//
// A rank is one of several copies of a function that work on one job, each on
// its own part of the data. [Run] starts ranks as goroutines. Package comm/mpi
// makes ranks of the processes of an MPI job, on any number of machines. Code
// that takes a [Comm] runs unchanged on both, and on [Self] in a serial program.
//
// A collective call is one that every rank makes, in the same order.
package comm

import (
	"context"
	"errors"
	"fmt"
)

// ErrRankLeft reports an exchange that cannot finish, because a rank has
// returned or given up. The error also wraps that rank's own, if it had one.
var ErrRankLeft = errors.New("left the group")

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

// Self returns a group of one rank.
func Self() Comm { return self{} }

type self struct{}

func (self) Rank() int { return 0 }
func (self) Size() int { return 1 }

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
