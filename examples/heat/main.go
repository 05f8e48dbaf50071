// Heat solves the heat equation on a plate, and survives being killed: it saves
// a checkpoint every so many steps, and resumes from the newest sound one. The
// result has the same bytes on any number of ranks, however often it restarts.
//
//	go run ./examples/heat -ranks 4 -steps 200 -every 50 -dir out
//
//	CC=mpicc go build -tags mpi ./examples/heat
//	mpiexec -n 4 ./heat -steps 200 -every 50 -dir out
//
// Both write out/heat-000200.nc last.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/dtio/dtio/checkpoint"
	"github.com/dtio/dtio/comm"
)

type job struct {
	dir                string
	size, steps, every int64
	keep               int
	compress           bool
	log                io.Writer
}

func main() {
	j := job{log: os.Stderr}
	ranks := flag.Int("ranks", 4, "goroutines to run as ranks; in an MPI build, mpiexec decides")
	flag.StringVar(&j.dir, "dir", "heat-checkpoints", "directory of the checkpoints")
	flag.Int64Var(&j.size, "size", 128, "cells along each side of the plate")
	flag.Int64Var(&j.steps, "steps", 200, "step at which to stop")
	flag.Int64Var(&j.every, "every", 50, "steps between checkpoints")
	flag.IntVar(&j.keep, "keep", 4, "checkpoints to keep")
	flag.BoolVar(&j.compress, "compress", false, "compress the checkpoints with zstd")
	flag.Parse()
	if flag.NArg() > 0 || min(j.size, j.steps, j.every, int64(j.keep), int64(*ranks)) < 1 || j.size > maxSize {
		fmt.Fprintf(os.Stderr, "heat takes only flags; their numbers must be positive, and -size at most %d\n", maxSize)
		flag.Usage()
		exit(2)
	}
	if err := start(context.Background(), *ranks, j.run); err != nil {
		fmt.Fprintln(os.Stderr, "heat:", err)
		exit(1)
	}
	exit(0)
}

// run is what every rank does.
func (j job) run(ctx context.Context, c comm.Comm) error {
	if c.Rank() > 0 {
		j.log = io.Discard
	}
	p, err := newPlate(c, j.size)
	if err != nil {
		return err
	}
	opts := []checkpoint.Option{checkpoint.WithComm(c), checkpoint.WithKeep(j.keep)}
	if j.compress {
		opts = append(opts, checkpoint.WithCompression())
	}
	series, err := checkpoint.NewSeries(j.dir, "heat", opts...)
	if err != nil {
		return err
	}
	state := []checkpoint.Item{
		checkpoint.Attr("step", &p.step),
		checkpoint.Attr("time", &p.time),
		checkpoint.Slice("temperature", &p.now,
			checkpoint.WithShape(j.size, j.size), checkpoint.WithBox(p.start, p.count), checkpoint.WithMemory(p.interior),
			checkpoint.WithDims("y", "x"), checkpoint.WithAttr("units", "K")),
	}
	if err := j.resume(ctx, series, state); err != nil {
		return err
	}
	if p.step >= j.steps {
		fmt.Fprintf(j.log, "step %d has been reached already\n", j.steps)
		return nil
	}
	for p.step < j.steps && err == nil {
		// The solver goes on while the checkpoint is written.
		err = p.advance(ctx)
		if err == nil && (p.step%j.every == 0 || p.step == j.steps) {
			err = series.Start(ctx, p.step, state)
		}
	}
	if err := errors.Join(err, series.Wait()); err != nil {
		return err
	}
	peak, err := p.hottest(ctx, c)
	if err != nil {
		return err
	}
	fmt.Fprintf(j.log, "wrote %s, in which the hottest cell has %.2f K\n", series.Path(p.step), peak)
	return nil
}

// resume leaves the state as it is if there is no sound checkpoint.
func (j job) resume(ctx context.Context, series *checkpoint.Series, state []checkpoint.Item) error {
	found, err := series.Load(ctx, state)
	for _, why := range found.PassedOver {
		fmt.Fprintln(j.log, "passed over", why)
	}
	switch {
	case errors.Is(err, checkpoint.ErrNoCheckpoint):
		fmt.Fprintln(j.log, "starting at step 0")
	case err != nil:
		return err
	default:
		fmt.Fprintf(j.log, "resuming at step %d from %s\n", found.Step, found.Path)
	}
	return nil
}
