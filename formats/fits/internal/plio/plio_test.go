package plio

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
)

func words(list ...int16) (b []byte) {
	for _, w := range list {
		b = binary.BigEndian.AppendUint16(b, uint16(w))
	}
	return b
}

var everyInstruction = []int16{0x0002, 0x4002, 0x2004, 0x5003, 0x6002, 0x7001, 0x3003, 0x4001, 0x1005, 0x0100, 0x4002}

func TestDecode(t *testing.T) {
	want := []int32{0, 0, 1, 1, 0, 0, 5, 7, 6, 3, 1<<20 + 5, 1<<20 + 5, 0, 0}
	n := int16(len(everyInstruction))
	for _, header := range [][]int16{{0, 7, -100, 7 + n, 0, 0, 0}, {0, 0, 3 + n}} {
		for length := range len(want) + 1 {
			got := slices.Repeat([]int32{-1}, length)
			require.NoError(t, Decode(got, words(slices.Concat(header, everyInstruction)...)))
			assert.Equal(t, want[:length], got)
		}
	}
}

func TestDamage(t *testing.T) {
	for _, list := range [][]int16{{}, {0, 0, 5, 1}, {0, 9, -100, 5, 0}, {0, 0, 4, 0x1001}, {0, 0, 4, -1}} {
		assert.ErrorIs(t, Decode(make([]int32, 4), words(list...)), errkind.ErrMalformed, list)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(words(append([]int16{0, 7, -100, 18, 0, 0, 0}, everyInstruction...)...), uint8(9))
	f.Fuzz(func(t *testing.T, src []byte, n uint8) {
		whole, first := make([]int32, 300), make([]int32, n)
		if err := Decode(whole, src); err != nil {
			require.ErrorIs(t, err, errkind.ErrMalformed)
			return
		}
		require.NoError(t, Decode(first, src))
		require.Equal(t, whole[:n], first)
	})
}
