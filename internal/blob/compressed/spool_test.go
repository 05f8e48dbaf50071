package compressed

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSpoolHasALimitAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	b := compress(t, Gzip, make([]byte, 1000))
	_, err := decompress(t, b, 1000)
	require.NoError(t, err)
	_, err = decompress(t, b, 999)
	assert.Equal(t, &LimitError{999}, err)
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestSpoolKeepsCompressedBytesAsTheyAre(t *testing.T) {
	s, err := Spool(t.Context(), strings.NewReader("\x1f\x8b\x08 no gzip"), 0)
	require.NoError(t, err)
	defer s.Close()
	assert.NoError(t, iotest.TestReader(io.NewSectionReader(s, 0, s.Size()), []byte("\x1f\x8b\x08 no gzip")))

	_, err = Spool(t.Context(), iotest.ErrReader(io.ErrUnexpectedEOF), 0)
	assert.ErrorIs(t, err, ErrTruncated)
}

func TestASilentPipeCanBeCancelled(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = w.Write([]byte("a start"))
		cancel()
	}()
	_, _, err := OpenStream(ctx, r, 0)
	assert.ErrorIs(t, err, context.Canceled)
}
