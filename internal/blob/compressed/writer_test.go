package compressed

import (
	"bytes"
	"io"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestOutputDependsOnTheBytesAlone(t *testing.T) {
	plain := shared.Pattern(4*frameSize + 1)
	want := compress(t, Zstd, plain)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	var got bytes.Buffer
	w, err := NewWriter(&got, Zstd)
	require.NoError(t, err)
	for piece := range slices.Chunk(plain, 100_003) {
		_, err := w.Write(piece)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	assert.True(t, bytes.Equal(want, got.Bytes()))
}

func TestAFailedWriteIsReportedByClose(t *testing.T) {
	for _, c := range []Codec{Gzip, Zstd} {
		r, broken := io.Pipe()
		r.Close()
		w, err := NewWriter(broken, c)
		require.NoError(t, err)
		_, _ = w.Write([]byte("values"))
		assert.ErrorIs(t, w.Close(), io.ErrClosedPipe)
	}
}
