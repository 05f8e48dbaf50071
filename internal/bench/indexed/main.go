//go:build linux

// Indexed measures the time and memory that it takes to build and compile an
// indexed type of ten million blocks, beside MPICH and Open MPI:
//
//	go run ./internal/bench/indexed [MPICC...]
//
// Each compiler named is one peer; the default is Debian's two. Memory is the
// rise of the peak resident size, after the caller's own lists have been made.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
)

const (
	blocks = 10_000_000
	rounds = 5
)

//go:embed peer/indexed.c
var peerSource string

func main() {
	var err error
	switch compilers := os.Args[1:]; {
	case len(compilers) == 0:
		err = compare([]string{"mpicc.mpich", "mpicc.openmpi"})
	case compilers[0] == "-child":
		err = build()
	default:
		err = compare(compilers)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func compare(compilers []string) error {
	dir, err := os.MkdirTemp("", "dtio-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ours, ourKiB, err := best(os.Args[0], "-child")
	if err != nil {
		return err
	}
	fmt.Printf("dtio: %.3f s, %.0f MiB\n", ours, ourKiB/1024)
	for _, compiler := range compilers {
		program := filepath.Join(dir, "peer")
		compile := exec.Command(compiler, "-O2", "-o", program, "-x", "c", "-")
		compile.Stdin, compile.Stderr = strings.NewReader(peerSource), os.Stderr
		if err := compile.Run(); err != nil {
			return fmt.Errorf("%s: %w", compiler, err)
		}
		seconds, kib, err := best(program, fmt.Sprint(blocks))
		if err != nil {
			return fmt.Errorf("%s: %w", compiler, err)
		}
		fmt.Printf("%s: %.3f s, %.0f MiB; dtio takes %.2f of its time and %.2f of its memory\n", compiler, seconds, kib/1024, ours/seconds, ourKiB/kib)
	}
	return nil
}

// best returns the least of each figure that a program prints.
func best(program, arg string) (seconds, kib float64, err error) {
	seconds, kib = math.Inf(1), math.Inf(1)
	for range rounds {
		out, err := exec.Command(program, arg).Output()
		if err != nil {
			return 0, 0, err
		}
		var s, k float64
		if _, err := fmt.Sscan(string(out), &s, &k); err != nil {
			return 0, 0, err
		}
		seconds, kib = min(seconds, s), min(kib, k)
	}
	return seconds, kib, nil
}

func build() error {
	lens, displs := make([]int64, blocks), make([]int64, blocks)
	for i, at := 0, int64(0); i < blocks; i++ {
		mix := int64(uint32(i) * 2654435761)
		lens[i], displs[i] = 1+mix>>30, at
		at += lens[i] + 1 + mix>>20&3
	}
	var before, after syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &before); err != nil {
		return err
	}
	start := time.Now()
	t, err := datatype.Indexed(lens, displs, datatype.Float64)
	if err != nil {
		return err
	}
	engine.For((*loop.Loop)(t.Loop(datatype.Native)), basic.Native) // all that a first Pack prepares
	took := time.Since(start)
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &after); err != nil {
		return err
	}
	runtime.KeepAlive([2][]int64{lens, displs}) // as the peer's lists do, so that their memory is not used again
	fmt.Println(took.Seconds(), after.Maxrss-before.Maxrss)
	return nil
}
