//go:build mpi

package main

import (
	"context"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/comm/mpi"
)

var exit = mpi.Exit

func start(ctx context.Context, _ int, rank func(context.Context, comm.Comm) error) error {
	return mpi.Run(ctx, rank)
}
