//go:build interop

package compressed

import (
	"bytes"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestInteropWithTheCommands(t *testing.T) {
	filter := func(in []byte, name string, args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Stdin = bytes.NewReader(in)
		out, err := cmd.Output()
		require.NoError(t, err, name)
		return out
	}
	for _, c := range []Codec{Gzip, Zstd} {
		for _, size := range []int64{0, 2*frameSize + 7} {
			plain := shared.Pattern(size)
			require.True(t, bytes.Equal(plain, filter(compress(t, c, plain), c.String(), "-dc")))
			got, err := decompress(t, filter(plain, c.String(), "-c"), 0)
			require.NoError(t, err)
			require.True(t, bytes.Equal(plain, got))
		}
	}
}
