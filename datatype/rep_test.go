package datatype

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnInvalidRepIsAnError(t *testing.T) {
	for _, rep := range []Rep{3, 255} {
		_, err := Int32.BytesFor(1, rep)
		assert.ErrorIs(t, err, ErrInvalid)
		assert.ErrorIs(t, Int32.WriteDot(io.Discard, rep), ErrInvalid)
		n, whole := Int32.ElementsIn(4, rep)
		assert.Equal(t, []any{int64(0), false}, []any{n, whole})
	}
	assert.ErrorIs(t, Int32.WriteDot(nil, Native), ErrInvalid)
}
