package hcompress

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
)

// stream puts a header before the bytes that start with the three counts of bit planes.
func stream(rows, columns, scale uint32, sum int64, rest ...byte) []byte {
	b := binary.BigEndian.AppendUint16(nil, magic)
	for _, field := range []uint32{rows, columns, scale} {
		b = binary.BigEndian.AppendUint32(b, field)
	}
	return append(binary.BigEndian.AppendUint64(b, uint64(sum)), rest...)
}

// slope has one plain bit plane in each quadrant of slopes, with a bit in the first only.
var slope = []byte{0, 3, 0, 0x08, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00}

func TestASquare(t *testing.T) {
	var d Decoder
	// The pixels 9 11 9 11 have the sum 40, and rise by 4 in all along the rows.
	pixels, err := d.Decode(stream(2, 2, 0, 40, slope...), 4, false)
	require.NoError(t, err)
	assert.Equal(t, []int64{9, 11, 9, 11}, pixels)
	pixels, err = d.Decode(stream(2, 2, 3, 40, slope...), 4, false)
	require.NoError(t, err)
	assert.Equal(t, []int64{27, 33, 27, 33}, pixels, "the scale is the tile's")
}

func TestDamage(t *testing.T) {
	whole := stream(2, 2, 0, 40, slope...)
	for n := range whole {
		_, err := new(Decoder).Decode(whole[:n], 4, false)
		assert.ErrorIs(t, err, errkind.ErrMalformed, n)
	}
	_, err := new(Decoder).Decode(whole, 6, false)
	assert.ErrorContains(t, err, "2 × 2 pixels")
}

// FuzzDecode also checks that nothing of one tile stays in the decoder for the next.
func FuzzDecode(f *testing.F) {
	f.Add(uint8(1), uint8(1), uint32(0), slope)
	f.Add(uint8(8), uint8(6), uint32(4), []byte{1, 1, 1, 0xf0, 0x1e, 0x03, 0xc0, 0x78, 0, 0, 0, 0})
	var used Decoder
	f.Fuzz(func(t *testing.T, rows, columns uint8, scale uint32, rest []byte) {
		height, width := uint32(rows%40)+1, uint32(columns%40)+1
		src, n := stream(height, width, scale, 1000, rest...), int(height*width)
		want, err := new(Decoder).Decode(src, n, true)
		got, usedErr := used.Decode(src, n, true)
		require.Equal(t, err, usedErr)
		require.True(t, slices.Equal(want, got))
		if err != nil {
			require.ErrorIs(t, err, errkind.ErrMalformed)
		}
	})
}
