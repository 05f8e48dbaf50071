package main

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An interferingWriter does something when the command first writes to it.
type interferingWriter struct {
	interfere func()
	text      strings.Builder
}

func (w *interferingWriter) Write(p []byte) (int, error) {
	w.interfere()
	return w.text.Write(p)
}

// A note on the nearest value is printed after the input is opened, and before its values are read.
func TestAnInputThatIsOverwrittenLeavesNoOutput(t *testing.T) {
	data, err := os.ReadFile(sample("sst.nc"))
	require.NoError(t, err)
	for name, c := range map[string]struct {
		change func(path string) error
		status int
	}{
		"in place": {func(path string) error { return os.WriteFile(path, data, 0o666) }, exitFailure},
		"shorter":  {func(path string) error { return os.WriteFile(path, data[:2000], 0o666) }, exitFailure},
		"renamed":  {func(path string) error { return os.Rename(path, path+".old") }, exitOK},
	} {
		for _, extension := range []string{".parquet", ".nc", ".npy"} {
			dir := t.TempDir()
			in, out := filepath.Join(dir, "in.nc"), filepath.Join(dir, "out"+extension)
			require.NoError(t, os.WriteFile(in, data, 0o666))
			require.NoError(t, os.Chtimes(in, time.Time{}, time.Unix(1e9, 0)))
			stderr := &interferingWriter{interfere: sync.OnceFunc(func() { assert.NoError(t, c.change(in)) })}
			status := run(t.Context(), []string{"convert", in, out, "--var", "sst", "--sel", "lat=0.3"}, nil, nil, stderr)
			require.Equal(t, c.status, status, "%s to %s: %s", name, extension, &stderr.text)
			if status != exitOK {
				assert.Contains(t, stderr.text.String(), "in.nc: it changed while it was being read")
				assert.NoFileExists(t, out)
			}
		}
	}
}
