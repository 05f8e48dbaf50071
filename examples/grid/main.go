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
	"math/rand/v2"
	"os"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/segment"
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
	if j.path == "" {
		path, err := temporaryName(ctx, c)
		if err != nil {
			return err
		}
		j.path = path
		if c.Rank() == 0 {
			defer os.Remove(path)
		}
	}
	if j.only != "read" {
		block, err := comm.BlockOf(c, shape...)
		if err != nil {
			return err
		}
		if err := writeGrid(ctx, c, j.path, block); err != nil {
			return err
		}
		j.say(c, "%d ranks wrote %v values, as %v blocks", c.Size(), shape, block.Ranks)
	}
	if j.only != "write" {
		if err := readGrid(ctx, c, j.path, int64(j.readers)); err != nil {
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

// temporaryName gives every rank the name that rank 0 has drawn.
func temporaryName(ctx context.Context, c comm.Comm) (string, error) {
	number := []uint64{rand.Uint64()}
	buffer, err := segment.BufferOf(number)
	if err != nil {
		return "", err
	}
	err = comm.Broadcast(ctx, c, 0, buffer)
	return fmt.Sprintf("grid-%016x.bin", number[0]), err
}
