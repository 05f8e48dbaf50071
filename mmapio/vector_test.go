package mmapio

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestManyVectorsAbove4GiB(t *testing.T) {
	f, want := fileOf(t, nil, WithWrite()), shared.Pattern(3*5000)
	n, err := f.WriteVectors(slices.Collect(slices.Chunk(want, 3)), 5<<30)
	require.NoError(t, err)
	assert.EqualValues(t, len(want), n)

	got := make([]byte, len(want)+1)
	n, err = f.ReadVectors(append(make([][]byte, 2000), slices.Collect(slices.Chunk(got, 7))...), 5<<30)
	assert.Equal(t, io.EOF, err)
	assert.Equal(t, want, got[:n])
}

func TestShortCountsAndInterruptions(t *testing.T) {
	want, r := shared.Pattern(20_000), rand.New(rand.NewPCG(1, 2))
	bufs := slices.Collect(slices.Chunk(want, 9))
	var got []byte
	n, err := transferAll(func(batch [][]byte, off int64) (int, error) {
		require.LessOrEqual(t, len(batch), 1024)
		require.EqualValues(t, 7+len(got), off)
		if r.IntN(3) == 0 {
			return -1, syscall.EINTR
		}
		all := bytes.Join(batch, nil)
		n := min(len(all), 1+r.IntN(300))
		got = append(got, all[:n]...)
		return n, nil
	}, bufs, 7, io.ErrShortWrite)
	require.NoError(t, err)
	assert.EqualValues(t, len(want), n)
	assert.Equal(t, want, got)
	assert.Equal(t, want, bytes.Join(bufs, nil), "the caller's list is unchanged")
}

// Linux stops a call at 0x7ffff000 bytes, here in the middle of a vector.
func TestTransferAbove2GiB(t *testing.T) {
	if testing.Short() || math.MaxInt == math.MaxInt32 {
		t.Skip("reads 2 GiB of a sparse file")
	}
	const size = 1<<31 + 3
	f, last := fileOf(t, nil, WithWrite()), make([]byte, 3)
	_, err := f.WriteAt([]byte("end"), size-3)
	require.NoError(t, err)
	n, err := f.ReadVectors(append(slices.Repeat([][]byte{make([]byte, 4<<20)}, 512), last), 0)
	require.NoError(t, err)
	assert.Equal(t, int64(size), n)
	assert.Equal(t, "end", string(last))
}
