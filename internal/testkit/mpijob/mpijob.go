// Package mpijob builds and launches programs under each MPI that the tests and
// benchmarks compare with. It finds them on PATH, under Debian's names.
package mpijob

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// An MPI is one installed implementation.
type MPI string

// All lists the implementations.
var All = []MPI{"mpich", "openmpi"}

func (m MPI) compiler() string { return "mpicc." + string(m) }

// BuildC compiles one C file into the program out.
func (m MPI) BuildC(ctx context.Context, source, out string) error {
	return run(exec.CommandContext(ctx, m.compiler(), "-O2", "-o", out, source))
}

// BuildGo compiles a Go package, with the tag mpi, into the program out.
func (m MPI) BuildGo(ctx context.Context, pkg, out string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-tags", "mpi", "-o", out, pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=1", "CC="+m.compiler())
	return run(cmd)
}

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w\n%s", cmd, err, output)
	}
	return nil
}

// Command returns the command that runs a program on n local ranks, however few
// the cores, and as root too, since CI may be.
func (m MPI) Command(ctx context.Context, n int, program string, args ...string) *exec.Cmd {
	launch := []string{"-n", strconv.Itoa(n), program}
	if m == "openmpi" {
		launch = append([]string{"--oversubscribe", "--allow-run-as-root"}, launch...)
	}
	cmd := exec.CommandContext(ctx, "mpiexec."+string(m), append(launch, args...)...)
	// A launcher that is killed outright leaves its ranks running.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}
