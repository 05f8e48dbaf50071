//go:build interop

package filter

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

func peer(t *testing.T, stdin io.Reader, args ...string) []byte {
	python := os.Getenv("DTIO_PYTHON")
	require.NotEmpty(t, python, "DTIO_PYTHON must name a Python with h5py, hdf5plugin and numcodecs")
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), python, append([]string{"testdata/peer.py"}, args...)...)
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	return out
}

func TestInteropDecodesRandomChunks(t *testing.T) {
	for seed, most := range []int{2000, 60000} {
		out := peer(t, nil, "write", fmt.Sprint(seed+1), fmt.Sprint(most))
		for _, v := range parseVectors(t, bytes.NewReader(out)) {
			t.Run(v.Name, func(t *testing.T) { checkVector(t, v) })
		}
	}
}

func TestInteropNumcodecsReadsWhatWeEncode(t *testing.T) {
	var lines bytes.Buffer
	vectors := encodedVectors(t)
	for _, v := range vectors {
		require.NoError(t, json.NewEncoder(&lines).Encode(v))
	}
	require.Equal(t, len(vectors), bytes.Count(peer(t, &lines, "read"), []byte("\n")))
}
