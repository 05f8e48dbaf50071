//go:build mpi

// Job runs one scenario of the interop test as a rank of an MPI job.
package main

/*
#include <mpi.h>

// start does what a C program would have done before it called into Go, and
// returns a communicator of the even or of the odd ranks.
static int start(void) {
	int provided, rank;
	MPI_Comm half;
	MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
	return MPI_Comm_c2f(half);
}

static int finish(void) { return MPI_Barrier(MPI_COMM_WORLD) || MPI_Finalize(); }
*/
import "C"

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/comm/mpi"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

var scenarios = map[string]func(context.Context, comm.Comm) error{
	"pool": pool, "leave": leave, "long": long, "fault": fault, "threads": threads, "farewell": farewell,
}

func main() {
	var err error
	if os.Args[1] == "adopt" {
		err = adopt(context.Background())
	} else {
		err = mpi.Run(context.Background(), scenarios[os.Args[1]])
	}
	if err != nil {
		fmt.Println("returned:", err)
	}
	mpi.Exit(0)
}

func say(format string, args ...any) { fmt.Printf(format+"\n", args...) }

// pool writes and reads in two phases, and then has one rank cancel.
func pool(ctx context.Context, c comm.Comm) error {
	f, err := mmapio.Open(os.Args[2], mmapio.WithCreate())
	if err != nil {
		return err
	}
	defer f.Close()
	cyclic, _ := datatype.Resized(datatype.Uint8, 0, int64(c.Size()))
	v, err := fileview.New(f, int64(c.Rank()), datatype.Uint8, cyclic, datatype.Native,
		fileview.WithStrategy(fileview.TwoPhase), fileview.WithStripeSize(40_000))
	if err != nil {
		return err
	}
	src, _ := segment.BufferOf(bytes.Repeat([]byte{'a' + byte(c.Rank())}, 100_000))
	dst, _ := segment.BufferOf(make([]byte, 100_000))
	_, writeErr := v.WriteAll(ctx, c, src, 0)
	_, readErr := v.ReadAll(ctx, c, dst, 0)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if c.Rank() == 1 {
		cancel()
	}
	_, err = v.WriteAll(ctx, c, dst, 0)
	say("same %v; %v, %v", bytes.Equal(src.Data, dst.Data), err, errors.Is(err, context.Canceled))
	return errors.Join(writeErr, readErr)
}

func leave(ctx context.Context, c comm.Comm) error {
	if c.Rank() == 1 {
		return fs.ErrNotExist
	}
	_ = ranks.Agree(ctx, c, nil)
	err := ranks.Agree(ctx, c, nil)
	say("%v; %v", err, errors.Is(err, comm.ErrRankLeft) && errors.Is(err, fs.ErrNotExist))
	return nil
}

// threads passes values round a ring and sums them, on four Comms at once.
func threads(ctx context.Context, c comm.Comm) error {
	var group errgroup.Group
	totals := make([]int, 4)
	for i := range totals {
		own, _, err := c.(comm.Duplicator).Duplicate(ctx) // Run releases it
		if err != nil {
			return err
		}
		group.Go(func() error {
			for range 50 {
				value := []int{(i + 1) * (own.Rank() + 1)}
				b, _ := segment.BufferOf(value)
				err := comm.SendReceive(ctx, own, (own.Rank()+1)%own.Size(), b, (own.Rank()+own.Size()-1)%own.Size(), b)
				if err := errors.Join(err, comm.AllReduce(ctx, own, value, func(a, b int) int { return a + b })); err != nil {
					return err
				}
				totals[i] += value[0]
			}
			return nil
		})
	}
	err := group.Wait()
	say("totals %v", totals)
	return err
}

// farewell has rank 1 send a short message and a long one that nobody takes, and leave.
func farewell(ctx context.Context, c comm.Comm) error {
	short, _ := segment.BufferOf([]int32{1})
	long, _ := segment.BufferOf(make([]int32, 1<<20))
	if c.Rank() == 1 {
		return errors.Join(comm.Send(ctx, c, 0, short), comm.Send(ctx, c, 1, long), fs.ErrNotExist)
	}
	first, second := comm.Receive(ctx, c, 1, long), comm.Receive(ctx, c, 1, short)
	say("short %v; %v", errors.Is(first, comm.ErrMismatch), second)
	return nil
}

// long sends a message above 2 GiB, with a mark at the end of each GiB.
func long(ctx context.Context, c comm.Comm) error {
	send, recv := make([][]byte, 2), make([][]byte, 2)
	if c.Rank() == 0 {
		send[1] = make([]byte, 1<<31+5)
		copy(send[1][1<<30-1:], "ab")
		copy(send[1][1<<31-1:], "cdefgh")
	}
	err := c.Exchange(ctx, send, recv)
	if got := recv[0]; c.Rank() == 1 && err == nil {
		say("%d bytes: %s%s", len(got), got[1<<30-1:][:2], got[1<<31-1:])
	}
	return err
}

// fault shows that MPI has left SIGBUS to Go.
func fault(ctx context.Context, _ comm.Comm) error {
	f, err := mmapio.Open(os.Args[2], mmapio.WithCreate())
	if err != nil {
		return err
	}
	defer f.Close()
	v, err := fileview.New(f, 0, datatype.Uint8, datatype.Uint8, datatype.Native)
	if err := errors.Join(err, f.Truncate(1<<20), os.Truncate(f.Name(), 0)); err != nil {
		return err
	}
	dst, _ := segment.BufferOf(make([]byte, 1<<20))
	_, err = v.ReadAt(ctx, dst, 0)
	return err
}

func adopt(ctx context.Context) error {
	runtime.LockOSThread()
	_, early := mpi.Adopt(0)
	c, err := mpi.Adopt(int(C.start()))
	if err != nil {
		return err
	}
	all := make([][]byte, c.Size())
	err = c.Exchange(ctx, slices.Repeat([][]byte{{'0' + byte(c.Rank())}}, c.Size()), all)
	elsewhere := make(chan error)
	go func() { elsewhere <- ranks.Agree(ctx, c, nil) }()
	say("%.24s; %s; %.42s; %v; %d", early, all, <-elsewhere, c.Close(), C.finish())
	return err
}
