//go:build !mpi

package main

import (
	"context"
	"log"

	"github.com/dtio/dtio/comm"
)

func main() {
	if err := comm.Run(context.Background(), 3, runAll); err != nil {
		log.Fatal(err)
	}
}
