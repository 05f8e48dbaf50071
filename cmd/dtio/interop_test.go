//go:build interop

package main

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

// checkMainJob converts the sample with a dtio that lies outside the checkout.
func checkMainJob(t *testing.T, program string) {
	dir := t.TempDir()
	execute(t, dir, nil, program, "convert", sample("sst.nc"), "sst.parquet")
	assert.Equal(t, string(succeed(t, "stats", sample("sst.nc")).stdout), execute(t, dir, nil, program, "stats", "sst.parquet", "--columns", "sst"))
}

// releaseBuild is the environment of every build here, so that they share their
// compiled dependencies with each other and with any tests that run under it.
// With -trimpath the build cache does not depend on where the module cache lies.
var releaseBuild = []string{"CGO_ENABLED=0", "GOFLAGS=" + os.Getenv("GOFLAGS") + " -trimpath -buildvcs=false -modcacherw"}

func TestInteropStaticBinary(t *testing.T) {
	program := filepath.Join(t.TempDir(), "dtio")
	execute(t, shared.Root(), releaseBuild, "go", "build", "-o", program, "./cmd/dtio")
	binary, err := elf.Open(program)
	require.NoError(t, err)
	defer binary.Close()
	assert.Nil(t, binary.Section(".interp"), "it asks for a dynamic loader")
	checkMainJob(t, program)
}

// publish commits the working tree to a new repository, and returns the
// environment in which the Go tool fetches the module from there. Its
// dependencies come from the usual cache, and nothing is added to that.
func publish(t *testing.T) []string {
	repo, cache := t.TempDir(), t.TempDir()
	git := []string{"git", "--git-dir", repo, "--work-tree", shared.Root(), "-c", "user.name=test", "-c", "user.email=test@example.invalid"}
	execute(t, repo, nil, "git", "init", "--bare", "--quiet")
	for _, words := range [][]string{{"add", "--all"}, {"commit", "--quiet", "--message", "Release"}, {"tag", "v0.1.0"}} {
		execute(t, shared.Root(), nil, append(git, words...)...)
	}
	usual := strings.Fields(execute(t, repo, nil, "go", "env", "GOMODCACHE", "GOPROXY"))
	return slices.Concat(releaseBuild, []string{
		"GOMODCACHE=" + cache, "GOSUMDB=off", "GOPRIVATE=" + module,
		"GOPROXY=file://" + filepath.Join(usual[0], "cache", "download") + "," + usual[1],
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repo + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	})
}

const importer = `package main

import (
	"context"
	"fmt"
	"os"

	"` + module + `"
)

func main() {
	ds, _ := dtio.Open(os.Args[1])
	lon, _ := ds.Array("lon")
	values, err := dtio.Read[float32](context.Background(), lon)
	fmt.Println(values[:3], err)
}
`

func TestInteropInstallAndImportFromGit(t *testing.T) {
	env, dir := publish(t), t.TempDir()
	execute(t, dir, append(env, "GOBIN="+dir), "go", "install", module+"/cmd/dtio@v0.1.0")
	assert.Contains(t, execute(t, dir, nil, filepath.Join(dir, "dtio"), "--version"), "dtio v0.1.0 ")
	checkMainJob(t, filepath.Join(dir, "dtio"))

	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(importer), 0o666))
	execute(t, dir, env, "go", "mod", "init", "example.invalid/importer")
	execute(t, dir, env, "go", "get", module+"@v0.1.0")
	assert.Equal(t, "[0 2 4] <nil>\n", execute(t, dir, env, "go", "run", ".", sample("sst.nc")))
}

func TestInteropBashCompletes(t *testing.T) {
	for line, want := range map[string]string{
		"dtio con":                     "convert",
		"dtio convert a b --to=pa":     "parquet",
		"dtio head sst.nc --var lat,s": "lat,sst",
		"dtio completion ":             "bash zsh fish",
		"dtio info ss":                 "",
	} {
		const script = `source <(dtio completion bash); COMP_LINE=$1 COMP_POINT=${#1}; _dtio; echo "${COMPREPLY[@]}"`
		assert.Equal(t, want+"\n", execute(t, sample(""), nil, "bash", "-c", script, "bash", line), line)
	}
}
