//go:build !mpi

package main

import (
	"context"
	"flag"
	"os"

	"github.com/dtio/dtio/comm"
)

var ranks = flag.Int("ranks", 4, "goroutines to run as ranks")

var exit = os.Exit

func start(ctx context.Context, rank func(context.Context, comm.Comm) error) error {
	return comm.Run(ctx, *ranks, rank)
}
