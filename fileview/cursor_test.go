package fileview

import (
	"bytes"
	"io"
	"math"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestCursorIsAReadWriteSeeker(t *testing.T) {
	eachStrategy(t, func(t *testing.T, s Strategy) {
		want := shared.Pattern(203)
		v := viewOf(t, fileOf(t, nil), 5, "int32", "vector(3,2,5,int32)", datatype.External32, WithStrategy(s))
		_, err := io.CopyBuffer(v.Cursor(t.Context()), iotest.HalfReader(bytes.NewReader(want)), make([]byte, 14))
		require.NoError(t, err)
		assert.NoError(t, iotest.TestReader(v.Cursor(t.Context()), want))
	})
}

func TestCursorValues(t *testing.T) {
	c := viewOf(t, fileOf(t, nil), 0, "int16", "resized(int16,0,3)", datatype.External32).Cursor(t.Context())
	for _, part := range [][]int16{{1, 2}, {3}} {
		_, err := c.WriteValues(values(t, part))
		require.NoError(t, err)
	}
	at, err := c.Seek(-4, io.SeekEnd)
	require.NoError(t, err)
	assert.EqualValues(t, 2, at)
	got := make([]int16, 3)
	n, err := c.ReadValues(values(t, got))
	assert.Equal(t, io.EOF, err)
	assert.EqualValues(t, 4, n)
	assert.Equal(t, []int16{2, 3, 0}, got)

	_, err = c.Seek(-3, io.SeekCurrent)
	require.NoError(t, err)
	_, err = c.ReadValues(values(t, got))
	assert.ErrorContains(t, err, "inside an etype")
	_, err = c.Seek(-1, io.SeekStart)
	assert.ErrorIs(t, err, ErrInvalid)
	_, err = c.Seek(math.MaxInt64, io.SeekCurrent)
	assert.ErrorIs(t, err, datatype.ErrOverflow)
}
