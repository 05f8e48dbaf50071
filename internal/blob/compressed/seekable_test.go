package compressed

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"slices"
	"sync"
	"testing"
	"testing/iotest"

	seekable "github.com/SaveTheRbtz/zstd-seekable-format-go/pkg"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestSeekableIsReadInPlaceAndConcurrently(t *testing.T) {
	plain := shared.Pattern(3*frameSize + 5)
	b := compress(t, Zstd, plain)
	s, err := Open(t.Context(), bytes.NewReader(b), int64(len(b)), 1)
	require.NoError(t, err, "nothing is spooled")
	require.Equal(t, int64(len(plain)), s.Size())
	var readers sync.WaitGroup
	for i := range 6 {
		readers.Go(func() {
			off, got := (i+1)*frameSize/2-3, make([]byte, 8)
			_, err := s.ReadAt(got, int64(off))
			assert.NoError(t, err)
			assert.Equal(t, plain[off:off+8], got)
		})
	}
	readers.Wait()
	n, err := s.ReadAt(make([]byte, 8), s.Size()-2)
	assert.Equal(t, 2, n)
	assert.Equal(t, io.EOF, err)
	require.NoError(t, s.Close())
	_, err = s.ReadAt(make([]byte, 8), 0)
	assert.ErrorIs(t, err, os.ErrClosed)
}

func TestOnlyTheNeededFramesAreTouched(t *testing.T) {
	plain := shared.Pattern(2 * frameSize)
	b := compress(t, Zstd, plain)
	b[100] ^= 1
	s, err := Open(t.Context(), bytes.NewReader(b), int64(len(b)), 1)
	require.NoError(t, err)
	defer s.Close()
	got := make([]byte, 8)
	_, err = s.ReadAt(got, frameSize)
	require.NoError(t, err)
	assert.Equal(t, plain[frameSize:][:8], got)
	for range 2 { // the second finds the frame in its slot
		_, err = s.ReadAt(got, frameSize-1)
		assert.ErrorIs(t, err, ErrCorrupt)
	}
}

func TestAFrameCannotOutgrowTheSeekTable(t *testing.T) {
	b := compress(t, Zstd, make([]byte, frameSize))
	binary.LittleEndian.PutUint32(b[len(b)-seekFooterSize-4:], 10)
	_, err := decompress(t, b, 1)
	assert.ErrorIs(t, err, ErrCorrupt)
	assert.ErrorContains(t, err, "exceeds")
}

func TestManySmallFramesWithChecksumsInTheTable(t *testing.T) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderCRC(false))
	require.NoError(t, err)
	var out bytes.Buffer
	w, err := seekable.NewWriter(&out, encoder)
	require.NoError(t, err)
	plain := shared.Pattern(7 * 3 * maxSlots)
	for frame := range slices.Chunk(plain, 7) {
		_, err := w.Write(frame)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	b := out.Bytes()
	s, err := Open(t.Context(), bytes.NewReader(b), int64(len(b)), 1)
	require.NoError(t, err)
	defer s.Close()
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() { assert.NoError(t, iotest.TestReader(io.NewSectionReader(s, 0, s.Size()), plain)) })
	}
	readers.Wait()

	b[bytes.Index(b, plain[7:14])] ^= 1
	_, err = decompress(t, b, 1)
	assert.ErrorContains(t, err, "does not match the seek table")
}
