package compressed

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

func oneFrame(t *testing.T, plain []byte) []byte {
	e, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	return e.EncodeAll(plain, nil)
}

func TestEveryCutIsTruncated(t *testing.T) {
	plain := shared.Pattern(300)
	for _, b := range [][]byte{compress(t, Gzip, plain), oneFrame(t, plain)} {
		for n := magicSize; n < len(b); n++ {
			_, err := decompress(t, b[:n], 0)
			require.ErrorIs(t, err, ErrTruncated, "%v cut to %d of %d bytes", Detect(b), n, len(b))
		}
	}
}

func TestAFlippedBitNeverChangesTheBytesSilently(t *testing.T) {
	plain := bytes.Repeat(shared.Pattern(40), 3)
	for _, b := range [][]byte{compress(t, Gzip, plain), oneFrame(t, plain)} {
		for bit := magicSize * 8; bit < len(b)*8; bit++ {
			b[bit/8] ^= 1 << (bit % 8)
			if got, err := decompress(t, b, 0); err == nil {
				require.Equal(t, plain, got)
			} else {
				require.True(t, errors.Is(err, ErrCorrupt) || errors.Is(err, ErrTruncated), err)
			}
			b[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func TestWhatFollowsGzip(t *testing.T) {
	b := compress(t, Gzip, []byte("values"))
	got, err := decompress(t, append(b, make([]byte, 500)...), 0)
	require.NoError(t, err)
	assert.Equal(t, "values", string(got))
	for _, junk := range []string{"\n", "what may be a damaged member"} {
		_, err = decompress(t, append(b, junk...), 0)
		assert.ErrorIs(t, err, ErrCorrupt)
		assert.ErrorContains(t, err, "follow the end")
	}
}

func TestOpenStreamReadsAPipeOfAnyCodec(t *testing.T) {
	for _, c := range []Codec{None, Gzip, Zstd} {
		for _, plain := range []string{"", "a", "some values"} {
			s, codec, err := OpenStream(t.Context(), iotest.OneByteReader(bytes.NewReader(compress(t, c, []byte(plain)))), 0)
			require.NoError(t, err)
			assert.Equal(t, c, codec)
			assert.NoError(t, iotest.TestReader(io.NewSectionReader(s, 0, s.Size()), []byte(plain)))
			assert.NoError(t, s.Close())
		}
	}
}

func TestAFailedReadIsNotCalledDamage(t *testing.T) {
	cause := errors.New("cable pulled")
	r := io.MultiReader(bytes.NewReader(compress(t, Gzip, shared.Pattern(300))[:50]), iotest.ErrReader(cause))
	_, _, err := OpenStream(t.Context(), r, 0)
	assert.Equal(t, cause, err)
}
