package main

import (
	"bytes"
	"encoding/hex"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

// TestMain puts a dtio on the PATH: this test binary under another name.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"dtio": main}) }

// TestTranscripts runs testdata/*.txtar, each in a folder that holds the
// samples. With DTIO_UPDATE set, it rewrites the outputs that they compare with.
func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: os.Getenv("DTIO_UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			serveWorkDir(t, env)
			return os.CopyFS(env.WorkDir, os.DirFS(filepath.Join(shared.Root(), "testdata")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "unhex": unhex, "cmphex": compareHex},
	})
}

// expectStatus is "status N COMMAND…": it runs a command that must exit with N.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := exitOK
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int }) //nolint:errorlint // Exec does not wrap it
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// unhex is "unhex FILE HEX…": it writes a binary file.
func unhex(ts *testscript.TestScript, _ bool, args []string) {
	data, err := hex.DecodeString(strings.Join(args[1:], ""))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

// compareHex is "cmphex FILE HEX…", where the file may be stdout.
func compareHex(ts *testscript.TestScript, _ bool, args []string) {
	if got, want := hex.EncodeToString([]byte(ts.ReadFile(args[0]))), strings.Join(args[1:], ""); got != want {
		ts.Fatalf("%s holds %s, want %s", args[0], got, want)
	}
}

type outcome struct {
	status int
	stdout []byte
	stderr string
}

// call runs a command line in this process.
func call(t *testing.T, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := run(t.Context(), args, strings.NewReader(""), &stdout, &stderr)
	return outcome{status, stdout.Bytes(), stderr.String()}
}

// succeed is call for a command that must not fail.
func succeed(t *testing.T, args ...string) outcome {
	t.Helper()
	o := call(t, args...)
	require.Equal(t, exitOK, o.status, "dtio %s\n%s", strings.Join(args, " "), o.stderr)
	return o
}

func sample(name string) string { return filepath.Join(shared.Root(), "testdata", name) }
