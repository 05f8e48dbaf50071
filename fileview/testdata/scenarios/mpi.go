//go:build mpi

package main

import (
	"context"
	"log"

	"github.com/dtio/dtio/comm/mpi"
)

func main() {
	if err := mpi.Run(context.Background(), runAll); err != nil {
		log.Fatal(err)
	}
	mpi.Exit(0)
}
