package compressed

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheSealCoversEveryBit(t *testing.T) {
	var out bytes.Buffer
	w, err := NewSealedWriter(&out)
	require.NoError(t, err)
	plain := bytes.Repeat([]byte("values"), 20)
	_, err = w.Write(plain)
	require.NoError(t, err)
	require.NoError(t, w.Close())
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
