//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/manual"
	"github.com/dtio/dtio/internal/testkit/webtest"
)

var (
	// needsTools finds the steps that are left to TestInteropManual.
	needsTools = regexp.MustCompile(`\b(mpicc|mpiexec|DTIO_PYTHON|fitsverify|ncdump)\b|\| dot `)
	// ownSetup finds the README's two commands that are under way already: these
	// tests, and putting dtio on the PATH.
	ownSetup = regexp.MustCompile(`^go (test \./\.\.\.|install \./cmd/dtio)( +#|$)`)
)

// TestManual runs the examples of each page in order, in a folder that holds the samples.
func TestManual(t *testing.T) {
	// The manual's server and bucket are the samples, served on this machine.
	server := webtest.Serve(t, serveFolder(os.DirFS(sample(""))))
	webtest.Isolate(t, server.URL)
	local := strings.NewReplacer("https://example.org", server.URL, "go run ./cmd/", "", "go run ./examples/", "")

	var programs manual.Programs
	steps := map[string][]manual.Step{}
	for _, page := range manual.Pages(t) {
		steps[page.Path] = page.Steps(t, &programs)
	}
	require.NotEmpty(t, steps["README.md"])
	t.Setenv("PATH", programs.Build(t, local)+string(filepath.ListSeparator)+os.Getenv("PATH"))

	for page, steps := range steps {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			dir := folderWithSamples(t)
			for _, step := range steps {
				if !needsTools.MatchString(step.Command) && !ownSetup.MatchString(step.Command) {
					runStep(t, dir, step, local)
				}
			}
		})
	}
}

func folderWithSamples(t *testing.T) string {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS(sample(""))))
	return dir
}

func runStep(t *testing.T, dir string, step manual.Step, local *strings.Replacer) {
	shell := exec.CommandContext(t.Context(), "sh", "-c", local.Replace(step.Command))
	shell.Dir, shell.Env = dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	printed, err := shell.CombinedOutput()
	status := strconv.Itoa(shell.ProcessState.ExitCode())
	if !assert.Equal(t, step.Status, status, "%s: %v\n%s", step.Command, err, printed) {
		return
	}
	if shown := strings.TrimSpace(step.Output); shown != "" {
		assert.Equal(t, local.Replace(shown), strings.TrimSpace(string(printed)), step.Command)
	}
}

func TestTheManualNamesEveryFlag(t *testing.T) {
	var text strings.Builder
	for _, page := range manual.Pages(t) {
		if strings.HasPrefix(page.Path, "docs/") {
			text.WriteString(page.Text)
		}
	}
	named := map[string]bool{}
	for _, word := range regexp.MustCompile(`--[a-z-]+`).FindAllString(text.String(), -1) {
		named[word] = true
	}
	for command, flag := range everyFlag(t) {
		assert.True(t, named["--"+flag.Name], "no page names dtio %s --%s", command, flag.Name)
	}
}
