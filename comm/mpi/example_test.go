//go:build mpi

package mpi_test

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/comm/mpi"
)

// Without mpiexec, a program is a job of one rank. A main function would end
// with mpi.Exit.
func ExampleRun() {
	err := mpi.Run(context.Background(), func(_ context.Context, c comm.Comm) error {
		fmt.Println("rank", c.Rank(), "of", c.Size())
		return nil
	})
	fmt.Println(err)
	// Output:
	// rank 0 of 1
	// <nil>
}
