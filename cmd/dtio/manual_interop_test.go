//go:build interop && unix

package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/manual"
	"github.com/dtio/dtio/internal/testkit/shared"
)

// TestInteropManual runs the examples that need other programs, each after the
// dtio commands before it on its page, which may make its input.
func TestInteropManual(t *testing.T) {
	require.NotEmpty(t, os.Getenv("DTIO_PYTHON"), "set DTIO_PYTHON to a Python with duckdb")
	t.Setenv("CHECKOUT", shared.Root())
	t.Setenv("CGO_ENABLED", "1") // as it is by default where there is a C compiler
	local := strings.NewReplacer("mpicc", "mpicc.mpich", "mpiexec", "mpiexec.mpich", "go build", `go build -C "$CHECKOUT" -o "$PWD"`)
	needs := func(step manual.Step) bool { return needsTools.MatchString(step.Command) }
	for _, page := range manual.Pages(t) {
		steps := page.Steps(t, new(manual.Programs))
		if !slices.ContainsFunc(steps, needs) {
			continue
		}
		t.Run(page.Path, func(t *testing.T) {
			dir := folderWithSamples(t)
			for i, step := range steps {
				isLocal := strings.HasPrefix(step.Command, "dtio ") && !strings.Contains(step.Command, "://")
				if needs(step) || isLocal && slices.ContainsFunc(steps[i:], needs) {
					runStep(t, dir, step, local)
				}
			}
		})
	}
}
