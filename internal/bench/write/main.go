//go:build linux

// Write measures file views. It has three suites:
//
//	go run ./internal/bench/write mpiio    # writes, beside MPICH's and Open MPI's MPI-IO
//	go run ./internal/bench/write scan     # time and memory of a streaming scan
//	go run ./internal/bench/write planner  # each strategy by block and hole, warm and cold
//
// With no suite it runs mpiio and scan. The files go in $TMPDIR.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"time"
)

var (
	rankCount = flag.Int("ranks", min(runtime.NumCPU(), 8), "mpiio: ranks, a power of two up to 128")
	rounds    = flag.Int("rounds", 2, "turns that each program takes; its best time counts")
	patience  = flag.Duration("patience", 20*time.Second, "mpiio: how long one program may run")
	only      = flag.String("only", "", "only the layouts (mpiio) or states (planner) whose name holds this text")
	scanMiB   = flag.Int64("scan", 200, "scan: MiB of the smaller file")
)

var suites = map[string]func(ctx context.Context, dir string) error{
	"mpiio": compareWrites, "scan": compareScans, "planner": compareStrategies,
}

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "write:", err)
		exit(1)
	}
	exit(0)
}

func run(ctx context.Context, args []string) error {
	switch {
	case len(args) == 0:
		args = []string{"mpiio", "scan"}
	case args[0] == "writer":
		return writer(ctx, args[1:])
	case args[0] == "scanner" && len(args) == 2:
		return scanner(ctx, args[1])
	}
	dir, err := os.MkdirTemp("", "dtio-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for _, name := range args {
		suite, ok := suites[name]
		if !ok {
			return fmt.Errorf("unknown suite %q: there are mpiio, scan and planner", name)
		}
		if err := suite(ctx, dir); err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1e3) }
