// Grid writes one global 3-D array from the pieces of several ranks, and reads
// it back on another number of ranks, cut up in another way.
//
//	go run ./examples/grid                       # four goroutines
//
//	CC=mpicc go build -tags mpi ./examples/grid
//	mpiexec -n 4 ./grid                          # four processes
//
// The file holds the bare array of big-endian float64 in C order, whichever
// ranks wrote it. Without a FILE argument a temporary one is used and removed.
//
//	grid [-ranks N] [-readers N] [-only write|read] [FILE]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/dtio/dtio/comm"
)

type job struct {
	path    string
	only    string
	readers int
	out     io.Writer
}

func main() {
	j := job{out: os.Stdout}
	flag.StringVar(&j.only, "only", "", "only \"write\" or only \"read\"")
	flag.IntVar(&j.readers, "readers", 0, "ranks that read (default: all but one)")
	flag.Parse()
	j.path = flag.Arg(0)
	if flag.NArg() > 1 || j.only != "" && (j.path == "" || j.only != "write" && j.only != "read") {
		fmt.Fprintln(os.Stderr, "usage: grid [-ranks N] [-readers N] [-only write|read] [FILE]; -only needs FILE")
		exit(2)
	}
	if err := start(context.Background(), j.run); err != nil {
		fmt.Fprintln(os.Stderr, "grid:", err)
		exit(1)
	}
	exit(0)
}

// run is what every rank does.
func (j job) run(ctx context.Context, c comm.Comm) error {
	if j.readers == 0 {
		j.readers = max(c.Size()-1, 1)
	}
	if j.readers < 0 || j.readers > c.Size() {
		return fmt.Errorf("-readers must be from 1 to %d", c.Size())
	}
	if j.only != "read" {
		path, err := create(ctx, c, j.path)
		if j.path == "" && path != "" && c.Rank() == 0 {
			defer os.Remove(path)
		}
		if j.path = path; err == nil {
			err = writeGrid(ctx, c, path)
		}
		if err != nil {
			return err
		}
		j.say(c, "%d ranks wrote %v values, as %v blocks", c.Size(), shape, processGrid(c.Size()))
	}
	if j.only != "write" {
		if err := readGrid(ctx, c, j.path, j.readers); err != nil {
			return err
		}
		j.say(c, "%d ranks read them back cyclically, and all are right", j.readers)
	}
	return nil
}

func (j job) say(c comm.Comm, format string, args ...any) {
	if c.Rank() == 0 {
		fmt.Fprintf(j.out, format+"\n", args...)
	}
}

// create has rank 0 make an empty file, and tells all ranks its path.
func create(ctx context.Context, c comm.Comm, path string) (string, error) {
	send, recv := make([][]byte, c.Size()), make([][]byte, c.Size())
	if c.Rank() == 0 {
		open := os.Create
		if path == "" {
			open = func(string) (*os.File, error) { return os.CreateTemp(".", "grid-*.bin") }
		}
		f, err := open(path)
		if err != nil {
			return "", err // the others learn of it in their exchange
		}
		if err := f.Close(); err != nil {
			return f.Name(), err
		}
		for i := range send {
			send[i] = []byte(f.Name())
		}
	}
	err := c.Exchange(ctx, send, recv)
	return string(recv[0]), err
}

// barrier returns once every rank has reached it.
func barrier(ctx context.Context, c comm.Comm) error {
	return c.Exchange(ctx, make([][]byte, c.Size()), make([][]byte, c.Size()))
}
