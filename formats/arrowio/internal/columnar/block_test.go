package columnar

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/storage"
)

func TestLongArraysThatRepeatShareTheirItems(t *testing.T) {
	long := bytes.Repeat([]byte("x"), 300)
	arrays := [][]byte{long, nil, []byte("ab"), long, long[:100], long}
	dst := &storage.Block{Items: new(storage.Block)}
	require.NoError(t, new(ArrayWriter).Append(dst, arrays, true))
	require.Len(t, dst.Items.Data, 402)
	for i, want := range arrays {
		n, first := Reference(dst.Data, i)
		require.Equal(t, string(want), string(dst.Items.Data[first:][:n]))
	}
}

func TestTheLimitOnArraysComesBeforeTheirMemory(t *testing.T) {
	buffer := make([]byte, 1<<20)
	var overlapping [][]byte
	for i := range 4096 {
		overlapping = append(overlapping, buffer[i:])
	}
	dst := &storage.Block{Items: new(storage.Block)}
	require.ErrorIs(t, new(ArrayWriter).Append(dst, overlapping, true), ErrTooLarge)
	require.Zero(t, cap(dst.Items.Data))
}
