//go:build interop

package checkpoint

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func output(t *testing.T, program string, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%v: %s%s", cmd, out, &stderr)
	return out
}

func python(t *testing.T, args ...string) []byte {
	require.NotEmpty(t, os.Getenv("DTIO_PYTHON"), "DTIO_PYTHON must name a Python with netCDF4 and xarray")
	return output(t, os.Getenv("DTIO_PYTHON"), args...)
}

func TestInteropNcdump(t *testing.T) {
	assert.Equal(t, "cdf5\n", string(output(t, "ncdump", "-k", version1(""))))
	dump := string(output(t, "ncdump", version1("")))
	for _, want := range []string{"float grid(y, x) ;", ":step = 200LL ;", "particles.ID = -1, -2, -3 ;", "wave = 1, -2 ;"} {
		assert.Contains(t, dump, want)
	}
}

func TestInteropPythonReads(t *testing.T) {
	assert.Equal(t, "ok\n", string(python(t, "testdata/read_checkpoint.py", version1(""))))
}

func TestInteropAnotherProgramWritesTheSameBytes(t *testing.T) {
	path := tempPath(t)
	require.NoError(t, Save(t.Context(), path, newSmall().items(), withChunk(16)))
	assert.Equal(t, readFile(t, path), python(t, "testdata/write_checkpoint.py"))
}

func TestInteropZstdGivesThePlainFile(t *testing.T) {
	path, u := tempPath(t), ramp(0, 400_000)
	for _, name := range []string{path, path + ".zst"} {
		require.NoError(t, Save(t.Context(), name, []Item{Slice("u", &u)}))
	}
	assert.True(t, bytes.Equal(readFile(t, path), output(t, "zstd", "-dc", path+".zst")))

	output(t, "zstd", "-f", path)
	var got []float64
	require.NoError(t, Load(t.Context(), path+".zst", []Item{Slice("u", &got)}))
	assert.True(t, assert.ObjectsAreEqual(u, got))
	_, err := Verify(t.Context(), path+".zst")
	assert.ErrorContains(t, err, "compressed by another program")
}

// The tests that run there compare what they write with the file in testdata.
func TestInteropBigEndianAnd32BitHosts(t *testing.T) {
	const tests = "TestEveryHostWritesTheSameBytes|TestVersion1OpensForGood|TestEveryTypeComesBack|TestEveryConstructor|TestAttributes"
	// Go's runtime does not start under qemu-i386, and x86-64 needs no emulator.
	for arch, launcher := range map[string]string{"s390x": "qemu-s390x", "386": "env"} {
		t.Run(arch, func(t *testing.T) {
			program := filepath.Join(t.TempDir(), "test")
			t.Setenv("GOARCH", arch)
			output(t, "go", "test", "-c", "-o", program)
			assert.Contains(t, string(output(t, launcher, program, "-test.v", "-test.run", tests)), "--- PASS: TestEveryHostWritesTheSameBytes")
		})
	}
}
