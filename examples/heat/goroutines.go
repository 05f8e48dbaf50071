//go:build !mpi

package main

import (
	"os"

	"github.com/dtio/dtio/comm"
)

var start, exit = comm.Run, os.Exit
