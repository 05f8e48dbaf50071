// Package mpi makes ranks of the processes of an MPI job, so that collective
// I/O can span machines. It binds the system's MPI through cgo, and is empty
// without the build tag "mpi". The C compiler alone selects the MPI:
//
//	CC=mpicc go build -tags mpi ./myprogram
//	mpiexec -n 4 ./myprogram
//
// A Go program calls Run, which starts and ends MPI, and then Exit. A program
// that has started MPI itself, in C or Fortran perhaps, hands one of its
// communicators to Adopt. Unless it asked for MPI_THREAD_MULTIPLE, it must not
// call MPI itself while another goroutine is in a call on a Comm.
package mpi
