//go:build linux && !mpi

package main

import (
	"context"
	"os"

	"github.com/dtio/dtio/comm"
)

var exit = os.Exit

func start(ctx context.Context, rank func(context.Context, comm.Comm) error) error {
	return comm.Run(ctx, *rankCount, rank)
}
