package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

const module = "github.com/dtio/dtio"

// execute runs a program in dir, with more environment, and returns its stdout.
func execute(t *testing.T, dir string, env []string, words ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s\n%s", words, &stderr)
	return string(out)
}

func TestTheLowerPackagesLinkNoArrow(t *testing.T) {
	imports := func(packages ...string) string {
		return execute(t, shared.Root(), nil, append([]string{"go", "list", "-deps"}, packages...)...)
	}
	assert.NotContains(t, imports(".", "./datatype", "./segment", "./fileview", "./checkpoint"), "apache/arrow")
	assert.Contains(t, imports("./cmd/dtio"), "apache/arrow")
}

func TestOnlyPackageRemoteLinksHTTP(t *testing.T) {
	imports := func(packages ...string) []string {
		return strings.Fields(execute(t, shared.Root(), nil, append([]string{"go", "list", "-deps"}, packages...)...))
	}
	assert.NotContains(t, imports(".", "./fileview", "./checkpoint", "./formats/raw"), "net/http")
	remote := imports("./remote")
	assert.Contains(t, remote, "net/http")
	assert.NotRegexp(t, "aws-sdk|oauth2|apache/arrow", remote)
}

// "go install" refuses a module that has one.
func TestTheModuleHasNoReplacement(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(shared.Root(), "go.mod"))
	require.NoError(t, err)
	assert.NotRegexp(t, `(?m)^(replace|exclude)\b`, string(text))
}
