package formattest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A Sight is what a reader makes of an array, as [Words] spells it.
type Sight struct {
	Shape  []int64
	Values []string
}

// Sights maps the names of arrays, with "/" before each field's, to their contents.
type Sights map[string]Sight

// Add adds an array, or each field at any depth of a struct.
func (s Sights) Add(t testing.TB, name string, a *model.Array) {
	t.Helper()
	require.NoError(t, a.Err())
	if a.Type().Kind == value.Struct {
		for _, f := range a.Fields() {
			s.Add(t, name+"/"+f.Name(), f)
		}
		return
	}
	words, err := Words(a)
	require.NoError(t, err)
	s[name] = Sight{append(append([]int64{}, a.Shape()...), a.Type().Shape...), words}
}

// Peer runs the package's testdata/peer.py, and returns the [Sights] that it
// prints for each file, by path.
func Peer(t testing.TB, args ...string) map[string]Sights {
	t.Helper()
	python := os.Getenv("DTIO_PYTHON")
	require.NotEmpty(t, python, "DTIO_PYTHON must name a Python with numpy and astropy")
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), python, append([]string{"testdata/peer.py"}, args...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	var files map[string]Sights
	require.NoError(t, json.Unmarshal(out, &files))
	require.NotEmpty(t, files)
	return files
}
