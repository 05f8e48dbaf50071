package compressed

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheSealCoversEveryBit(t *testing.T) {
	var out bytes.Buffer
	plain := bytes.Repeat([]byte("values"), 20)
	require.NoError(t, WriteSealed(t.Context(), &out, bytes.NewReader(plain)))
	b := out.Bytes()
	check := func(b []byte) error { return CheckSeal(t.Context(), bytes.NewReader(b), int64(len(b))) }

	require.NoError(t, check(b))
	got, err := decompress(t, b, 1)
	require.NoError(t, err)
	require.Equal(t, plain, got)
	for bit := range len(b) * 8 {
		b[bit/8] ^= 1 << (bit % 8)
		require.Error(t, check(b), "bit %d", bit)
		b[bit/8] ^= 1 << (bit % 8)
		require.ErrorIs(t, check(b[:bit/8]), ErrUnsealed)
	}
	require.ErrorIs(t, check(compress(t, Zstd, plain)), ErrUnsealed)
}
