//go:build linux

package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/testkit/mpijob"
)

//go:embed peer/writer.c
var peerSource []byte

// A program makes the command that runs one writer on all ranks.
type program func(ctx context.Context, args ...string) *exec.Cmd

// buildPrograms returns the two peers, dtio on goroutines, and dtio on MPICH.
func buildPrograms(ctx context.Context, dir string) (programs []program, err error) {
	source := filepath.Join(dir, "writer.c")
	if err := os.WriteFile(source, peerSource, 0o666); err != nil {
		return nil, err
	}
	for _, mpi := range mpijob.All {
		path := filepath.Join(dir, string(mpi))
		err = errors.Join(err, mpi.BuildC(ctx, source, path))
		programs = append(programs, func(ctx context.Context, args ...string) *exec.Cmd {
			return mpi.Command(ctx, *rankCount, path, args...)
		})
	}
	self, selfErr := os.Executable()
	mpi, path := mpijob.All[0], filepath.Join(dir, "dtio")
	err = errors.Join(err, selfErr, mpi.BuildGo(ctx, "github.com/dtio/dtio/internal/bench/write", path))
	return append(programs, func(ctx context.Context, args ...string) *exec.Cmd {
		return exec.CommandContext(ctx, self, append([]string{"-ranks", strconv.Itoa(*rankCount), "writer"}, args...)...)
	}, func(ctx context.Context, args ...string) *exec.Cmd {
		return mpi.Command(ctx, *rankCount, path, append([]string{"writer"}, args...)...)
	}), err
}

func compareWrites(ctx context.Context, dir string) error {
	if bits.OnesCount(uint(*rankCount)) != 1 || *rankCount > 128 {
		return errors.New("-ranks must be a power of two up to 128")
	}
	programs, err := buildPrograms(ctx, dir)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	defer table.Flush()
	fmt.Fprintf(table, "64 MiB from %d ranks, ms\tMPICH\tOpen MPI\tdtio\tdtio on MPI\tbest/dtio\tbest/dtio on MPI\t\n", *rankCount)
	for _, layout := range [][2]string{{"block", "0"}, {"cyclic(16)", "16"}, {"cyclic(1)", "1"}} {
		if strings.Contains(layout[0], *only) {
			if err := compareModes(ctx, table, programs, filepath.Join(dir, "array"), layout[0], layout[1]); err != nil {
				return err
			}
		}
	}
	return nil
}

func compareModes(ctx context.Context, table *tabwriter.Writer, programs []program, path, name, block string) error {
	var results []result
	for _, mode := range []string{"independent", "collective", "two-phase"} {
		kept := 0
		if mode == "two-phase" {
			kept = len(mpijob.All) // the peers have one collective mode
		}
		results = append(results[:kept], takeTurns(ctx, programs[kept:], path, block, mode)...)
		if err := errors.Join(ctx.Err(), results[2].err, results[3].err); err != nil {
			return fmt.Errorf("%s %s: %w", name, mode, err)
		}
		printRow(table, name+" "+mode, results)
	}
	return nil
}

type result struct {
	best time.Duration
	err  error
}

var (
	errWrong = errors.New("wrong")
	errSlow  = errors.New("too slow")
)

func takeTurns(ctx context.Context, programs []program, args ...string) []result {
	results := make([]result, len(programs))
	for round := range *rounds {
		for i, p := range programs {
			if r := &results[i]; round == 0 || r.err == nil && r.best < time.Second {
				best, err := timeProgram(ctx, p, args)
				r.err = err
				if round == 0 || best < r.best {
					r.best = best
				}
			}
		}
	}
	return results
}

// timeProgram returns the least time that a writer prints, if its file is right.
func timeProgram(ctx context.Context, p program, args []string) (best time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, *patience)
	defer cancel()
	output, err := p(ctx, args...).Output()
	if ctx.Err() != nil {
		return 0, errSlow
	}
	if err != nil {
		return 0, err
	}
	for line := range strings.Lines(string(output)) {
		if ns, err := strconv.ParseInt(strings.TrimSpace(line), 10, 64); err == nil && (best == 0 || time.Duration(ns) < best) {
			best = time.Duration(ns)
		}
	}
	data, err := os.ReadFile(args[0])
	if err != nil || best == 0 || int64(len(data)) != 8*shape[0]*shape[1]*shape[2] {
		return 0, errors.Join(errWrong, err)
	}
	for i, value := range rawbytes.As[float64](data) {
		if value != float64(i) {
			return 0, errWrong
		}
	}
	return best, nil
}

func printRow(table *tabwriter.Writer, name string, results []result) {
	fmt.Fprint(table, name, "\t")
	var peer time.Duration
	for i, r := range results {
		if r.err != nil {
			fmt.Fprint(table, r.err, "\t")
			continue
		}
		fmt.Fprint(table, milliseconds(r.best), "\t")
		if i < len(mpijob.All) && (peer == 0 || r.best < peer) {
			peer = r.best
		}
	}
	for _, r := range results[len(mpijob.All):] {
		if peer > 0 {
			fmt.Fprintf(table, "%.2f", float64(peer)/float64(r.best))
		}
		fmt.Fprint(table, "\t")
	}
	fmt.Fprintln(table)
}
