//go:build linux && mpi

package main

import "github.com/dtio/dtio/comm/mpi"

var start, exit = mpi.Run, mpi.Exit
