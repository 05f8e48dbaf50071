package parquetread

import (
	"hash/crc32"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
)

func TestPagesThatAreRefusedBeforeDecompressing(t *testing.T) {
	const snappy, zstd = 1, 6
	stored := make([]byte, 1<<16)
	h := pageHeader{size: 1 << 16, plainSize: 1<<31 - 1}
	_, err := h.decompress(stored, codecs[snappy])
	require.ErrorContains(t, err, "more bytes than its codec can give")
	_, err = h.decompress(stored, codecs[zstd])
	require.ErrorIs(t, err, columnar.ErrTooLarge)

	h = pageHeader{size: 1 << 16, plainSize: 1 << 16, hasChecksum: true, checksum: crc32.ChecksumIEEE(stored)}
	_, err = h.decompress(stored, codecs[codecNone])
	require.NoError(t, err)
	stored[7] = 1
	_, err = h.decompress(stored, codecs[codecNone])
	require.ErrorContains(t, err, "checksum")
}

func TestHadoopFramesOfSeveralBlocks(t *testing.T) {
	frames := "\x00\x00\x00\x03" + "\x00\x00\x00\x03\x20ab" + "\x00\x00\x00\x02\x10c" + "\x00\x00\x00\x01" + "\x00\x00\x00\x02\x10d"
	for _, src := range []string{frames, "\x40abcd"} {
		dst := make([]byte, 4)
		require.NoError(t, decodeHadoopLZ4(dst, []byte(src)))
		require.Equal(t, "abcd", string(dst))
	}
	require.Error(t, decodeHadoopLZ4(make([]byte, 5), []byte(frames)))
}
