// Package shared gives tests the conformance cases and sample files that lie
// in the folder "shared" beside the checkout.
package shared

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Skip skips a test that lacks something from outside the checkout. Where
// DTIO_NO_SKIP is set, as under .ci/run, it fails the test instead.
func Skip(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("DTIO_NO_SKIP") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// NeedPools skips a test that counts allocations if the race detector is on,
// since that empties every sync.Pool at random.
func NeedPools(t testing.TB) {
	t.Helper()
	if raceDetector {
		t.Skip("the race detector empties pools at random")
	}
}

// Root returns the top folder of the checkout.
func Root() string { return root }

// root is found before any test changes the working directory.
var root = findRoot()

func findRoot() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// Path returns the path of a file in the shared folder, given with slashes,
// and skips the test if that folder is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(), "..", "shared")
	if _, err := os.Stat(dir); err != nil {
		Skip(t, "the shared test data is absent: %v", err)
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// Cases decodes every line of a shared .jsonl file. Numbers in fields of type
// any arrive as json.Number, since some need all 64 bits.
func Cases[T any](t testing.TB, name string) []T {
	t.Helper()
	text, err := os.ReadFile(Path(t, name))
	require.NoError(t, err)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var cases []T
	for decoder.More() {
		var c T
		require.NoError(t, decoder.Decode(&c))
		cases = append(cases, c)
	}
	require.NotEmpty(t, cases)
	return cases
}

// Time reads a case's time, which leaves out the clock at some midnights.
func Time(t testing.TB, text string) time.Time {
	t.Helper()
	layout := time.RFC3339Nano
	if !strings.Contains(text, "T") {
		layout = time.DateOnly + "Z"
	}
	parsed, err := time.Parse(layout, text)
	require.NoError(t, err)
	return parsed
}

// Pattern returns the n bytes that the cases fill their buffers and files with.
func Pattern(n int64) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(uint32(i) * 2654435761 >> 24)
	}
	return b
}

// Hash returns the first 16 hex digits of the SHA-256 of b, as the cases give it.
func Hash(b []byte) string {
	sum := sha256.Sum256(b)
	return hex.EncodeToString(sum[:8])
}
