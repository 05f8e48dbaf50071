//go:build mpi

package mpi

// #include "binding.h"
import "C"

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/ranks"
)

// Duplicate implements [comm.Duplicator]. It needs an MPI that was started with
// MPI_THREAD_SERIALIZED or above, as [Run] starts it.
func (c *Comm) Duplicate(ctx context.Context) (duplicate comm.Comm, release func() error, err error) {
	end, err := c.begin()
	if err != nil {
		return nil, nil, err
	}
	if !c.closed && C.dtio_any_thread_may_call() == 0 {
		err = fmt.Errorf("MPI was started below MPI_THREAD_SERIALIZED, so no other thread may use it: %w", errors.ErrUnsupported)
	}
	end()
	// MPI would wait for ever for a rank that has left, but an exchange does not.
	if err := ranks.Agree(ctx, c, err); err != nil {
		return nil, nil, err
	}
	d, err := Adopt(int(c.handle))
	if err != nil {
		return nil, nil, err
	}
	c.duplicates.Store(d, nil)
	return d, func() error {
		defer c.duplicates.Delete(d)
		return d.Close()
	}, nil
}

// close leaves the group and its duplicates side by side, since the other ranks
// may be waiting in any of them.
func (c *Comm) close(cause error) error {
	var others errgroup.Group
	for d := range c.duplicates.Range {
		others.Go(func() error { return d.(*Comm).close(cause) })
	}
	return errors.Join(c.closeOwn(cause), others.Wait())
}
