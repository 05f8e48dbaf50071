//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/testkit/webtest"
)

// TestManual runs the commands and programs that the manual shows. The
// commands of a page run in order, in one folder. Lines after one that begins
// with "$ " are what it must print.
func TestManual(t *testing.T) {
	for _, page := range []string{"README.md", "docs/cli.md", "docs/recipes.md",
		"docs/checkpoints.md", "docs/datatypes.md", "docs/mpi-io.md", "docs/parallel.md", "docs/views.md", "docs/remote.md",
		"docs/selecting.md", "docs/sky.md", "docs/formats/fits.md", "docs/formats/netcdf.md", "docs/formats/hdf5.md", "docs/formats/zarr.md",
		"docs/formats/arrow.md", "docs/formats/csv.md", "docs/formats/fortran.md", "docs/formats/numpy.md", "docs/formats/parquet.md", "docs/formats/raw.md"} {
		t.Run(page, func(t *testing.T) {
			dir, ran := t.TempDir(), 0
			require.NoError(t, os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS(sample(""))))
			// The manual's server and bucket are the samples, served on this machine.
			server := webtest.Serve(t, serveFolder(os.DirFS(sample(""))))
			webtest.Isolate(t, server.URL)
			for _, step := range shownSteps(t, page, strings.NewReplacer("https://example.org", server.URL)) {
				if ours.MatchString(step.command) {
					step.run(t, dir)
					ran++
				}
			}
			assert.Positive(t, ran)
		})
	}
}

var (
	fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$|^    (\\$ |go run |dtio )[^\n]*$")
	ours   = regexp.MustCompile(`^(go run \./(cmd|examples)/|(\./)?dtio |package main\n)`)
	goRun  = regexp.MustCompile(`go run \./examples/\w+`)
	dtioAs = regexp.MustCompile(`(go run \./cmd/|\./)dtio `)
	// otherStage is the rest of a pipeline from its first program that is not dtio.
	otherStage = regexp.MustCompile(` \| (dot|duckdb|sha256sum|less)\b.*`)
)

type step struct {
	command string // or a whole Go program
	output  *string
}

func shownSteps(t *testing.T, page string, local *strings.Replacer) (steps []step) {
	text, err := os.ReadFile(filepath.Join(shared.Root(), page))
	require.NoError(t, err)
	for _, block := range fenced.FindAllStringSubmatch(local.Replace(string(text)), -1) {
		language, body := block[1], strings.ReplaceAll(block[2], "\\\n", "")
		if block[3] != "" { // an indented command
			body = strings.TrimPrefix(strings.TrimSpace(block[0]), "$ ")
		}
		switch language {
		case "go":
			code, output, shown := strings.Cut(body, "// Output:\n")
			if steps = append(steps, step{command: code}); shown {
				steps[len(steps)-1].output = new(strings.ReplaceAll(output, "// ", ""))
			}
		case "console":
			for _, part := range strings.Split("\n"+body, "\n$ ")[1:] {
				command, output, _ := strings.Cut(part, "\n")
				steps = append(steps, step{command, &output})
			}
		case "", "sh", "bash":
			for line := range strings.Lines(body) {
				steps = append(steps, step{command: strings.TrimPrefix(line, "$ ")})
			}
		}
	}
	return steps
}

func (s step) run(t *testing.T, dir string) {
	line := otherStage.ReplaceAllString(dtioAs.ReplaceAllString(s.command, "dtio "), "")
	if strings.HasPrefix(s.command, "package main\n") {
		source := filepath.Join(t.TempDir(), "main.go")
		require.NoError(t, os.WriteFile(source, []byte(s.command), 0o666))
		line = build(t, source)
	} else if example := goRun.FindString(line); example != "" {
		line = strings.Replace(line, example, build(t, strings.TrimPrefix(example, "go run ")), 1)
	}
	var printed strings.Builder
	shell := exec.CommandContext(t.Context(), "sh", "-c", line)
	shell.Dir, shell.Stdout, shell.Stderr = dir, &printed, &printed
	shell.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	require.NoError(t, shell.Run(), "%s\n%s", s.command, &printed)
	if s.output != nil && strings.TrimSpace(*s.output) != "" {
		assert.Equal(t, strings.TrimSpace(*s.output), strings.TrimSpace(printed.String()), s.command)
	}
}

// build returns the path of a program that it builds within the checkout.
func build(t *testing.T, source string) string {
	program := filepath.Join(t.TempDir(), "program")
	cmd := exec.CommandContext(t.Context(), "go", "build", "-o", program, source)
	cmd.Dir = shared.Root()
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return program
}
