//go:build mpi

package mpi

// #include <stdlib.h>
// #include "binding.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/dtio/dtio/comm"
)

// Run starts MPI unless it is running, calls rank with the group of all the
// job's processes, and ends MPI if it started it. It returns rank's error.
//
// As in [comm.Run], no rank waits for one that has returned: its exchanges fail
// with [comm.ErrRankLeft] instead.
func Run(ctx context.Context, rank func(ctx context.Context, c comm.Comm) error) (err error) {
	if rank == nil {
		return errors.New("the function that the ranks are to run is nil")
	}
	// The thread that starts MPI must also end it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	starts := C.dtio_state() == C.DTIO_FRESH
	if starts {
		if err := check("starting", C.dtio_init()); err != nil {
			return err
		}
	}
	if err := checkCaller(); err != nil {
		return err
	}
	// Nothing here is deferred: after a panic the process must die, and so end
	// the job, and not wait for the other ranks.
	c, err := Adopt(int(C.dtio_world()))
	if err == nil {
		err = rank(ctx, c)
		err = errors.Join(err, c.close(err))
	}
	if starts {
		err = errors.Join(err, check("ending", C.dtio_finalize()))
	}
	return err
}

// Exit ends the process through C's exit. Call it after [Run] in place of
// [os.Exit] or a return from main: those skip the handlers that MPI has
// registered, and MPICH's launcher may then report a failure.
func Exit(status int) { C.exit(C.int(status)) }

// A Comm is a [comm.Comm] over an MPI communicator, and also a [comm.Messenger]
// and a [comm.Duplicator]. Different goroutines may use different Comms at the
// same time: the package makes its calls into MPI one after another.
type Comm struct {
	handle     C.int
	rank, size int
	duplicates sync.Map // whose keys are the *Comm not yet released

	// mu is held during each call, since a duplicate is closed with its parent
	// even if a goroutine is still using it.
	mu          sync.Mutex
	broken      error
	left        bool // this rank has said farewell
	closed      bool
	posted      []*C.dtio_packet // the oldest first
	ownMessages int              // sent to this rank by itself, and not yet received
	departures  map[int]error    // of the ranks whose farewell has come
}

// Adopt returns a Comm over a duplicate of a communicator, so that its messages
// never meet the program's own. It is collective. The handle is the Fortran
// form, which C gets from MPI_Comm_c2f and mpi4py from py2f.
//
// If MPI was started below MPI_THREAD_SERIALIZED, use the Comm only on the
// thread that started it (see [runtime.LockOSThread]).
func Adopt(handle int) (*Comm, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := checkCaller(); err != nil {
		return nil, err
	}
	if C.dtio_is_null(C.int(handle)) != 0 {
		return nil, errors.New("MPI_COMM_NULL has no ranks to adopt")
	}
	var dup, rank, size C.int
	if err := check("adopting a communicator of", C.dtio_dup(C.int(handle), &dup, &rank, &size)); err != nil {
		return nil, err
	}
	return &Comm{handle: dup, rank: int(rank), size: int(size), departures: map[int]error{}}, nil
}

// Rank implements [comm.Comm].
func (c *Comm) Rank() int { return c.rank }

// Size implements [comm.Comm].
func (c *Comm) Size() int { return c.size }

// Close leaves the group and frees the duplicate, but leaves MPI running. Every
// rank must call it. A rank that is still in an exchange gets [comm.ErrRankLeft].
func (c *Comm) Close() error { return c.close(nil) }

func (c *Comm) closeOwn(cause error) error {
	end, err := c.begin()
	if err != nil {
		return err
	}
	defer end()
	if c.closed {
		return nil
	}
	if c.broken == nil {
		c.broken = c.leave(cause)
	}
	c.sayFarewell(reasonFor(cause))
	c.drain()
	c.closed = true
	return check("freeing a communicator of", C.dtio_free(c.handle))
}

// begin gives the calling goroutine the Comm, and keeps it on its thread, until
// end is called.
func (c *Comm) begin() (end func(), err error) {
	runtime.LockOSThread()
	c.mu.Lock()
	end = func() {
		c.mu.Unlock()
		runtime.UnlockOSThread()
	}
	if c.closed {
		return end, nil // no call on it reaches MPI, which may have ended
	}
	if err := checkCaller(); err != nil {
		end()
		return nil, err
	}
	return end, nil
}

// checkCaller refuses the calls that MPI would answer by aborting the job.
func checkCaller() error {
	switch {
	case C.dtio_state() == C.DTIO_FRESH:
		return errors.New("MPI has not been started: use Run, or call MPI_Init_thread first")
	case C.dtio_state() == C.DTIO_FINISHED:
		return errors.New("MPI has ended, and cannot start twice in one process")
	case C.dtio_may_call() == 0:
		return errors.New("MPI allows only the thread that started it: call runtime.LockOSThread there, or start it with MPI_THREAD_SERIALIZED")
	}
	return nil
}

func check(doing string, code C.int) error {
	if code == 0 {
		return nil
	}
	var text [512]C.char
	C.dtio_error_text(code, &text[0], C.int(len(text)))
	return fmt.Errorf("%s MPI: %s", doing, C.GoString(&text[0]))
}

// must ends the job if a message has failed. Requests may still point at its
// buffers, and the other ranks cannot be told, so the job cannot go on.
func (c *Comm) must(doing string, code C.int) {
	if err := check(doing, code); err != nil {
		fmt.Fprintf(os.Stderr, "rank %d: %v\n", c.rank, err)
		C.dtio_abort(c.handle)
	}
}
